"""Notes what kind of value each variable holds during a call, to rule out edits without running them."""

import ast
from collections import defaultdict
from types import FrameType
from typing import Any

import numpy as np

from fenshu_student.source.edits import Edit

_WHOLE, _REAL = (0, False), (0, True)


class Forms:
    def __init__(self) -> None:
        self._held: dict[tuple[str, str], set[tuple[int, bool] | None]] = defaultdict(set)
        """For a function's variable: the axes of each value and whether it is float64, or None if it is no number."""

    def note(self, frame: FrameType) -> None:
        function = frame.f_code.co_name
        for name, value in frame.f_locals.items():
            self._held[function, name].add(_form(value))

    def rules_out(self, function: str, edit: Edit) -> bool:
        """Says whether an edit changes nothing, or puts a value of another kind where the right kind stands."""
        node, (kind, _, new, *_) = edit.slot.node, edit.change
        if not isinstance(node, ast.Name) or not (held := self._held.get((function, node.id))):
            return False
        forms = [form for form in held if form]
        if len(forms) < len(held):
            return False
        if kind == "other_variable":
            others = self._held.get((function, str(new)))
            if not others or _takes_any_axes(edit.slot.parent):
                return False
            return not {axes for axes, _ in forms} & {form[0] for form in others if form}
        if kind == "dtype":
            return all(is_real for _, is_real in forms)
        least_axes = {"transposition": 2, "lost_keepdims": 1}.get(kind, 0)
        return all(axes < least_axes for axes, _ in forms)


def _takes_any_axes(parent: ast.AST) -> bool:
    """Says whether it may give one kind of value for arrays of any axes, as `len(x)` and `x.size` do."""
    if isinstance(parent, ast.Attribute):
        return parent.attr not in ("T", "dot")
    return isinstance(parent, ast.Call) and len(parent.args) == 1


def _form(value: Any) -> tuple[int, bool] | None:
    if isinstance(value, np.ndarray | np.generic):
        return value.ndim, value.dtype == np.float64
    return {int: _WHOLE, bool: _WHOLE, float: _REAL}.get(type(value))
