"""Runs an answer with one small edit, or watches where it goes. Its loops are counted, so none can hang."""

import ast
import gc
import linecache
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache, cached_property
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from fenshu_student.cases.observation import CodeLine
from fenshu_student.cases.task import Task
from fenshu_student.kernel.bounds import GUARDS, TooMuchWork, guarded, little_memory
from fenshu_student.kernel.forms import Forms
from fenshu_student.kernel.origins import Keys, origin_of
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.reach import names_reached
from fenshu_student.source.edits import TICK, Edit, edits_of, has_like_name, unused_parameters
from fenshu_student.source.flow import sources_of_parts
from fenshu_student.source.statements import UNPARSABLE
from fenshu_student.source.wider_edits import BROAD, parameters_of, wider_edits_of

MAX_EDITS = 3000
_MAX_LINES, _MAX_ITEMS = 150, 50_000
_CACHED = type(cache(len))
_NO_DEFINITION = {"definition": -1, "parameters": [], "unused": []}


_Place = tuple[FunctionType, Edit]


class _Trial(NamedTuple):
    """One edit, or the same edit in several places."""

    places: list[_Place]
    rank: int
    is_wider: bool


class Editor:
    """Edits one answer. It caches that answer's source, so each search needs a new editor."""

    def __init__(self, task: Task, namespace: dict[str, Any], own_code: OwnCode) -> None:
        self._task, self._namespace, self._own_code = task, namespace, own_code
        self._rounds: Counter[int] = Counter()
        self._left = 0
        self._edited: tuple[tuple[int, ...], dict[FunctionType, CodeType]] | None = None
        self._lines: dict[tuple[str, int], int] = {}
        """The position under `lines` in a survey, for each file and line number that a survey refers to."""

    @contextmanager
    def edited(self, numbers: tuple[int, ...], rounds: int) -> Iterator[None]:
        """Applies edits, and allows the loops so many rounds. With no numbers, it only counts the rounds."""
        codes = {function: code for function, (_, code) in self._functions.items()}
        if numbers:
            if not self._edited or self._edited[0] != numbers:
                places = [place for number in numbers for place in self._edits[number].places]
                self._edited = numbers, self._compiled_with(places)
            codes |= self._edited[1]
        originals = {function: function.__code__ for function in codes}
        self._rounds, self._left = Counter(), rounds
        added = {TICK: self._tick, **GUARDS}
        try:
            self._clear_caches()
            for function, code in codes.items():
                function.__code__ = code
                function.__globals__.update(added)
            with little_memory() if numbers else nullcontext():
                yield
        except MemoryError:
            if not numbers:
                raise
            raise TooMuchWork from None
        finally:
            self._clear_caches()
            for function, code in originals.items():
                function.__code__ = code
                for name in added:
                    function.__globals__.pop(name, None)

    def survey(
        self, call: Callable[[], Any], has_changed: Callable[[], bool], in_full: bool
    ) -> dict[str, Any]:
        """Follows where a call goes. A line is given by its position under `lines`.

        Only a survey `in_full` lists the edits, describes the `def`, and looks for the line that changes an argument.
        """
        files, forms = self._files, Forms()
        visited: dict[int, None] = {}
        found: dict[str, Any] = dict.fromkeys(("last", "changing", "endless", "loop"), -1)
        # The innermost line is last. When a helper returns, the line that called it goes on.
        running: list[int] = []

        def on_event(frame: FrameType, event: str, _: Any) -> Any:
            if frame.f_code.co_filename not in files:
                return None
            if in_full:
                forms.note(frame)
            if in_full and running and found["changing"] < 0 and has_changed():
                found["changing"] = running[-1]
            # A comprehension is a frame of its own, and part of the line that holds it.
            if event == "line" or (event == "return" and "<" not in frame.f_code.co_name):
                found["last"] = self._line(frame.f_code.co_filename, frame.f_lineno)
                visited[found["last"]] = None
            if event == "call":
                running.append(-1)
            elif event == "line":
                running[-1:] = [found["last"]]
            elif event == "return":
                del running[-1:]
            return on_event

        earlier = sys.gettrace()
        sys.settrace(on_event)
        try:
            with suppress(Exception):
                call()
        except TooMuchWork:
            total = self._rounds.total()
            busy = [line for line, count in self._rounds.items() if 20 * count > total and line >= 0]
            found["endless"] = min(busy, key=[*self._lines].__getitem__, default=-1)
        finally:
            sys.settrace(earlier)
        found["loop"] = next((line for line in self._rounds if line >= 0), -1)
        edits = self._listed_edits(forms) if in_full else []
        found |= self._definition if in_full else _NO_DEFINITION
        lines = [self._own_code.frame(*line) for line in self._lines]
        return found | {"visited": [*visited], "rounds": self._rounds.total(), "edits": edits, "lines": lines}

    def origin(self, call: Callable[[], Any], wrong: Keys, *right: Keys) -> CodeLine | None:
        place = origin_of(call, self._files, wrong, right)
        return self._own_code.frame(*place) if place else None

    @cached_property
    def _files(self) -> set[str]:
        return {function.__code__.co_filename for function in self._functions}

    def _compiled_with(self, places: list[_Place]) -> dict[FunctionType, CodeType]:
        codes = {}
        with ExitStack() as stack:
            for _, edit in places:
                stack.enter_context(edit.slot.holding(edit.change.new))
            for function in dict(places):
                node = self._functions[function][0]
                has_power = function in self._with_powers or any(
                    _is_power(edit.change.new) for _, edit in places
                )
                codes[function] = _compiled(guarded(node) if has_power else node, function)
        return codes

    @cached_property
    def _with_powers(self) -> set[FunctionType]:
        return {
            function for function, (node, _) in self._functions.items() if any(map(_is_power, ast.walk(node)))
        }

    @cached_property
    def _answer(self) -> tuple[str, ast.FunctionDef] | None:
        """Gives the file and the definition of the function that the question names."""
        name = self._task.name.rpartition(".")[2]
        for function, (node, _) in self._functions.items():
            if node.name == name:
                return function.__code__.co_filename, node
        return None

    @property
    def _definition(self) -> dict[str, Any]:
        if not self._answer:
            return _NO_DEFINITION
        file, node = self._answer
        line = self._line(file, node.lineno)
        return {"definition": line, "parameters": parameters_of(node), "unused": unused_parameters(node)}

    def _is_answer(self, node: ast.FunctionDef) -> bool:
        return self._answer is not None and node is self._answer[1]

    def _listed_edits(self, forms: Forms) -> list[tuple[Any, ...]]:
        nodes = {function: node for function, (node, _) in self._functions.items()}
        helpers = [node for node in nodes.values() if not self._is_answer(node)]
        sources = sources_of_parts(self._answer[1], helpers) if self._answer else []
        listed = []
        for places, rank, is_wider in self._edits:
            function, edit = places[0]
            line = self._line(function.__code__.co_filename, edit.line)
            feeds = [at for at, lines in enumerate(sources) if edit.line in lines.get(nodes[function], ())]
            is_futile = len(places) == 1 and forms.rules_out(nodes[function].name, edit)
            bits = sum(1 << at for at in feeds)
            flags = is_futile, has_like_name(edit)
            listed.append((line, edit.change.kind, rank, is_wider, len(places), bits, *flags))
        return listed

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
            raise TooMuchWork

    def _line(self, file: str, number: int) -> int:
        return self._lines.setdefault((file, number), len(self._lines))

    @cached_property
    def _edits(self) -> list[_Trial]:
        nodes = [(function, node) for function, (node, _) in self._functions.items()]
        plain = list(
            islice(((function, edit) for function, node in nodes for edit in edits_of(node)), MAX_EDITS)
        )
        every_wider = (
            (function, edit)
            for function, node in nodes
            for edit in wider_edits_of(node, self._is_answer(node))
        )
        wider = list(islice(every_wider, MAX_EDITS))
        families = defaultdict(list)
        for function, edit in plain + wider:
            if edit.change.family:
                families[edit.change.family].append((function, edit))
        return [
            *(_Trial([place], place[1].change.rank, False) for place in plain),
            *(_Trial(places, BROAD, True) for places in families.values() if len(places) > 1),
            *(_Trial([place], place[1].change.rank, True) for place in wider),
        ]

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


def _is_power(node: object) -> bool:
    return isinstance(getattr(node, "op", None), ast.Pow)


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
