"""Cuts the reference's modules down to what one answer needs, so that the second run gets no later solution."""

import ast
import copy
from collections.abc import Collection

from fenshu.course.assignment import Assignment
from fenshu_student.source.homes import OURS, REFERENCE, Home, holder_of, method_of
from fenshu_student.source.names import bound_names


def solution_files(assignment: Assignment, home: Home) -> dict[str, str]:
    sources = {**assignment.modules, **({} if home.file else {REFERENCE: assignment.reference})}
    trees = {file: copy.deepcopy(source.tree) for file, source in sources.items()}
    order = list(assignment.questions)
    later = order[order.index(home.question) + 1 :]
    by_method = {holder_of(name) for name in order if method_of(name)}
    classes = [
        node
        for tree in trees.values()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and node.name in by_method
    ]

    # Each part goes by the names that it sets. A class's members are parts of their own.
    parts = {node: bound_names(node) - {*later} for tree in trees.values() for node in tree.body}
    for owner in classes:
        parts |= {
            node: {name for name in bound_names(node) if f"{owner.name}.{name}" not in later}
            for node in owner.body
        }
    words, needed = {*home.question.split(".")}, set[ast.stmt]()
    while found := {node for node, names in parts.items() if names & words} - needed:
        needed |= found
        for node in found:
            heads = [*node.bases, *node.keywords, *node.decorator_list] if node in classes else [node]
            words = words.union(*map(_words, heads))

    for owner in classes:
        owner.body = [node for node in owner.body if node in needed] or [ast.Pass()]
        _rename_private(owner, {*order, *assignment.given})
    return {file: _kept(tree, needed, words) for file, tree in trees.items()}


def _words(node: ast.AST) -> set[str]:
    """Lists its names and attributes, since `layers.helper` and `self.helper` reach a definition too."""
    found = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name) | ast.Attribute(attr=name):
                found.add(name)
            case ast.alias(name, str()):
                found.add(name)
    return found


def _kept(tree: ast.Module, needed: Collection[ast.stmt], words: set[str]) -> str:
    kept = []
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            kept.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if alias.name == "*" or (alias.asname or alias.name) in words:
                    # It may name a later answer, which is then the student's.
                    kept.append(
                        f"try: {ast.unparse(ast.ImportFrom(node.module, [alias], node.level))}\nexcept ImportError: pass"
                    )
        elif node in needed or isinstance(node, ast.Import):
            kept.append(ast.unparse(node))
    return "\n".join(kept)


def _rename_private(owner: ast.ClassDef, shown: set[str]) -> None:
    """Gives the reference's private members names that cannot clash with the student's own helpers."""
    receivers = ("self", "cls", owner.name)
    private = {
        name for node in owner.body for name in bound_names(node) if f"{owner.name}.{name}" not in shown
    }
    for member in owner.body:
        if isinstance(member, ast.FunctionDef) and member.name in private:
            member.name = OURS + member.name
        for node in ast.walk(member):
            match node:
                case ast.Attribute(ast.Name(base), name) if name in private and base in receivers:
                    node.attr = OURS + name
                case ast.Name(name) if name in private and not isinstance(member, ast.FunctionDef):
                    node.id = OURS + name
