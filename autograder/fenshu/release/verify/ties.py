"""Versions of a reference that break ties the other way. Unless the task rules them out, they are right."""

import ast
import copy
import re
from collections.abc import Iterator

from fenshu.course.assignment import Source
from fenshu.release.verify.mutants import Mutant, own_definitions
from fenshu_student.source.cell import Cell
from fenshu_student.source.edits import slots_in
from fenshu_student.source.expression_edits import name_of

_SETTLES_TIES = re.compile(
    r"\b(tie[sd]?\b|equal|stable|first\b|earli|later|last\b|same\b|alphabet"
    r"|(low|small|high|larg)e(r|st) (ind|label|class|pos))"
    r"|平手|並列|同分|同票|相同|相等|一樣|較前|最先|第一個",
    re.IGNORECASE,
)
# A prompt is longer than a docstring, and says "first" or "same" of many other things.
_PROMPT_SETTLES_TIES = re.compile(
    r"\b(tie[sd]?\b|stable\b|then by\b|alphabetical|(original|existing) order"
    r"|(equal|same)\b[^.]*\b(order|first|earlier|earliest|last|lowest|smallest)\b)"
    r"|平手|並列|同分|同票|(相同|相等|一樣)[^。]*(順序|較前|最先|第一個)",
    re.IGNORECASE,
)
_HELPER = """
def _from_the_end(name, values, axis="usual", **_):
    import numpy
    values = numpy.asarray(values)
    axis = (-1 if name == "argsort" else None) if axis == "usual" else axis
    values, axis = (values.ravel(), 0) if axis is None else (values, axis)
    more = {"kind": "stable"} if name == "argsort" else {}
    return values.shape[axis] - 1 - getattr(numpy, name)(numpy.flip(values, axis), axis, **more)
"""
_OF_TABLES = ("idxmax", "idxmin", "nlargest", "nsmallest", "sort_values", "sort_index", "value_counts")


def other_ties(reference: Source, question: str, questions: set[str]) -> Iterator[Mutant]:
    definitions = own_definitions(reference, question, questions)
    asked = reference.definition(question)
    documented = (
        node for node in ast.walk(asked or reference.tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )
    if any(_SETTLES_TIES.search(ast.get_docstring(node) or "") for node in documented):
        return
    for definition in definitions:
        yield from _with_other_ties(definition)


def other_ties_in_cell(cell: Cell, prompt: str) -> Iterator[Mutant]:
    """Gives versions of the cell that computes a Value."""
    if not _PROMPT_SETTLES_TIES.search(prompt):
        yield from _with_other_ties(ast.increment_lineno(ast.parse(cell.source), cell.first_line - 1))


def _with_other_ties(code: ast.AST) -> Iterator[Mutant]:
    code = copy.deepcopy(code)
    for slot in [slot for parent in ast.walk(code) for slot in slots_in(parent)]:
        if isinstance(node := slot.node, ast.Call) and (other := _reversed(node)):
            with slot.holding(other):
                text = ast.unparse(code)
            yield Mutant(node.lineno, ast.unparse(node), other, f"{_HELPER}\n{text}", "")


def _reversed(call: ast.Call) -> str:
    name = name_of(call.func)
    owner = ast.unparse(call.func.value) if isinstance(call.func, ast.Attribute) else ""
    given = [ast.unparse(argument) for argument in (*call.args, *call.keywords)]
    has_key = any(keyword.arg == "key" for keyword in call.keywords)
    if name in ("argmax", "argmin", "argsort"):
        return f"_from_the_end({name!r}, {', '.join(given if owner in ('', 'np', 'numpy') else [owner, *given])})"
    if name in ("sorted", "max", "min") and has_key and len(call.args) == 1:
        return f"{name}(list({given[0]})[::-1], {', '.join(given[1:])})"
    if name == "sort" and has_key:
        return f"({owner}.reverse(), {ast.unparse(call)})"
    if name == "most_common":
        return f"type({owner})(dict(reversed(({owner}).items()))).most_common({', '.join(given)})"
    if name in _OF_TABLES and "inplace=True" in given:
        backward = "key=lambda labels: -__import__('numpy').arange(len(labels))"
        return f"(({owner}).sort_index({backward}, inplace=True), {ast.unparse(call)})"
    return f"({owner}).iloc[::-1].{name}({', '.join(given)})" if name in _OF_TABLES else ""
