"""Runs a handout's public checks on the variables of a notebook."""

import ast
import dis
import io
import json
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from fenshu_student import codec
from fenshu_student.calling import Answer, Frame, call, describe, is_unwritten, laid_out, names_in
from fenshu_student.checks import Checks, FunctionChecks, judges_in, load_checks
from fenshu_student.feedback import Cause, explain, explain_absent, explain_form
from fenshu_student.finding import Detail, Finding
from fenshu_student.forbid import forbidding
from fenshu_student.names import bound_names
from fenshu_student.notebook_phrases import say as say_here
from fenshu_student.phrases import say
from fenshu_student.show import call_text
from fenshu_student.time_limit import TimeIsUp, time_limit

MANIFEST = "handout.json"
_MOST_PRINTED, _MOST_PRINTED_LINES = 1500, 12
_LIBRARIES = (
    *{sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")},
    str(Path(__file__).parent),
)


class CheckFailed(AssertionError):
    pass


class PublicChecks:
    def __init__(self, tests: Path) -> None:
        manifest = json.loads((tests / MANIFEST).read_text(encoding="utf-8"))
        self.tests = tests
        self.language: str = manifest["language"]
        self.questions: list[str] = manifest["questions"]
        self.shipped: list[str] = manifest["shipped"]
        self.latest: dict[str, Finding] = {}
        self.causes: dict[str, Cause] = {}
        self._importable = {*manifest["importable"], *sys.stdlib_module_names}
        self._judges = judges_in(tests / "data" / "judges.py")
        self._loaded: dict[str, Checks] = {}

    def checks(self, name: str) -> Checks:
        if name not in self._loaded:
            self._loaded[name] = load_checks((self.tests / "data" / f"{name}.bin").read_bytes(), self._judges)
        return self._loaded[name]

    def run(self, name: str, namespace: dict[str, Any]) -> Finding:
        checks, value = self.checks(name), namespace.get(name)
        causes = {key: cause for key, cause in self.causes.items() if namespace.get(key) is None}
        if name not in namespace and name not in causes:
            finding = Finding("unattempted", say_here(self.language, "not_run", name=name))
        elif not isinstance(checks, FunctionChecks):
            finding = explain_form(checks, codec.loads(codec.dumps(value, 1000)), self.language, causes)
        elif is_unwritten(value):
            finding = explain_absent(name, self.language, causes)
        elif not callable(value):
            finding = Finding("error", say_here(self.language, "not_a_function", name=name))
        else:
            finding = self._run_function(checks, namespace, causes)
        self.latest[name] = finding
        return finding

    def note_failed_cell(self, source: str, error: BaseException) -> None:
        """Remembers which names a cell never got to define."""
        raised = describe(error, _place)
        try:
            statements = ast.parse(source).body
        except (SyntaxError, ValueError):
            return
        if not raised.frames:
            return
        start: Frame = raised.frames[0]
        for statement in statements:
            if (statement.end_lineno or 0) >= start.line:
                self.causes.update(dict.fromkeys(bound_names(statement), Cause(start, raised)))

    def _run_function(
        self, checks: FunctionChecks, namespace: dict[str, Any], causes: dict[str, Cause]
    ) -> Finding:
        used = dict(used_globals(namespace[checks.id]))
        for module in _modules_used(used):
            if module.split(".")[0] not in self._importable and not self._is_students(module):
                return Finding("error", say_here(self.language, "not_importable", name=module.split(".")[0]))
        answers, printed = _answers(checks, namespace)
        wrong = checks.wrong_cases(answers)
        if not wrong and not any(answer.changed for answer in answers.values()):
            return Finding("passed", say(self.language, "passed_public"))
        finding = explain(checks, answers, wrong, self.language, causes)
        by_call = {call_text(checks.id, checks.cases[case]): text for case, text in printed.items()}
        if text := by_call.get(finding.details[0].code):
            finding = replace(
                finding, details=(*finding.details, Detail(say_here(self.language, "printed"), text))
            )
        for helper in self.questions[: self.questions.index(checks.id)]:
            if (
                helper in used
                and finding.outcome != "timeout"
                and self.run(helper, namespace).outcome != "passed"
            ):
                # A name for this function's mistake might blame it for the helper's.
                return replace(
                    finding, headline=say_here(self.language, "helper_fails", name=helper), mistake=""
                )
        return finding

    def _is_students(self, module: str) -> bool:
        file = getattr(sys.modules.get(module), "__file__", None)
        return file is None or _place(file) is not None


def used_globals(function: Any) -> Iterator[tuple[str, Any]]:
    """The global names that a student's function uses, also through their other functions."""
    pending = [function]
    seen: set[str] = set()
    while pending:
        each = pending.pop()
        if isinstance(each, FunctionType) and _place(each.__code__.co_filename):
            for name in sorted(names_in(each.__code__) - seen):
                seen.add(name)
                # A module that is imported inside the function is no global.
                value = each.__globals__.get(name, sys.modules.get(name) if _imports(each, name) else None)
                if value is not None:
                    yield name, value
                    pending.append(value)


def _imports(function: FunctionType, name: str) -> bool:
    return name in sys.modules and any(
        step.opname == "IMPORT_NAME" and step.argval == name for step in dis.get_instructions(function)
    )


def _modules_used(used: dict[str, Any]) -> Iterator[str]:
    for value in used.values():
        if isinstance(value, ModuleType):
            yield value.__name__
        elif callable(value) and isinstance(module := getattr(value, "__module__", None), str):
            yield module


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)

    def take(self) -> str:
        """The first lines printed since the last time."""
        lines = self.getvalue().rstrip().splitlines()
        is_cut = self.tell() >= _MOST_PRINTED or len(lines) > _MOST_PRINTED_LINES
        self.seek(0)
        self.truncate()
        return "\n".join(lines[:_MOST_PRINTED_LINES] + ["…"] * is_cut)


def _answers(checks: FunctionChecks, namespace: dict[str, Any]) -> tuple[dict[int, Answer], dict[int, str]]:
    """What the function returned, and what it printed, on each case."""
    answers: dict[int, Answer] = {}
    printed: dict[int, str] = {}
    stream = _Printed()
    with (
        redirect_stdout(stream),
        redirect_stderr(stream),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
        forbidding(checks.forbidden, namespace, _place),
    ):
        warnings.simplefilter("ignore")
        try:
            with time_limit(checks.seconds):
                for index, case in enumerate(checks.cases):
                    arguments = laid_out(case.arguments, case.layout)
                    answer = call(namespace[checks.id], arguments, _place, (TimeIsUp, KeyboardInterrupt))
                    answers[index] = answer._replace(value=codec.loads(codec.dumps(answer.value, 500_000)))
                    printed[index] = stream.take()
        except TimeIsUp:
            index = min(len(answers), len(checks.cases) - 1)
            answers[index], printed[index] = Answer(stopped="timeout"), stream.take()
    return answers, {index: text for index, text in printed.items() if text}


def _place(filename: str) -> str | None:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell and (named := shell.compile.format_code_name(filename)):
        return f"cell {named[1].removeprefix('In').strip()}"
    is_library = filename.startswith((*_LIBRARIES, "<frozen")) or "site-packages" in filename
    return None if is_library or "dist-packages" in filename else Path(filename).name


@cache
def checks_in(tests: Path) -> PublicChecks:
    return PublicChecks(tests)


def assert_public(question: str, namespace: dict[str, Any]) -> None:
    """What each public Otter test calls."""
    finding = checks_in(tests_folder()).run(question, namespace)
    if finding.outcome != "passed":
        raise CheckFailed(finding.text())


@cache
def tests_folder() -> Path:
    """The one beside this package, wherever the notebook has changed folder to."""
    for folder in (Path(__file__).resolve().parent.parent, Path.cwd()):
        if (folder / "tests" / MANIFEST).is_file():
            return folder / "tests"
    raise FileNotFoundError(
        "The handout's `tests` folder is missing. Unzip the whole handout, and open the notebook in it."
    )
