"""Makes the mutants of a reference: copies with one small fault from the table of edits."""

import ast
import copy
import re
from typing import NamedTuple

from fenshu.course.assignment import Definition, Source
from fenshu_student.source.edits import Slot, mutations_of, slots_in
from fenshu_student.source.homes import holder_of, method_of
from fenshu_student.source.names import imported_names, mentioned_names

# How a file is opened or a line is printed is no part of a result.
_INPUT_OUTPUT = {"open", "print"}
# Two lines say the same if these turn them into the same text.
_SAME_ANYWAY = {
    r"\.copy\(\)|, (axis=None|reverse=False|keepdims=False|ddof=0|dtype=(np\.)?int(64)?\b)": "",
    r"[*/](=? -?1\b(?!\.\d))": r"*\1",
    r"(reshape\(.*)-2": r"\1-1",
    # This is the guard against dividing 0 by 0.
    r"(/ np\.where\((\w+) == 0(\.0)?, )[12](\.0)?(?=, \2\))": r"\1",
    r"(/ np\.where\((\w+) (>|!=) 0(\.0)?, \2, )[12](\.0)?(?=\))": r"\1",
}
# These apply too in a function that goes on to ask only for an order.
_SAME_ORDER = {r"\bmean\(": "sum(", r"np\.sqrt|[()]": ""}
_TO_FLOAT = re.compile(r"(?:np\.(?:as)?array\((\w+), dtype=|(\w+)\.astype\()(?:float|np\.float64)\)")


class Mutant(NamedTuple):
    line: int
    before: str
    after: str
    """The changed line, by which `equivalents.toml` names the mutant."""
    definition: str
    """The whole function, mutated."""
    converted: str
    """The variable whose conversion to float64 it changes, if any."""

    @property
    def is_idle(self) -> bool:
        """Says whether it plainly says the same as the line that it came from."""
        is_for_order = re.search(r"\barg(min|max|sort|partition)\(", self.definition)
        lines = [self.before, self.after]
        for pattern, same in (_SAME_ANYWAY | (_SAME_ORDER if is_for_order else {})).items():
            lines = [re.sub(pattern, same, line) for line in lines]
        return lines[0] == lines[1]


def mutants_of(reference: Source, question: str, questions: set[str], raises: bool = False) -> list[Mutant]:
    """Mutates the question's function or class, and the private helpers that it is the first to use."""
    found: dict[str, Mutant] = {}
    modules = imported_names(reference.tree)
    for definition in map(copy.deepcopy, own_definitions(reference, question, questions)):
        original = ast.unparse(definition).split("\n")
        for slot in _mutable_slots(definition, raises):
            for change in mutations_of(slot.node, modules):
                with slot.holding(change.new):
                    text = ast.unparse(definition)
                for before, after in zip(original, text.split("\n")):
                    if before != after:
                        mutant = Mutant(
                            slot.node.lineno, before.strip(), after.strip(), text, _converted(slot.node)
                        )
                        found.setdefault(text, mutant)
                        break
    return list(found.values())


def _converted(node: ast.AST) -> str:
    found = _TO_FLOAT.fullmatch(ast.unparse(node)) if isinstance(node, ast.Call) else None
    return (found[1] or found[2]) if found else ""


def own_definitions(reference: Source, question: str, questions: set[str]) -> list[Definition]:
    """Lists the question's definition, and the helpers that no earlier question uses."""

    def reach(name: str) -> list[Definition]:
        found = [first] if (first := reference.definition(name)) else []
        for definition in found:
            attributes = (node.attr for node in ast.walk(definition) if isinstance(node, ast.Attribute))
            methods = (f"{holder_of(name)}.{attribute}" for attribute in attributes if method_of(name))
            names = sorted(
                {*mentioned_names(definition), *methods} - questions - {*map(holder_of, questions)}
            )
            found += [helper for helper in map(reference.definition, names) if helper and helper not in found]
        return found

    lines = {name: node.lineno for name in questions if (node := reference.definition(name))}
    order = sorted(lines, key=lines.__getitem__)
    earlier = [definition for name in order[: order.index(question)] for definition in reach(name)]
    return [definition for definition in reach(question) if definition not in earlier]


def _mutable_slots(definition: Definition, raises: bool) -> list[Slot]:
    """Leaves out the checks of preconditions, unless some cases must trip those."""
    signature = slots_in(definition.args) if isinstance(definition, ast.FunctionDef) else ()
    pending = [slot for slot in (*signature, *slots_in(definition)) if slot.field in ("defaults", "body")]
    slots = []
    for slot in pending:  # The list grows as it is read.
        node = slot.node
        is_guard = isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise) and not node.orelse
        is_input_output = isinstance(node, ast.Call) and ast.unparse(node.func) in _INPUT_OUTPUT
        if not (isinstance(node, ast.Assert | ast.Raise) or is_input_output or (is_guard and not raises)):
            slots.append(slot)
            pending += slots_in(node)
    return slots
