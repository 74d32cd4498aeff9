"""From an assignment's sources to a proved release, all in memory."""

import tempfile
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, ErrorList, suggestion
from fenshu.course.reach import names_behind, names_bound_by
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.release.authors_code import authors_sandbox
from fenshu.release.in_parallel import proved_in_parallel
from fenshu.release.kinds.lookup import kind_of
from fenshu.release.package.archives import Tree, under, zipped
from fenshu.release.package.handout import handout_tree
from fenshu.release.package.packages import Packages, packages_of
from fenshu.release.package.write_bundle import bundle_tree
from fenshu.release.tested.proof import prove_tested
from fenshu.release.verify.demonstrations import try_lesson
from fenshu.release.verify.leaks import check_no_leaks
from fenshu.release.verify.proof import Proof
from fenshu.release.verify.trials import Trials
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.checks import Checks


@dataclass(frozen=True)
class Build:
    proofs: list[Proof]
    problems: list[str]
    files: Tree = field(default_factory=dict)
    """These files go into `dist/<id>/`."""
    notes: list[str] = field(default_factory=list)
    """Notes are remarks on the lesson's cells, and do not stop a release."""


def build(
    assignment: Assignment,
    only: Sequence[str] = (),
    explore: bool = False,
    unchanged: Mapping[str, Checks] = {},
    errors: ErrorList | None = None,
) -> Build:
    """Builds and proves an assignment. With `only`, it proves just those questions and makes no files.

    `explore` also looks for what imported tests miss. `unchanged` holds checks that an earlier release proved.
    `errors` holds those found in loading. The questions that they leave sound are still proved.
    """
    errors = errors or ErrorList()
    for name in only:
        if name not in assignment.questions:
            raise UserError(
                f"`{assignment.id}` has no question `{name}`. {suggestion(name, assignment.questions)}"
            )
    names = [
        name for name in assignment.questions if (name in only or not only) and name not in errors.unsound
    ]
    if not names or (assignment.tested and errors.found):
        return Build([], errors.messages)
    try:
        packages = packages_of(assignment)
    except AuthorError as error:
        is_reported = any(error.place == earlier.place for earlier in errors.found)
        return Build([], errors.messages if is_reported else [*errors.messages, str(error)])
    with authors_sandbox(assignment, packages) as sandbox:
        trials = Trials(assignment, sandbox)
        proved = prove_tested(
            assignment, [name for name in names if name in assignment.tested], sandbox, explore
        )
        proved |= {name: (checks, Proof(name, checks.points)) for name, checks in unchanged.items()}
        lesson = cache(lambda: ([], []) if only else try_lesson(assignment, sandbox, explore))
        if not errors.found:
            waiting = [name for name in names if name not in proved]
            proved |= proved_in_parallel(assignment, waiting, sandbox, meanwhile=lesson)
        proved |= _prove(assignment, [name for name in names if name not in proved], trials, errors)
        proofs = [proved[name][1] for name in names if name in proved]
        problems = [*errors.messages, *(problem for proof in proofs for problem in proof.problems)]
        if only:
            return Build(proofs, problems)
        if problems:
            # A demonstration may use any answer, so its problems count only if they all work.
            return Build(proofs, problems if errors.found else problems + lesson()[0])
        files = release_files(assignment, [proved[name][0] for name in names], packages)
        problems, notes = lesson()
        return Build(proofs, [*problems, *_rehearse(assignment, files, sandbox)], files, notes)


def _prove(
    assignment: Assignment, names: Sequence[str], trials: Trials, errors: ErrorList
) -> dict[str, tuple[Checks, Proof]]:
    """Leaves out a question with an error, and any whose answer uses an answer that does not work."""
    built, proved = {}, {}
    failing = {
        name
        for name in errors.unsound
        if not any(name in names_bound_by(node) for node in assignment.reference.tree.body)
    }
    for name in names:
        if failing and failing & names_behind(assignment.reference.tree, name):
            continue
        kind = kind_of(assignment, name)
        with errors.noting(name):
            built[kind] = kind.build(trials)
        if name in errors.unsound and errors.found[-1].place.path == assignment.reference.path:
            failing.add(name)
    for kind, checks in built.items():
        with errors.noting(kind.name):
            proved[kind.name] = checks, kind.prove(checks, trials)
    return proved


def release_files(assignment: Assignment, checks: Sequence[Checks], packages: Packages) -> Tree:
    languages = assignment.settings.languages
    files = {"autograder.zip": zipped(bundle_tree(assignment, checks, packages))}
    files |= under("solution", handout_tree(assignment, checks, packages, languages[0], solved=True))
    for language in languages:
        handout = handout_tree(assignment, checks, packages, language)
        check_no_leaks(assignment, checks, handout)
        files |= under(f"student/{language}", handout)
        files[f"{assignment.id}-{language}.zip"] = zipped(handout)
    return files


def _rehearse(assignment: Assignment, files: Tree, sandbox: Sandbox) -> list[str]:
    """The finished bundle must give the solution everything, and each untouched handout nothing."""
    problems = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "autograder.zip")
        path.write_bytes(files[path.name])
        with Bundle.unpacked(path) as bundle:
            uploads = {f"solution/{assignment.id}.ipynb": "passed"}
            uploads |= {f"{assignment.id}-{language}.zip": "unattempted" for language in assignment.lessons}
            modules = [File(f"solution/{file}", files[f"solution/{file}"]) for file in assignment.modules]
            for name, outcome in uploads.items():
                beside = modules if outcome == "passed" else []
                result = grade_upload([File(name, files[name]), *beside], bundle, sandbox)
                if result.automatic_total is None:
                    problems.append(f"The bundle cannot grade {name}: {result.message}\n{result.traceback}")
                for question in result.questions:
                    # An imported test may be one that a blank handout passes, which `verify` reports.
                    is_exempt = question.written if outcome == "passed" else question.id in assignment.tested
                    if question.finding.outcome != outcome and not is_exempt:
                        place, finding = assignment.questions[question.id].place, question.finding
                        problems.append(
                            f"{place}: in {name}, `{question.id}` is {finding.outcome}, not {outcome}. "
                            "See that no lesson cell defines it, and that reference.py stands on its own.\n"
                            + textwrap.indent(finding.text(), "    ")
                        )
    return problems
