"""Records what happens in this kernel: the cells that ran, those that failed, and the files that they read."""

import linecache
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from fenshu_student.cases.observation import Cause, CodeLine
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.source.causes import causes_in
from fenshu_student.source.cell import Cell
from fenshu_student.source.splitting import Splitter, leading_blank_lines
from fenshu_student.source.statements import Statement


class History:
    def __init__(self) -> None:
        # In a browser, the standard library is in a zip that `sysconfig` does not name.
        self.own_code = OwnCode([os.path.dirname(linecache.__file__)])
        self.ran: list[str] = []
        """The source of every cell that has run, in order."""
        self.causes: dict[str, Cause] = {}
        """For each name, the failure of the last cell that should have defined it."""
        self.files_read: set[str] = set()
        self.running = ""
        """The source of the cell that is running."""
        self.before_cell: Callable[[str], None] = lambda _: None
        """This hook gets each cell's source before the cell runs."""
        self._defined_in: dict[str, set[str]] = {}
        self._in_demonstration = False
        self._cell_number = 0

    @classmethod
    def of(cls, shell: Any) -> "History":
        """Returns the shell's one history, however often the setup cell is run."""
        if shell is None:
            return cls()
        if not hasattr(shell, "fenshu_history"):
            shell.fenshu_history = cls()
            shell.fenshu_history._follow(shell)
        history: History = shell.fenshu_history
        return history

    def statements(self) -> Iterator[Statement]:
        for source in self.ran:
            yield from Splitter().split(Cell("", source))

    def _follow(self, shell: Any) -> None:
        self.ran = shell.history_manager.input_hist_raw[:-1]
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)
        sys.addaudithook(self._note_file)
        # Every version of IPython registers a cell's source through this method, which makes up a file name for it.
        register_source = shell.compile.cache

        def cache(code: str, number: int = 0, raw_code: str | None = None) -> str:
            name: str = register_source(code, number, raw_code=raw_code)
            self.own_code.cells[name] = f"cell [{number}]", leading_blank_lines(raw_code or "")
            self._cell_number = number
            return name

        shell.compile.cache = cache

    def _before_cell(self, info: Any) -> None:
        # What only a demonstration reads, such as a large data set, is no part of the answers.
        self._in_demonstration = "grader.ready" in info.raw_cell
        self.running = info.raw_cell
        self.before_cell(info.raw_cell)

    def _after_cell(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        source = result.info.raw_cell
        self.ran.append(source)
        statements = Splitter().split(Cell(f"cell [{self._cell_number}]", source))
        defined = {name for statement in statements for name in statement.binds}
        # A typo may hide which name the cell was meant to define, but the cell is still the same one.
        cell_id = getattr(result.info, "cell_id", None)
        defined_before = self._defined_in.get(cell_id, set()) - defined if cell_id else set()
        for name in defined | defined_before:
            self.causes.pop(name, None)
        error = result.error_before_exec or result.error_in_exec
        if error is not None:
            raised = self.own_code.describe(error)
            self.causes |= causes_in(statements, raised)
            if result.error_before_exec:
                frame = raised.frames[0] if raised.frames else CodeLine(f"cell [{self._cell_number}]", 1, "")
                self.causes |= dict.fromkeys(defined_before, Cause(frame, raised))
                defined |= defined_before
        if cell_id:
            self._defined_in[cell_id] = defined

    def _note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_path = event == "open" and isinstance(arguments[0], str | os.PathLike)
        if is_path and not self._in_demonstration and not arguments[2] & os.O_WRONLY:
            self.files_read.add(os.path.abspath(arguments[0]))
