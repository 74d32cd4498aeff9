"""What a worker can import, and how it finds and runs the student's own modules."""

import __future__

import ast
import builtins
import importlib.util
import linecache
import os
import sys
import traceback
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from fenshu_student.kernel import shipped
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.source.broken_definitions import module_statements, with_errors_confined
from fenshu_student.source.cell import Cell
from fenshu_student.source.statements import Statement


class OnlyListed:
    """Hides the other installed packages, so that what a machine happens to have changes no grade."""

    def __init__(self, importable: Collection[str], own_code: OwnCode) -> None:
        self._own_code = own_code
        self._allowed = {*importable, *sys.stdlib_module_names}
        self.installed = installed_folders()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if path is not None or name in self._allowed:
            return None
        own_folders = [folder for folder in sys.path if folder not in self.installed]
        if spec := PathFinder.find_spec(name, own_folders):
            return spec
        frames = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = next((file for file in frames if "importlib" not in file), "")
        # Under another Python, a listed package may need one that is not listed.
        if self._own_code.includes(importer) and PathFinder.find_spec(name, self.installed):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None


def installed_folders() -> list[str]:
    """Lists the part of the search path that follows the standard library."""
    first = next((i for i, path in enumerate(sys.path) if path.endswith("-packages")), len(sys.path))
    return sys.path[first:]


def forget_listings(folder: str) -> None:
    """A cell may import what the last one wrote, sooner than a folder's time of change can show it."""
    for path, finder in list(sys.path_importer_cache.items()):
        if finder is None or not os.path.isabs(path) or path.startswith(folder):
            del sys.path_importer_cache[path]


def excuse(names: Collection[str]) -> None:
    """Lets those of the modules that are missing be imported and called, to no effect."""
    from unittest.mock import MagicMock

    for name in names:
        try:
            importlib.import_module(name)
        except ImportError:
            sys.modules[name] = MagicMock()


class MovedModules:
    """Finds a module of the student's that was moved or renamed on its way, as Canvas does to a second upload."""

    def __init__(self, folder: str, paths: Mapping[str, str]) -> None:
        self._folder, self._paths = folder, paths

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if name in self._paths and not (spec and spec.origin):
            file = os.path.join(self._folder, self._paths[name])
            return importlib.util.spec_from_file_location(name, file, loader=SourceFileLoader(name, file))
        if spec is None and any(known.startswith(f"{name}.") for known in self._paths):
            return ModuleSpec(name, None, is_package=True)
        return None


class ByStatement:
    """Runs the student's modules one statement at a time, so that a broken one does not take the others along."""

    def __init__(self, folder: str, own_code: OwnCode, only_definitions: bool = False) -> None:
        self._folder, self._own_code, self._only_definitions = folder, own_code, only_definitions

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if not isinstance(finder, ByStatement))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        is_script = (
            spec and isinstance(spec.loader, SourceFileLoader) and self._own_code.includes(str(spec.origin))
        )
        if spec and is_script and os.path.abspath(str(spec.origin)).startswith(self._folder):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        if shipped.is_untouched(path) and not self._only_definitions:
            with suppress(Exception, SystemExit):  # It is far quicker to run it whole.
                return SourceFileLoader(module.__name__, path).exec_module(module)
        self.run(path, vars(module))

    def run(self, path: str, namespace: dict[str, Any], *_: Any, **__: Any) -> None:
        """It also serves as the shell's `safe_execfile`, which `%run` calls."""
        with open(path, "rb") as file:
            data = file.read()
        try:
            source = importlib.util.decode_source(data)
        except (SyntaxError, UnicodeError):
            source = data.decode("utf-8-sig", "replace")
        linecache.cache.pop(path, None)
        failures = _Failures()
        statements = module_statements(Cell(path, source))
        for statement in _definitions(statements) if self._only_definitions else statements:
            text = "\n" * (statement.text.first_line - 1) + with_errors_confined(statement.text)
            try:
                exec(compile(text, path, "exec", __future__.annotations.compiler_flag), namespace)
            except (Exception, SystemExit) as error:
                failures.note(statement, error, namespace)


def _definitions(statements: list[Statement]) -> list[Statement]:
    """Keeps what cannot hang, and a constant such as `torch.device("cpu")` that a definition uses."""
    definitions = [statement for statement in statements if statement.is_definition]
    own = {name for statement in definitions for name in statement.binds}
    used = {name for statement in definitions for name in statement.reads}
    return [
        statement
        for statement in statements
        if not isinstance(statement.node, ast.While | ast.For | ast.If)
        and (
            statement.is_definition
            or not statement.calls
            or (statement.binds & used and not statement.reads & own)
        )
    ]


class _Failures(dict[str, Any]):
    """A module's built-in names. Using a name that a failed statement should have set raises that failure."""

    def __init__(self) -> None:
        super().__init__(vars(builtins))
        self._errors: dict[str, BaseException] = {}

    def note(self, statement: Statement, error: BaseException, namespace: dict[str, Any]) -> None:
        def failed(*_: Any, **__: Any) -> None:
            raise error

        for name in statement.binds - namespace.keys() - self.keys():
            self._errors[name] = error
            namespace["__builtins__"] = self
            if statement.is_definition or not statement.node:
                namespace[name] = failed

    def __missing__(self, name: str) -> Any:
        raise self._errors.get(name, KeyError(name))
