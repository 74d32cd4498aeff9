"""Finds the lines that each part of a returned tuple may come from. It is a guess, and only orders a search."""

import ast
from collections.abc import Sequence


def read_by(node: ast.AST) -> set[str]:
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and type(part.ctx) is ast.Load}
    return names | written_by(node) if isinstance(node, ast.AugAssign) else names


def written_by(node: ast.AST) -> set[str]:
    """Lists the variables that it assigns to, in whole or in part, or calls a method of for its effect."""
    targets = [part for part in ast.walk(node) if isinstance(getattr(part, "ctx", None), ast.Store)]
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        targets.append(node.value.func)
    names = set()
    for target in targets:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def sources_of_parts(
    answer: ast.FunctionDef, helpers: Sequence[ast.FunctionDef]
) -> list[dict[ast.FunctionDef, set[int]]]:
    """Gives for each position of the returned tuple the lines that feed it, in the answer and in its helpers."""
    results = [node.value for node in ast.walk(answer) if isinstance(node, ast.Return)]
    tuples = [result.elts for result in results if isinstance(result, ast.Tuple)]
    return [_sources(items, answer, helpers) for items in zip(*tuples)]


def _sources(
    values: Sequence[ast.expr], answer: ast.FunctionDef, helpers: Sequence[ast.FunctionDef]
) -> dict[ast.FunctionDef, set[int]]:
    steps = [node for node in ast.walk(answer) if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr)]
    # A condition or a loop's head may bear on any value.
    heads = [getattr(node, "test", None) or getattr(node, "iter", None) for node in ast.walk(answer)]
    unused: dict[ast.AST, set[str]] = {step: written_by(step) for step in steps}
    unused |= {helper: {helper.name} for helper in helpers}
    lines: dict[ast.FunctionDef, set[int]] = {answer: {answer.lineno}}
    found: list[ast.AST] = [*values, *filter(None, heads)]
    for node in found:  # The list grows as it is read.
        owner = node if isinstance(node, ast.FunctionDef) else answer
        lines.setdefault(owner, set()).update(getattr(part, "lineno", 0) for part in ast.walk(node))
        names = read_by(node) | {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
        for source in [source for source, written in unused.items() if written & names]:
            found.append(source)
            del unused[source]
    return lines
