"""A real IPython shell with nobody watching: it runs cells as a kernel does, and draws nothing."""

import operator
import os
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy
from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from fenshu_student.kernel import figures, modules
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.reach import is_own
from fenshu_student.source.cell import Cell
from fenshu_student.source.imports_over import Origin
from fenshu_student.source.splitting import leading_blank_lines
from fenshu_student.values.plots import Plots

_MAX_FIGURES = 6
_NUMPY = vars(numpy)
_PRISTINE_NUMPY = dict(_NUMPY)


class _Compiler(CachingCompiler):
    # These belong to the class, since the shell makes a compiler for each cell of a notebook that it runs.
    own_code: OwnCode
    cell = Cell("", "")

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        """Gives each cell a name of its own, also one that `%run` takes from another notebook."""
        name = f"<cell {len(self.own_code.cells)}>"
        if raw_code == self.cell.source:
            self.own_code.cells[name] = (
                self.cell.place,
                self.cell.first_line - 1 + leading_blank_lines(raw_code),
            )
        else:
            self.own_code.cells[name] = "%run", leading_blank_lines(raw_code)
        return name


class Shell(InteractiveShell):
    own_code: OwnCode
    work_folder: str
    _tools: dict[str, Any]
    """The last function or module that each name has held."""

    @classmethod
    def create(cls, own_code: OwnCode, work_folder: str) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}, "Completer": {"use_jedi": False}})
        shell: Shell = cls.instance(config=config, compiler_class=_Compiler)
        shell.own_code = _Compiler.own_code = own_code
        shell.work_folder, shell._tools = work_folder, {}
        formatter: Any = shell.display_formatter
        formatter.format = shell._note_figure
        return shell

    def _note_figure(self, shown: Any, *_: Any, **__: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Nothing is drawn now. A written answer may ask for a figure later."""
        if (
            Plots().takes(shown)
            and isinstance(shown.axes, list)
            and all(shown is not each for _, each in figures.shown)
        ):
            figures.shown[:] = [*figures.shown[1 - _MAX_FIGURES :], (_Compiler.cell.place, shown)]
        return {}, {}

    def run_step(self, cell: Cell, count: int = 0) -> BaseException | None:
        """Gives the error that ended it, if any."""
        _Compiler.cell = cell
        modules.forget_listings(self.work_folder)
        self.execution_count += count - self.displayhook.prompt_count
        result = self.run_cell(cell.source)
        self._tools.update(item for item in self.user_ns.items() if _is_tool(item[1]))
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error

    def should_run_async(self, raw_cell: str, **transformed: Any) -> bool:
        """IPython compiles a cell one more time to find out, though only two keywords can make it so."""
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(
            raw_cell, **transformed
        )

    def is_from_a_library(self, name: str, origins: list[Origin]) -> bool:
        """Says whether the name holds the very thing that one of these imports gives, from no file of the student's."""
        modules = ((sys.modules.get(module), attribute) for module, attribute in origins)
        return name in self.user_ns and any(
            getattr(module, attribute, None) is self.user_ns[name] and not is_own(module, self.own_code)
            for module, attribute in modules
        )

    # A repaired plan calls these four.

    def restore_names(self, names: Collection[str]) -> None:
        """Undoes `softmax = softmax(x)`, `sum = 3` and `np.max = 3`."""
        _NUMPY.update(_PRISTINE_NUMPY)
        for name in names:
            if _is_tool(self.user_ns.get(name)):
                continue
            if name in self._tools:
                self.user_ns[name] = self._tools[name]
            elif hasattr(sys.modules["builtins"], name):
                self.user_ns.pop(name, None)

    def import_around(self, origins: dict[str, list[Origin]], source: str) -> None:
        """Runs an import, but lets no library take one of these names from the student's own function."""
        before = {name: self.user_ns[name] for name in origins if name in self.user_ns}
        try:
            self.ex(source)
        finally:
            self.user_ns.update(
                {name: own for name, own in before.items() if self.is_from_a_library(name, origins[name])}
            )

    def excuse_modules(self, names: Collection[str]) -> None:
        modules.excuse(names)

    def mend_modules(self, paths: dict[str, str], wanted: list[str] | None) -> None:
        mender = modules.Mender(self.work_folder, paths, wanted)
        sys.meta_path.insert(0, mender)
        self.safe_execfile = lambda path, namespace, *_, **__: mender.run(path, namespace)  # type: ignore[method-assign]

    # No shell command is ever run, and nobody reads a traceback or closes the shell.

    def system(self, cmd: str) -> None:
        """A folder that later code saves into is made all the same."""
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


def is_numpy_changed() -> bool:
    return not all(map(operator.is_, map(_NUMPY.get, _PRISTINE_NUMPY), _PRISTINE_NUMPY.values()))


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)
