"""Brings the commonest habits of Python 2 up to date, so that an old master runs."""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from fenshu.course.tested import parsed

_STATEMENT_BORDERS = (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


def as_python_3(code: str) -> str:
    """Rewrites `print` statements and `xrange`. A cell that this does not make valid is returned as it is."""
    updated = re.sub(r"(?<![\w.])(?<!def )xrange\(", "range(", code)
    if not parsed(updated):
        lines = updated.split("\n")
        with suppress(tokenize.TokenError, SyntaxError):
            for word, last in reversed([*_print_statements(updated)]):
                (first_row, start), (last_row, stop) = word.end, last.end
                lines[last_row - 1] = f"{lines[last_row - 1][:stop]}){lines[last_row - 1][stop:]}"
                line = lines[first_row - 1]
                lines[first_row - 1] = f"{line[:start]}({line[start:].lstrip()}"
        updated = "\n".join(lines)
    return updated if parsed(updated) else code


def _print_statements(code: str) -> Iterator[tuple[tokenize.TokenInfo, tokenize.TokenInfo]]:
    """Yields the first and the last token of each `print` statement."""
    every = tokenize.generate_tokens(io.StringIO(code).readline)
    tokens = [token for token in every if token.type not in (tokenize.COMMENT, tokenize.NL)]
    borders = [
        at for at, token in enumerate(tokens) if token.type in _STATEMENT_BORDERS or token.string == ";"
    ]
    for at, token in enumerate(tokens):
        begins_statement = not at or at - 1 in borders or tokens[at - 1].string == ":"
        if token.string == "print" and begins_statement and tokens[at + 1].string != "(":
            yield token, tokens[next(border for border in borders if border > at) - 1]
