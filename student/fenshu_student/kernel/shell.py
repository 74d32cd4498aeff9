"""A real IPython shell with nobody watching: it runs cells as a kernel does, and draws nothing."""

import os
import re
import sys
from contextlib import suppress
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from fenshu_student.kernel import figures, modules
from fenshu_student.kernel.answers import Answers
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.reach import is_own
from fenshu_student.source.cell import Cell
from fenshu_student.source.imports_over import Origin
from fenshu_student.source.splitting import leading_blank_lines
from fenshu_student.values.plots import Plots

_MAX_FIGURES = 6


class _Compiler(CachingCompiler):
    # These belong to the class, since the shell makes a compiler for each cell of a notebook that it runs.
    own_code: OwnCode
    cell = Cell("", "")

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        """Gives each cell a name of its own, also one that `%run` takes from another notebook."""
        name = f"<cell {len(self.own_code.cells)}>"
        cell = self.cell if raw_code == self.cell.source else Cell("%run", raw_code, 1)
        self.own_code.cells[name] = cell.place, cell.first_line - 1 + leading_blank_lines(raw_code)
        return name


class Shell(InteractiveShell):
    own_code: OwnCode
    work_folder: str
    answers: Answers
    _is_within_cell = False

    @classmethod
    def create(cls, own_code: OwnCode, work_folder: str) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}, "Completer": {"use_jedi": False}})
        shell: Shell = cls.instance(config=config, compiler_class=_Compiler)
        shell.own_code = _Compiler.own_code = own_code
        shell.work_folder = work_folder
        shell.answers = Answers(shell.user_ns, own_code, work_folder, ())
        formatter: Any = shell.display_formatter
        formatter.format = shell._note_figure
        return shell

    def _note_figure(self, shown: Any, *_: Any, **__: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Nothing is drawn now. A written answer may ask for a figure later."""
        if (
            Plots().takes(shown)
            and isinstance(shown.axes, list)
            and all(shown is not figure for _, figure in figures.shown)
        ):
            figures.shown[:] = [*figures.shown[1 - _MAX_FIGURES :], (_Compiler.cell.place, shown)]
        return {}, {}

    def run_step(self, cell: Cell, count: int = 0, ends_cell: bool = True) -> BaseException | None:
        """Runs a cell or a part of one, and gives the error that ended it, if any."""
        _Compiler.cell = cell
        modules.forget_listings(self.work_folder)
        self.execution_count += count - self.displayhook.prompt_count
        self._is_within_cell = not ends_cell
        result = self.run_cell(cell.source)
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error

    def init_events(self) -> None:
        """Holds back what follows a cell, such as the closing of its figures, until the cell's last part has run."""
        super().init_events()
        trigger = self.events.trigger

        def trigger_in_time(event: str, *arguments: Any, **keywords: Any) -> None:
            if event != "post_execute" or not self._is_within_cell:
                trigger(event, *arguments, **keywords)

        vars(self.events)["trigger"] = trigger_in_time

    def should_run_async(self, raw_cell: str, **transformed: Any) -> bool:
        """IPython compiles a cell one more time to find out, though only two keywords can make it so."""
        has_keyword = "await" in raw_cell or "async" in raw_cell
        return has_keyword and super().should_run_async(raw_cell, **transformed)

    def is_from_a_library(self, name: str, origins: list[Origin]) -> bool:
        """Says whether the name holds the very thing that one of these imports gives, from no file of the student's."""
        modules = ((sys.modules.get(module), attribute) for module, attribute in origins)
        return name in self.user_ns and any(
            getattr(module, attribute, None) is self.user_ns[name] and not is_own(module, self.own_code)
            for module, attribute in modules
        )

    def run_modules_by_statement(self) -> None:
        runner = modules.ByStatement(self.work_folder, self.own_code)
        sys.meta_path.insert(0, runner)
        self.safe_execfile = runner.run  # type: ignore[method-assign,assignment]

    # No shell command is ever run, and nobody reads a traceback or closes the shell.

    def system(self, cmd: str) -> None:
        """Runs no command, but imitates a plain `mkdir`, since later code may save into that folder."""
        self.user_ns["_exit_code"] = 0
        if plain := re.fullmatch(r"mkdir +(?:-p +)?([\w./ -]+)", self.var_expand(cmd, depth=1).strip()):
            for name in plain[1].split():
                with suppress(OSError):
                    os.makedirs(name, exist_ok=True)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return SList() if split else ""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """An interactive backend would need a kernel or a screen, and its failure would end the cell."""
        return super().enable_matplotlib(gui if gui in ("inline", "agg") else "inline")

    def _do_nothing(self, *_: Any, **__: Any) -> None:
        pass

    showtraceback = showsyntaxerror = showindentationerror = ask_exit = enable_gui = _do_nothing
    init_virtualenv = _do_nothing
