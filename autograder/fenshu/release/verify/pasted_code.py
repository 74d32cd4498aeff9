"""Searches a finished handout for the code of a solution, however it is spaced, quoted or renamed."""

import ast
import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError
from fenshu_student.source.names import local_names

# Less code than this turns up anywhere, unless it is a whole answer.
_MIN_CHARACTERS = 20
# `return x.sum()` is an answer, and `return a + b` is anybody's.
_MIN_TOKENS_RETURNED = 5
# Without its `return`, `np.mean(X, axis=0)` is a hint, and `X - np.mean(X, axis=0)` is an answer.
_MIN_TOKENS_QUOTED = 12

_FLOAT = r"(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?"
_TOKEN = re.compile(rf"{_FLOAT}|\w+|\S")
# Formatting adds and removes brackets and commas as well as spaces.
_GAP = r"[\s(),\\]*"
_END = r"[ \t(),]*(?:[\r\n`#;\"'<]|$)"
# Converting the arguments is no part of a solution.
_CONVERSION = re.compile(r"(\w+) = np\.asarray\(\1\b[^()]*\)")


class _Line(NamedTuple):
    tokens: list[str]
    """The tokens leave out a leading `return`."""
    variables: set[str]
    """The names that a copy may have changed."""
    keywords: set[str | None]
    """The names of keyword arguments, which stay even where a variable of that name is changed."""

    @property
    def size(self) -> int:
        return sum(map(len, self.tokens))


def check_no_pasted_code(assignment: Assignment, handout: Mapping[str, bytes]) -> None:
    texts = {
        name: _text(name, data) for name, data in handout.items() if not name.startswith("fenshu_student/")
    }
    for source in assignment.secret_sources:
        # A short mistake is often the right code for something else that the lesson shows.
        is_right = source not in assignment.mistakes.sources
        methods = filter(None, (source.definition(name) for name in assignment.questions if "." in name))
        for node in (*source.tree.body, *methods):
            if isinstance(node, ast.FunctionDef) and (
                node.name in assignment.questions
                or node not in source.tree.body
                or (
                    node.decorator_list and source not in (assignment.reference, *assignment.modules.values())
                )
            ):
                lines = _lines(node)
                for name, text in texts.items():
                    if _holds_most(text, lines) or (is_right and _holds_short_answer(text, lines)):
                        problem = f"the code of `{node.name}` also stands in the handout's {name}."
                        raise AuthorError(
                            source.place(node), f"{problem} Take it out of the lesson or that file."
                        )


def _text(name: str, data: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(data)["cells"])
    return data.decode(errors="replace")


def _lines(function: ast.FunctionDef) -> list[_Line]:
    variables = set(local_names(function))
    keywords = {node.arg for node in ast.walk(function) if isinstance(node, ast.keyword)}
    body = function.body[1:] if ast.get_docstring(function) else function.body
    texts = [line.strip() for statement in body for line in ast.unparse(statement).split("\n")]
    return [
        _Line(_TOKEN.findall(text.removeprefix("return ")), variables, keywords)
        for text in texts
        if len(text.replace(" ", "")) > 8 and not _CONVERSION.fullmatch(text)
    ]


def _holds_most(text: str, lines: list[_Line]) -> bool:
    found = evidence = 0
    for line in lines:
        if _holds(text, line):
            found += line.size
            # A long name is evidence only where the copy has kept it.
            is_verbatim = _holds(text, line._replace(variables=set()))
            evidence += sum(
                1 if token in line.variables and not is_verbatim else len(token) for token in line.tokens
            )
    return evidence >= _MIN_CHARACTERS and found > 0.6 * sum(line.size for line in lines)


def _holds_short_answer(text: str, lines: list[_Line]) -> bool:
    if not lines or not all(_holds(text, line) for line in lines):
        return False
    tokens = [token for line in lines for token in line.tokens]
    # A formula has no attribute in it, as code that calls NumPy has.
    if len(tokens) >= _MIN_TOKENS_QUOTED and "." in tokens:
        return True
    return len(tokens) >= _MIN_TOKENS_RETURNED and _holds(text, lines[-1], rf"\breturn{_GAP}", _END)


def _holds(text: str, line: _Line, before: str = "", after: str = "") -> bool:
    pieces: list[str] = []
    seen: list[str] = []
    for previous, token, following in zip(["", *line.tokens], line.tokens, [*line.tokens[1:], ""]):
        is_keyword = previous in ("(", ",") and following == "=" and token in line.keywords
        if token in line.variables and previous != "." and not is_keyword:
            name = (
                rf"(?P=v{seen.index(token)})" if token in seen else rf"(?P<v{len(seen)}>[A-Za-z_]\w*|{token})"
            )
            pieces.append(rf"(?<![\w.]){name}(?!\w)")
            seen.append(token)
        elif re.fullmatch(_FLOAT, token):
            pieces.append(_FLOAT)
        elif token in "'\"":
            pieces.append("['\"]")
        elif token not in "(),\\":
            if token not in text:  # This spares a search of most data files.
                return False
            pieces.append(rf"(?<!\w){token}(?!\w)" if token.isalnum() else re.escape(token))
    return bool(re.search(before + _GAP.join(pieces) + after, text, re.ASCII))
