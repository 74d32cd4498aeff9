"""From an assignment's sources to a proved release, all in memory."""

import tempfile
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import suggestion
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.release.authors_code import authors_sandbox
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
) -> Build:
    """Builds and proves an assignment. With `only`, it proves just those questions and makes no files.

    `explore` also looks for what imported tests miss. `unchanged` holds checks that an earlier release proved.
    """
    for name in only:
        if name not in assignment.questions:
            raise UserError(
                f"`{assignment.id}` has no question `{name}`. {suggestion(name, assignment.questions)}"
            )
    packages = packages_of(assignment)
    with authors_sandbox(assignment, packages) as sandbox:
        trials = Trials(assignment, sandbox)
        names = [name for name in assignment.questions if name in only or not only]
        proved = prove_tested(
            assignment, [name for name in names if name in assignment.tested], sandbox, explore
        )
        proved |= {name: (checks, Proof(name, checks.points)) for name, checks in unchanged.items()}
        kinds = [kind_of(assignment, name) for name in names if name not in proved]
        built = {kind: kind.build(trials) for kind in kinds}
        proved |= {kind.name: (checks, kind.prove(checks, trials)) for kind, checks in built.items()}
        proofs = [proved[name][1] for name in names]
        problems = [problem for proof in proofs for problem in proof.problems]
        if only or problems:
            return Build(proofs, problems)
        files = release_files(assignment, [proved[name][0] for name in names], packages)
        problems, notes = try_lesson(assignment, sandbox, explore)
        return Build(proofs, [*problems, *_rehearse(assignment, files, sandbox)], files, notes)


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
