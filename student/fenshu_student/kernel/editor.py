"""Runs an answer with one small edit, or watches where it goes. Its loops are counted, so none can hang."""

import ast
import gc
import linecache
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any

from fenshu_student.cases.task import Task
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.reach import names_reached
from fenshu_student.source.edits import TICK, Edit, edits_of, unused_parameters
from fenshu_student.source.statements import UNPARSABLE

MAX_EDITS = 3000
_MAX_LINES, _MAX_ITEMS = 150, 50_000
_CACHED = type(cache(len))


class TooManyRounds(BaseException):
    pass


class Editor:
    """Edits one answer. It caches that answer's source, so each search needs a new editor."""

    def __init__(self, task: Task, namespace: dict[str, Any], own_code: OwnCode) -> None:
        self._task, self._namespace, self._own_code = task, namespace, own_code
        self._rounds: Counter[int] = Counter()
        self._left = 0
        self._edited: tuple[int, CodeType] | None = None
        self._lines: dict[tuple[str, int], int] = {}
        """The position under `lines` in a survey, for each file and line number that a survey refers to."""

    @contextmanager
    def edited(self, number: int | None, rounds: int) -> Iterator[None]:
        """Applies an edit, and allows its loops so many rounds. With no number, it only counts the rounds."""
        codes = {function: code for function, (_, code) in self._functions.items()}
        if number is not None:
            function, edit = self._edits[number]
            if not self._edited or self._edited[0] != number:
                with edit.slot.holding(edit.change.new):
                    self._edited = number, _compiled(self._functions[function][0], function)
            codes[function] = self._edited[1]
        originals = {function: function.__code__ for function in codes}
        self._rounds, self._left = Counter(), rounds
        try:
            self._clear_caches()
            for function, code in codes.items():
                function.__code__, function.__globals__[TICK] = code, self._tick
            yield
        finally:
            self._clear_caches()
            for function, code in originals.items():
                function.__code__ = code
                function.__globals__.pop(TICK, None)

    def survey(
        self, call: Callable[[], Any], has_changed: Callable[[], bool], in_full: bool
    ) -> dict[str, Any]:
        """Follows where a call goes. A line is given by its position under `lines`.

        Only a survey `in_full` lists the edits, and looks for the line that changes an argument.
        """
        files = {function.__code__.co_filename for function in self._functions}
        visited: dict[int, None] = {}
        found = dict.fromkeys(("last", "changing", "endless", "loop"), -1)
        found["unused"] = self._with_unused_parameter

        def on_event(frame: FrameType, event: str, _: Any) -> Any:
            if frame.f_code.co_filename not in files:
                return None
            if in_full and found["changing"] < 0 and has_changed():
                found["changing"] = found["last"]
            # A comprehension is a frame of its own, and part of the line that holds it.
            if event == "line" or (event == "return" and "<" not in frame.f_code.co_name):
                found["last"] = self._line(frame.f_code.co_filename, frame.f_lineno)
                visited[found["last"]] = None
            return on_event

        earlier = sys.gettrace()
        sys.settrace(on_event)
        try:
            with suppress(Exception):
                call()
        except TooManyRounds:
            total = self._rounds.total()
            busy = [line for line, count in self._rounds.items() if 20 * count > total and line >= 0]
            found["endless"] = min(busy, key=[*self._lines].__getitem__, default=-1)
        finally:
            sys.settrace(earlier)
        found["loop"] = next((line for line in self._rounds if line >= 0), -1)
        edits = [
            (self._line(function.__code__.co_filename, edit.line), edit.change.kind, edit.change.rank)
            for function, edit in (self._edits if in_full else ())
        ]
        lines = [self._own_code.frame(*line) for line in self._lines]
        return found | {"visited": [*visited], "rounds": self._rounds.total(), "edits": edits, "lines": lines}

    @cached_property
    def _with_unused_parameter(self) -> int:
        for function, (node, _) in self._functions.items():
            if function is self._namespace.get(self._task.name) and unused_parameters(node):
                return self._line(function.__code__.co_filename, node.lineno)
        return -1

    def _clear_caches(self) -> None:
        """Clears memoised results, since those of one edit would hide what the next version returns."""
        for cached in self._caches:
            cached.cache_clear()

    def _tick(self, line: int) -> None:
        self._rounds[line] += 1
        self._left -= 1
        # An edit may make a list or a number double in each round.
        if self._left < 0 or (self._left % 3 == 0 and any(map(_is_huge, sys._getframe(1).f_locals.values()))):
            self._left = -1
            raise TooManyRounds

    def _line(self, file: str, number: int) -> int:
        return self._lines.setdefault((file, number), len(self._lines))

    @cached_property
    def _edits(self) -> list[tuple[FunctionType, Edit]]:
        every = (
            (function, edit) for function, (node, _) in self._functions.items() for edit in edits_of(node)
        )
        return list(islice(every, MAX_EDITS))

    @cached_property
    def _functions(self) -> dict[FunctionType, tuple[ast.FunctionDef, CodeType]]:
        """Finds the answer's own functions, each with its loops counted."""
        found = {}
        for function in self._reached:
            if (
                isinstance(function, FunctionType)
                and self._own_code.includes(function.__code__.co_filename)
                and not function.__closure__
            ):
                with suppress(*UNPARSABLE, StopIteration):
                    node = self._counted(function.__code__)
                    found[function] = node, _compiled(node, function)
        return found

    @cached_property
    def _reached(self) -> list[Any]:
        """Lists the answer and its helpers, with the methods of a class and what a decorator wraps."""
        answer = self._namespace.get(self._task.name)
        names = sorted(names_reached(answer, self._namespace, self._own_code) - {*self._task.spared})
        values = (answer, *map(self._namespace.get, names))
        members = (
            member
            for value in values
            for member in (map(_plain, vars(value).values()) if isinstance(value, type) else [value])
        )
        spared = {id(self._namespace.get(name)) for name in self._task.spared if name != self._task.name}
        reached = []
        for member in filter(callable, members):
            if member is not answer and id(member) in spared:
                continue
            reached += [member, *(wrapped for wrapped in _wrapped_by(member) if id(wrapped) not in spared)]
        return reached

    @cached_property
    def _caches(self) -> list[Any]:
        return [value for value in self._reached if type(value) is _CACHED]

    def _counted(self, code: CodeType) -> ast.FunctionDef:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        function = next(
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef)
            and min(part.lineno for part in [node, *node.decorator_list]) == code.co_firstlineno  # type: ignore[attr-defined]
            and (node.end_lineno or 0) - node.lineno < _MAX_LINES
        )
        # Students often write above the docstring, which is then no line to point at.
        function.body = [statement for statement in function.body if not _is_text(statement)]
        for node in list(ast.walk(function)):
            if isinstance(node, ast.For | ast.While | ast.FunctionDef):
                line = -1 if isinstance(node, ast.FunctionDef) else self._line(code.co_filename, node.lineno)
                tick = ast.Expr(ast.Call(ast.Name(TICK, ast.Load()), [ast.Constant(line)], []))
                node.body.insert(0, ast.fix_missing_locations(ast.copy_location(tick, node)))
        return function


def _plain(method: Any) -> Any:
    return method.__func__ if isinstance(method, staticmethod | classmethod) else method


def _wrapped_by(function: Any) -> list[Any]:
    if type(function) is _CACHED:
        return [function.__wrapped__]
    held = gc.get_referents(*function.__closure__ or ()) if isinstance(function, FunctionType) else []
    return [value for value in held if isinstance(value, FunctionType)]


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _compiled(node: ast.FunctionDef, function: FunctionType) -> CodeType:
    module = compile(ast.Module([node], []), function.__code__.co_filename, "exec", dont_inherit=True)
    return next(code for code in module.co_consts if isinstance(code, CodeType) and code.co_name == node.name)


def _is_huge(value: Any) -> bool:
    kind = type(value)
    if kind is int:
        return bool(value.bit_length() > _MAX_ITEMS)
    if kind in (list, tuple, str):
        return len(value) > _MAX_ITEMS
    return kind.__name__ == "ndarray" and bool(value.size > _MAX_ITEMS)
