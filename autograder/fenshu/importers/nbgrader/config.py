"""Reads the settings of `nbgrader_config.py` that shape a handout. It never runs that file."""

import ast
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fenshu.importers.draft import Origin, Refused

FILE = "nbgrader_config.py"
SOLUTION, HIDDEN, SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
TEXT_STUB = "YOUR ANSWER HERE"

# The misspelling is nbgrader's.
_MARKERS = {
    "begin_solution_delimeter": ("BEGIN", SOLUTION),
    "end_solution_delimeter": ("END", SOLUTION),
    "begin_test_delimeter": ("BEGIN", HIDDEN),
    "end_test_delimeter": ("END", HIDDEN),
    "begin_mark_scheme_delimeter": ("BEGIN", SCHEME),
    "end_mark_scheme_delimeter": ("END", SCHEME),
}
_TYPES: dict[str, Any] = dict.fromkeys([*_MARKERS, "text_stub", "header", "footer"], str) | {
    "code_stub": str | dict,
    "ignore": list | tuple,
}


@dataclass(frozen=True)
class NbgraderConfig:
    markers: dict[str, tuple[str, str]] = field(default_factory=dict)
    """This maps the course's own marker texts to `BEGIN` or `END`, and the region."""
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = TEXT_STUB
    header: Path | None = None
    footer: Path | None = None
    ignored: tuple[str, ...] = ()
    """Files that match these patterns are not handed out."""


def nearest(name: str, master: Path) -> Path | None:
    """Finds a file of the course's root, given a master that lies in its `source/ASSIGNMENT/`."""
    return next((folder / name for folder in master.parents[:3] if (folder / name).is_file()), None)


def config_for(master: Path) -> NbgraderConfig:
    if not (path := nearest(FILE, master)):
        return NbgraderConfig()
    settings = _settings(path)
    stub = settings.get("code_stub", {})
    return NbgraderConfig(
        {settings[key]: meaning for key, meaning in _MARKERS.items() if settings.get(key)},
        stub if isinstance(stub, str) else stub.get("python", NbgraderConfig.code_stub),
        settings.get("text_stub", TEXT_STUB),
        path.parent / settings["header"] if settings.get("header") else None,
        path.parent / settings["footer"] if settings.get("footer") else None,
        tuple(settings.get("ignore", ())),
    )


def _settings(path: Path) -> dict[str, Any]:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        problem = "this file may set markers, but is not valid Python 3. Correct it, or move it away."
        raise Refused(Origin(path), problem) from None
    settings = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Attribute(ast.Attribute(), key)], value) if key in _TYPES:
                settings[key] = _literal(value)
                if not isinstance(settings[key], _TYPES[key]):
                    problem = (
                        f"only running it would tell `{key}`. Write out the value on line {node.lineno}."
                    )
                    raise Refused(Origin(path), problem)
    return settings


def _literal(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Name("dict"), [], keywords):
            return {keyword.arg: _literal(keyword.value) for keyword in keywords}
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return None
