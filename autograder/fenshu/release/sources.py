"""Digests of what a release is made from, and of what each function's proof rests on."""

import ast
import json
import re
import sys
from collections.abc import Collection
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import fenshu
from fenshu.course.assignment import Assignment, Definition
from fenshu.course.folder import Course
from fenshu.course.settings import Settings, read_settings
from fenshu.environment.pins import Pins
from fenshu.release.own_process import SHARED_PACKAGES, needs_own_process
from fenshu.release.package.archives import digests, read_tree, student_package
from fenshu.release.programs import is_mark
from fenshu.release.verify.mutants import own_definitions
from fenshu_student.source.names import bound_names
from fenshu_student.source.statements import UNPARSABLE

# Code that uses one of these can reach a definition without naming it.
_REACH_ANYTHING = {"globals", "locals", "vars", "getattr", "eval", "exec", "inspect", "__dict__"}


class _Part(NamedTuple):
    file: str
    text: str
    mentions: frozenset[str] = frozenset()
    name: str = ""
    """A part with a name matters only to code that mentions that name."""


def source_digest(course: Course, name: str) -> str:
    settings = read_settings(course.sources(name)[0] / "assignment.toml")
    files = [digests(read_tree(folder)) for folder in course.sources(name)]
    return _digest([files, _tools(settings)])


def question_digests(assignment: Assignment, pins: Pins) -> dict[str, str]:
    """Digests the sources for each function, without the lessons and the definitions that it cannot reach."""
    if assignment.is_imported:
        return {}
    files = {
        f"{folder.parent.name}/{name}": data
        for folder in (assignment.folder, assignment.reference.path.parent)
        for name, data in read_tree(folder).items()
        if not re.fullmatch(r"lesson\.[\w-]+\.md|(equivalents|docstrings\.[\w-]+)\.toml", name)
    }
    variants = {
        name: {*assignment.mistakes.of(name), *assignment.alternatives.of(name)}
        for name in assignment.questions
    }
    declared = set(assignment.questions).union(*variants.values())
    code = {name for name in files if name.endswith(".py") and name.partition("/")[2] not in assignment.files}
    parts = [part for name in sorted(code) for part in _parts(name, files[name], declared)]
    common = digests({name: data for name, data in files.items() if name not in code})
    tools = _tools(assignment.settings), pins.python, pins.requirements

    def digest(name: str) -> str:
        reached = [(part.file, part.text) for part in _reached(parts, {name, *variants[name]})]
        own = [node.name for node in own_definitions(assignment.reference, name, set(assignment.questions))]
        return _digest([name, reached, own, assignment.equivalents.get(name), common, tools])

    return {name: digest(name) for name in assignment.functions}


def _parts(file: str, data: bytes, declared: Collection[str]) -> list[_Part]:
    try:
        tree = ast.parse(data)
    except UNPARSABLE:
        return [_Part(file, data.decode("latin-1"))]
    nodes = (statement for node in tree.body for statement in _one_import_each(node))
    return [_Part(file, ast.unparse(node), _mentions(node), _only_defines(node, declared)) for node in nodes]


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.ImportFrom) and node.module != "__future__":
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    return [node]


def _mentions(node: ast.stmt) -> frozenset[str]:
    """Lists all words that may name something in any file: also attributes, and strings as in `must_call=["relu"]`."""
    fields = ("id", "attr", "name", "module", "value")
    texts = (getattr(child, field, None) for child in ast.walk(node) for field in fields)
    return frozenset(
        word for text in texts if isinstance(text, str) for word in text.split(".") if word.isidentifier()
    )


def _only_defines(node: ast.stmt, declared: Collection[str]) -> str:
    if any(isinstance(child, ast.NamedExpr) for child in ast.walk(node)):
        return ""
    if isinstance(node, Definition):
        return node.name if all(map(is_mark, node.decorator_list)) else ""
    if isinstance(node, ast.ImportFrom) and node.module != "__future__" and node.names[0].name != "*":
        return bound_names(node).pop()
    target = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) and len(node.targets) == 1 else ""
    return target if target in declared else ""


def _reached(parts: list[_Part], names: set[str]) -> list[_Part]:
    """Keeps the parts that the names lead to. A name counts for every file that defines it, to be safe."""
    kept: set[_Part] = set()
    while found := {part for part in parts if not part.name or part.name in names} - kept:
        kept |= found
        names = names.union(*(part.mentions for part in found))
    return parts if names & _REACH_ANYTHING else [part for part in parts if part in kept]


def _tools(settings: Settings) -> list[Any]:
    """Lists the versions of fenshu, and of whatever runs the author's code that the lock file does not fix."""
    own = {
        key: data for key, data in read_tree(Path(fenshu.__file__).parent).items() if "starter/" not in key
    }
    tools: list[Any] = [digests(own), digests(student_package())]
    if not needs_own_process(settings):
        tools += [sys.version_info[:2], *map(metadata.version, SHARED_PACKAGES)]
    return tools


def _digest(value: Any) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()
