"""Grades the author's own variants of one function, in the same sandbox as a submission."""

import ast
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from fenshu.course.assignment import Assignment, Source, Variants
from fenshu.errors import UserError
from fenshu.intake.program import Program
from fenshu.intake.statements import Splitter, Statement
from fenshu.judge.examination import Exam
from fenshu.judge.marking import Marker
from fenshu.judge.result import QuestionResult
from fenshu.release.archives import write_tree
from fenshu.release.mutants import Mutant
from fenshu.release.packages import Packages
from fenshu.sandbox.sandbox import Environment, Sandbox
from fenshu.sandbox.session import Session


@contextmanager
def authors_sandbox(assignment: Assignment, packages: Packages) -> Iterator[Sandbox]:
    """With the wall where there is one, so that a reference which needs more than students get is found out."""
    with TemporaryDirectory() as given:
        write_tree(Path(given), assignment.files)
        environment = Environment(
            assignment.settings.limits,
            (),
            packages.pins.modules,
            packages.preload,
            Path(given),
        )
        try:
            sandbox = Sandbox(environment, "landlock").__enter__()
        except UserError:
            sandbox = Sandbox(environment, "none").__enter__()
        try:
            yield sandbox
        finally:
            sandbox.__exit__()


class Trials:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self._assignment, self._sandbox = assignment, sandbox
        self._parsed: dict[Path, tuple[Statement, ...]] = {}

    def reference(self, exam: Exam) -> QuestionResult:
        return self._mark(exam, Program(self._reference, (exam.id,), self._sources))

    def variant(self, exam: Exam, variants: Variants, name: str) -> QuestionResult:
        """A mistake or an alternative, put in the place of the question's function."""
        return self.code(exam, f"{exam.id} = {name}", variants.source_of(name))

    def code(self, exam: Exam, text: str, source: Source | None = None) -> QuestionResult:
        """Any code that defines the question's function, after what it uses of `source`."""
        own = Splitter().split("trial", text)
        everything = Program((*(self._statements(source) if source else ()), *own), (exam.id,))
        statements = tuple(
            each for each in everything.statements if each in everything.needed or each.is_import
        )
        neighbours = (each for each in self._assignment.secret_sources if each is not source)
        modules = {each.path.stem: self._statements(each) for each in neighbours if _may_import(source, each)}
        return self._mark(exam, Program(statements, (exam.id,), self._sources | {"trial": text}, modules))

    def survives(self, exam: Exam, mutant: Mutant) -> bool:
        program = Program((*self._reference, *Splitter().split("mutant", mutant.definition)), (exam.id,))
        with Session(self._sandbox, program, time.monotonic() + 3600) as session:
            session.start()
            return exam.is_passed_quickly(session)

    @cached_property
    def _reference(self) -> tuple[Statement, ...]:
        return self._statements(self._assignment.reference)

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {source.path.name: source.text for source in self._assignment.secret_sources}

    def _statements(self, source: Source) -> tuple[Statement, ...]:
        """Without `@mistake` and `@alternative`, since the sandbox has no fenshu to import."""
        if source.path not in self._parsed:
            lines = source.text.split("\n")
            for node in source.tree.body:
                marks = [each for each in getattr(node, "decorator_list", ()) if _is_mark(each)]
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("fenshu"):
                    marks = [node]
                for mark in marks:
                    lines[mark.lineno - 1 : mark.end_lineno] = [""] * (mark.end_lineno - mark.lineno + 1)
            self._parsed[source.path] = tuple(Splitter().split(source.path.name, "\n".join(lines)))
        return self._parsed[source.path]

    def _mark(self, exam: Exam, program: Program) -> QuestionResult:
        language = self._assignment.settings.languages[0]
        with Marker(self._sandbox, program, language, lambda: program) as marker:
            return marker.mark([exam])[0]


def _may_import(source: Source | None, other: Source) -> bool:
    return other.path.stem == "reference" or (source is not None and other.path.stem in source.text)


def _is_mark(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and any(keyword.arg == "of" for keyword in decorator.keywords)
