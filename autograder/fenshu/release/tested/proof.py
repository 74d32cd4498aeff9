"""Builds and proves all of an assignment's Tested questions, in one run of the solution notebook."""

import textwrap
from collections.abc import Mapping, Sequence

from fenshu.course.assignment import Assignment
from fenshu.release.tested.master import Master, Recorded, playing
from fenshu.release.tested.outline import notebook_of
from fenshu.release.tested.proposals import proposals
from fenshu.release.tested.survivors import Rerun, exercises, try_mutants
from fenshu.release.verify.proof import OutOf, Proof
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.attempts import try_hidden_cases, try_public_cases
from fenshu_student.cases.checks import Checks
from fenshu_student.replay.worker_runner import WorkerRunner


def prove_tested(
    assignment: Assignment, names: Sequence[str], sandbox: Sandbox, explore: bool
) -> dict[str, tuple[Checks, Proof]]:
    """With `explore`, it also notes what the tests miss, which never holds up a release."""
    names = [name for name in names if name in assignment.marked_by_tests]
    if not names:
        return {}
    with playing(sandbox, notebook_of(assignment, solved=True)) as playback:
        master = Master(assignment, playback)
        recorded = {name: master.record(name) for name in names}
        proofs = {name: _proof(master, recording, explore) for name, recording in recorded.items()}
        explore = explore and not any(proof.problems for proof in proofs.values())
        if explore:
            _note_survivors(master, recorded, proofs)
    if explore:
        _note_scores_for_nothing(assignment, recorded, proofs, sandbox)
    return {name: (recorded[name].checks, proofs[name]) for name in names}


def _note_survivors(master: Master, recorded: Mapping[str, Recorded], proofs: Mapping[str, Proof]) -> None:
    """Notes the mutants that pass each exercise's tests, and proposes questions that would catch more."""
    for exercise in exercises(master, recorded):
        rerun, proof = Rerun(master, recorded, exercise), proofs[exercise.tests[0]]
        tried, survivors = try_mutants(master, rerun, exercise)
        proof.mutants = OutOf(proof.mutants.good + tried - len(survivors), proof.mutants.of + tried)
        proof.notes += [*survivors, *proposals(master.assignment, rerun)]


def _proof(master: Master, recorded: Recorded, explore: bool) -> Proof:
    checks, question = recorded.checks, master.assignment.tested[recorded.checks.id]
    hidden = sum(test.hidden for test in question.tests)
    proof = Proof(checks.id, checks.points, len(question.tests) - hidden, hidden)
    if recorded.attempt.wrong:
        finding = checks.finding(recorded.attempt, "en", master.playback.causes, final=True)
        proof.problems.append(
            f"{question.place}: the master's own answer fails `{checks.id}`. Correct the test or reference.py. If it "
            "passed under older packages, state their versions under `packages` in assignment.toml.\n"
            + textwrap.indent(finding.text(), "    ")
        )
    elif not recorded.attempt.has_full_marks:
        proof.problems.append(
            f"{question.place}: the master's own answer earns {recorded.attempt.score:g} of {checks.points:g} for "
            f"`{checks.id}`, since the number on a test's last line is its mark, as in nbgrader. "
            "Correct the test or `points`, or end that line with `;` if it is no mark."
        )
    if recorded.is_all_hidden:
        proof.notes.append(
            f"{question.place}: `{checks.id}` is all hidden, as its public part needs a hidden one. Make that stand alone."
        )
    if recorded.weaker and explore:
        lines = ", ".join(str(place.line) for place in recorded.weaker)
        tests = "tests" if len(recorded.weaker) > 1 else "test"
        proof.notes.append(
            f"{question.place}: `{checks.id}` is weaker: the verdict of its {tests} on line "
            f"{lines} is reached beside the student's code, which could forge it."
        )
    return proof


def _note_scores_for_nothing(
    assignment: Assignment, recorded: Mapping[str, Recorded], proofs: Mapping[str, Proof], sandbox: Sandbox
) -> None:
    with playing(sandbox, notebook_of(assignment, solved=False)) as playback:
        for name, recording in recorded.items():
            runner = WorkerRunner(playback, playback.plan.checked_at[name])
            score = try_hidden_cases(try_public_cases(recording.checks, runner), runner).score
            runner.close()
            if score:
                proofs[name].notes.append(
                    f"{assignment.questions[name].place}: an untouched skeleton earns {score:g} for `{name}`. "
                    "Add a test that it fails."
                )
