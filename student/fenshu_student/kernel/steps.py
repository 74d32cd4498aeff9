"""Counts the steps that Python takes for an answer. Without a loop over the data, more data takes no more."""

import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from fenshu_student.kernel.own_code import OwnCode

_MAX_STEPS = 10_000
# These are loops in Python under another name.
_LOOPS = ("apply_along_axis", "_vectorize_call", "iterrows", "itertuples", "apply_standard", "map_array")
_AS_INDEX = re.compile(r"\[.*\b(list|tuple)\(\w+\)\s*[,\]]")


def _lists_indices(array: np.ndarray, frame: FrameType) -> bool:
    """Says whether labels are only converted to pick items, as in `scores[range(n), list(y)]`."""
    is_labels = array.ndim == 1 and array.dtype.kind in "iu"
    return is_labels and bool(_AS_INDEX.search(linecache.getline(frame.f_code.co_filename, frame.f_lineno)))


def _steps_of_call(frame: FrameType) -> int:
    """A call into a library is one step, unless it starts to hand out a tensor's rows."""
    if frame.f_code.co_name == "__iter__" and frame.f_globals.get("__name__") == "torch._tensor":
        return max(frame.f_locals["self"].shape[:1], default=1)
    return 1


class Steps:
    def __init__(self, own_code: OwnCode) -> None:
        self.count, self._own_code = 0, own_code

    def watched(self, argument: Any) -> Any:
        """Gives an array that also counts the rows which `map`, `zip` or `sum` take from it."""
        steps = self

        class Counted(np.ndarray):
            def __iter__(self) -> Iterator[Any]:
                frame = sys._getframe(1)
                if steps._own_code.includes(frame.f_code.co_filename) and not _lists_indices(self, frame):
                    steps.count += len(self)
                return super().__iter__()

            def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
                return array[()] if array.ndim == 0 else array.view(Counted)

        return argument.view(Counted) if type(argument) is np.ndarray else argument

    @contextmanager
    def counting(self, size: int) -> Iterator[None]:
        """`size` is what a loop in a library counts as."""

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                self.count += 1
            return on_line if self.count < _MAX_STEPS else sys.settrace(None)

        def on_call(frame: FrameType, event: str, _: Any) -> Any:
            if self._own_code.includes(frame.f_code.co_filename):
                return on_line
            if frame.f_code.co_name in _LOOPS:
                self.count += size
            elif frame.f_back and self._own_code.includes(frame.f_back.f_code.co_filename):
                self.count += _steps_of_call(frame)
            return None

        earlier = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(earlier)
