"""The modules and classes that students fill in. They are built from what is asked and given, and nothing else."""

import ast
import textwrap
from collections.abc import Iterator
from pathlib import PurePosixPath

from fenshu.course.assignment import Assignment, Definition, Source
from fenshu.course.author_errors import AuthorError
from fenshu.release.package.archives import Tree
from fenshu.release.package.skeletons import skeleton
from fenshu_student.source.homes import holder_of
from fenshu_student.source.names import bound_names, names_read


def files_beside_notebook(assignment: Assignment, language: str = "", solved: bool = False) -> Tree:
    """Gives the shipped files and the modules."""
    language, tree = language or assignment.settings.languages[0], dict(assignment.files)
    for file, source in assignment.modules.items():
        for package in PurePosixPath(file).parents[:-1]:
            tree.setdefault(f"{package}/__init__.py", b"")
        tree[file] = (source.text if solved else _blank_module(assignment, file, language)).encode()
    return tree


def blank_class(assignment: Assignment, source: Source, definition: ast.ClassDef, language: str) -> str:
    """Gives a class of which some methods are asked for, and some are given."""
    translated = assignment.docstrings[language]
    bare = ast.ClassDef(**{**dict(ast.iter_fields(definition)), "body": _docstring(definition)})
    parts = [skeleton(source, ast.copy_location(bare, definition), translated).rstrip()]
    shown = {
        name.partition(".")[2]
        for name in (*assignment.questions, *assignment.given)
        if holder_of(name) == bare.name
    }
    private = {name for node in definition.body for name in bound_names(node)} - shown
    for node in definition.body:
        ids = {f"{definition.name}.{name}" for name in bound_names(node)}
        if isinstance(node, ast.FunctionDef) and ids <= assignment.questions.keys():
            parts.append(textwrap.indent(skeleton(source, node, translated, f"{definition.name}."), "    "))
        elif ids and ids <= assignment.given:
            used = {
                part.attr
                for part in ast.walk(node)
                if isinstance(part, ast.Attribute) and ast.unparse(part.value) == "self"
            }
            _refuse_private(source, node, used & private)
            parts.append(textwrap.indent(_text(source, node), "    "))
    return "\n\n".join(parts)


def _blank_module(assignment: Assignment, file: str, language: str) -> str:
    source = assignment.modules[file]
    private = _private_names(assignment, file)
    imports = [_text(source, node) + "\n" for node in _docstring(source.tree)]
    parts = []
    for node in source.tree.body:
        names = bound_names(node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports += _public_import(assignment, node)
            continue
        if isinstance(node, Definition) and node.name in assignment.questions:
            parts.append(skeleton(source, node, assignment.docstrings[language]))
        elif isinstance(node, ast.ClassDef) and node.name in map(holder_of, assignment.questions):
            parts.append(blank_class(assignment, source, node, language))
        elif names and names.isdisjoint(private):
            parts.append(_text(source, node))
        else:
            continue
        _refuse_private(source, node, names_read(ast.parse(parts[-1]).body[0]) & private)
    return "\n\n\n".join(filter(None, ["\n".join(imports).strip(), *parts])) + "\n"


def _private_names(assignment: Assignment, file: str) -> set[str]:
    own = (
        node
        for node in assignment.modules[file].tree.body
        if not isinstance(node, ast.Import | ast.ImportFrom)
    )
    names = {name for node in own for name in bound_names(node)} - {*map(holder_of, assignment.questions)}
    return {name for name in names if f"{file}:{name}" not in assignment.given}


def _public_import(assignment: Assignment, node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    """Leaves out the private helpers that one of the reference's modules takes from another."""
    if isinstance(node, ast.ImportFrom):
        stem = (node.module or "").rpartition(".")[2]
        files = (file for file in assignment.modules if PurePosixPath(file).stem == stem)
        private = {name for file in files for name in _private_names(assignment, file)}
        node = ast.ImportFrom(
            node.module, [alias for alias in node.names if alias.name not in private], node.level
        )
    if node.names:
        yield ast.unparse(node)


def _refuse_private(source: Source, node: ast.stmt, used: set[str]) -> None:
    if used:
        problem = f"students get this code, but not `{min(used)}`, which it uses."
        raise AuthorError(source.place(node), f"{problem} List that under `given` too.")


def _docstring(node: ast.Module | ast.ClassDef) -> list[ast.stmt]:
    return node.body[:1] if ast.get_docstring(node) else []


def _text(source: Source, node: ast.stmt) -> str:
    """Gives a statement with its comments, but never with another that shares its line."""
    segment = textwrap.dedent(ast.get_source_segment(source.text, node, padded=True) or "")
    if segment[:1].isspace():  # A string in it has a line without indentation.
        return ast.unparse(node)
    decorators = (f"@{ast.unparse(decorator)}" for decorator in getattr(node, "decorator_list", ()))
    return "\n".join([*decorators, segment])
