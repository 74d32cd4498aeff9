"""Loads an assignment's files and checks that they fit together."""

import difflib
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fenshu.course.assignment import Assignment, Source, Variants
from fenshu.course.author_errors import AuthorError, ErrorList, SourceLine, suggestion
from fenshu.course.consistency import check_consistency
from fenshu.course.docstrings import read_docstrings
from fenshu.course.folder import Course, files_under
from fenshu.course.lesson import LessonCell, check_pictures, check_same_code, has_answer_cells, read_lesson
from fenshu.course.modules import (
    check_homes,
    gather_answers,
    given_in,
    join_packages,
    modules_in,
    questions_in,
)
from fenshu.course.own_modules import own_modules
from fenshu.course.questions import AnyQuestion, Question, Value, Written
from fenshu.course.reach import names_behind, names_bound_by
from fenshu.course.running_files import FileRunner
from fenshu.course.settings import Settings, key_place, read_settings, read_toml
from fenshu_student.source.homes import holder_of

# These files would overwrite part of the handout, or give hidden cases away.
NEVER_SHIPPED = ("checks.py", "assignment.toml", "tests", "fenshu_student", "requirements.txt", "README.txt")


@contextmanager
def opened(course: Course, name: str, errors: ErrorList | None = None) -> Iterator[Assignment]:
    """While it is open, the author's code can import its neighbours and open data by relative paths.

    With `errors`, it opens in spite of those that it can note there, so that the sound questions can still be proved.
    """
    folder, solutions = course.sources(name)
    with own_modules(folder, solutions):
        noted = errors or ErrorList()
        assignment = _load(name, folder, solutions, noted)
        if errors is None:
            noted.raise_any()
        yield assignment


def _load(name: str, folder: Path, solutions: Path, errors: ErrorList) -> Assignment:
    settings = read_settings(folder / "assignment.toml")
    paths = {language: folder / f"lesson.{language}.md" for language in settings.languages}
    runner = FileRunner(errors)
    has_modules = (folder / "checks.py").is_file() and b"Module(" in (folder / "checks.py").read_bytes()
    if has_modules:
        join_packages(folder, solutions)
    reference = runner.source(
        solutions / "reference.py",
        optional=has_modules,
        uses_lesson=True,
        has_answer_cells=has_answer_cells(paths[settings.languages[0]]),
    )
    judges = runner.source(folder / "judges.py", optional=True)
    checks = runner.source(folder / "checks.py")
    declared = questions_in(checks.module)
    if not declared and "checks" not in runner.unset:
        errors.add(SourceLine(checks.path), "there is no question. Declare one: `name = Question(...)`.")
        errors.raise_any()
    modules, given = _modules(checks, reference, declared, solutions, errors)
    files = None
    with errors.noting(*declared):
        files = _shipped(folder, settings)
    lessons = _lessons(paths, declared, files, runner, errors)
    if settings.languages[0] not in lessons:
        errors.raise_any()
    order = [cell.text for cell in lessons[settings.languages[0]] if cell.kind == "question"]
    mistakes = alternatives = Variants(())
    docstrings, equivalents = {}, {}
    if "reference" not in runner.unfinished:
        mistakes, alternatives = (_variants(solutions, kind, runner) for kind in ("mistakes", "alternatives"))
        for language in paths:
            with errors.noting():
                docstrings[language] = read_docstrings(
                    folder / f"docstrings.{language}.toml", reference, *modules.values()
                )
    with errors.noting(*order):
        equivalents = _equivalents(solutions / "equivalents.toml", order)
    if "reference" in runner.unfinished:
        errors.raise_any()
    assignment = Assignment(
        id=name,
        folder=folder,
        settings=settings,
        questions={
            question: declared.get(question) or _placeholder(reference, question) for question in order
        },
        lessons=lessons,
        files=files or {},
        reference=reference,
        mistakes=mistakes,
        alternatives=alternatives,
        equivalents=equivalents,
        judges_source=judges,
        docstrings=docstrings,
        modules=modules,
        given=given,
    )
    errors.unsound.update(question for question in order if question not in declared)
    return _checked(assignment, checks, runner, errors)


def _checked(assignment: Assignment, checks: Source, runner: FileRunner, errors: ErrorList) -> Assignment:
    """Notes where the files disagree. If a mistake or an alternative has an error, all of those are left out."""
    order = list(assignment.questions)
    if not errors.found:
        with errors.noting(*order):
            check_homes(assignment)
    with errors.noting(*order):
        _check_skipped(assignment, runner)
    errors.unsound.update(_resting_on_errors(assignment, checks, runner))
    for unknown in errors.unsound - set(order):
        # The lesson and the reference agree on this name, so it is checks.py that misspells it.
        if not isinstance(_placeholder(assignment.reference, unknown), Written):
            errors.unsound.update(difflib.get_close_matches(unknown, order, n=1))
    check_consistency(assignment, errors)
    if any(error.place.path.name.startswith(("mistakes", "alternatives")) for error in errors.found):
        return replace(assignment, mistakes=Variants(()), alternatives=Variants(()))
    return assignment


def _modules(
    checks: Source, reference: Source, declared: dict[str, AnyQuestion], solutions: Path, errors: ErrorList
) -> tuple[dict[str, Source], frozenset[str]]:
    """Gives the reference's modules, and what students get whole. Without them nothing else can be checked."""
    found = None
    with errors.noting():
        modules = modules_in(checks.module, solutions)
        gather_answers(reference, modules, declared)
        found = modules, given_in(checks.module)
    if found is None:
        errors.raise_any()
    assert found
    return found


def _lessons(
    paths: dict[str, Path],
    declared: Collection[str],
    files: Collection[str] | None,
    runner: FileRunner,
    errors: ErrorList,
) -> dict[str, tuple[LessonCell, ...]]:
    def may_be_question(name: str) -> bool:
        return "checks" in runner.unfinished or holder_of(name) in runner.unset.get("checks", ())

    lessons, count = {}, len(errors.found)
    for language, path in paths.items():
        with errors.noting():
            lessons[language] = read_lesson(path, declared, errors, may_be_question)
    if len(errors.found) == count:
        with errors.noting():
            check_same_code({paths[language]: cells for language, cells in lessons.items()})
    if files is not None:
        for language, cells in lessons.items():
            check_pictures(paths[language], cells, files, errors)
    return lessons


def _placeholder(reference: Source, name: str) -> AnyQuestion:
    """Stands for a question that checks.py failed to declare, so that the others keep their lines of the reference."""
    if reference.definition(name):
        return Question()
    return Value() if any(name in names_bound_by(node) for node in reference.tree.body) else Written()


def _check_skipped(assignment: Assignment, runner: FileRunner) -> None:
    """Only what computes a Value may rest on the lesson's cells."""
    reference = assignment.reference
    shares = (statement for name in assignment.values for statement in assignment.solution[name])
    lines = {statement.text.first_line for statement in shares}
    remedy = "Correct this line. Only the answer to a Value may use the lesson's names."
    for node in reference.tree.body:
        if node.lineno in reference.skipped and node.lineno not in lines:
            runner.note(reference.path, node, reference.skipped[node.lineno], remedy)


def _resting_on_errors(assignment: Assignment, checks: Source, runner: FileRunner) -> Iterator[str]:
    """Yields the questions that need a name which a failed statement would have set."""
    for name, question in assignment.questions.items():
        uses_unset = any(
            names_behind(source.tree, name) & runner.unset[source.path.stem]
            for source in (assignment.reference, checks)
            if source.path.stem in runner.unset
        )
        if uses_unset or ("judges" in runner.unset and getattr(question, "judge", None)):
            yield name


def _variants(solutions: Path, kind: str, runner: FileRunner) -> Variants:
    paths = [*solutions.glob(f"{kind}.py"), *sorted(solutions.glob(f"{kind}_*.py"))]
    return Variants(tuple(runner.source(path) for path in paths if path.stem.isidentifier()))


def _shipped(folder: Path, settings: Settings) -> dict[str, bytes]:
    files = {}
    place = key_place(folder / "assignment.toml", "files")
    for entry in settings.files:
        if not (folder / entry).exists():
            known = [path.name for path in folder.iterdir()]
            raise AuthorError(place, f"`{entry}` is not in this folder. {suggestion(entry, known)}")
        for path in files_under(folder / entry):
            name = Path(os.path.relpath(path, folder)).as_posix()
            secret = path.resolve().is_relative_to(folder.resolve().parent.parent / "solutions")
            if secret or name.split("/")[0] in ("..", *NEVER_SHIPPED, f"{folder.name}.ipynb"):
                raise AuthorError(
                    place, f"`{name}` cannot go to students. List only their files in this folder."
                )
            files[name] = path.read_bytes()
    return files


def _equivalents(path: Path, questions: list[str]) -> dict[str, Any]:
    table = read_toml(path) if path.exists() else {}
    for name, reasons in table.items():
        if name not in questions:
            raise AuthorError(key_place(path, name), f"no question `{name}`. {suggestion(name, questions)}")
        if not isinstance(reasons, dict) or not all(
            isinstance(why, str) and why.strip() for why in reasons.values()
        ):
            raise AuthorError(key_place(path, name), "each entry needs a reason: 'mutated line' = \"why\".")
    return table
