"""Reads `docstrings.<language>.toml`, which translates the docstrings of the skeletons."""

import ast
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from fenshu.course.assignment import Source
from fenshu.course.author_errors import AuthorError, suggestion
from fenshu.course.settings import key_place, read_toml

_EXAMPLES = re.compile(r"^ *>>> .*", re.MULTILINE | re.DOTALL)


def read_docstrings(path: Path, *references: Source) -> dict[str, str]:
    """Reads them by name, as in `softmax` or `Model.fit`. A translation without examples gets those of the original."""
    originals = dict(_docstrings([node for source in references for node in source.tree.body]))
    translated = {}
    for name, text in (read_toml(path) if path.exists() else {}).items():
        if not isinstance(text, str) or not text.strip():
            problem = (
                f"`{name}` must be a docstring. Put a method's name in quotes, as in \"Model.fit\" = '...'."
            )
            raise AuthorError(key_place(path, name), problem)
        if name not in originals:
            raise AuthorError(
                key_place(path, name), f"reference.py has no `{name}`. {suggestion(name, originals)}"
            )
        examples = None if _EXAMPLES.search(text) else _EXAMPLES.search(originals[name])
        translated[name] = inspect.cleandoc(text).strip() + (f"\n\n{examples[0]}" if examples else "")
    return translated


def _docstrings(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, str]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield prefix + node.name, ast.get_docstring(node) or ""
        if isinstance(node, ast.ClassDef):
            yield from _docstrings(node.body, f"{prefix}{node.name}.")
