"""Proves a question's tests: right answers get everything, and wrong ones lose points and are named."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import SourceLine, blaming, line_with, place_of
from fenshu.course.lesson import prompt_of
from fenshu.course.settings import read_text
from fenshu.grading.result import QuestionResult
from fenshu.release.authors_code import at_the_end
from fenshu.release.cases.function_checks import Built
from fenshu.release.verify.mutants import Mutant, mutants_of
from fenshu.release.verify.ties import other_ties, other_ties_in_cell
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.attempts import try_hidden_cases, try_public_cases
from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.feedback.parts import parts_of
from fenshu_student.questions.function import FunctionChecks

MAX_FOR_A_CONSTANT = 0.25
MIN_FOR_ONE_SLIP = 0.5
# With fewer possible inputs, any one of them is a large share.
_MIN_TO_SHARE = 10


class OutOf(NamedTuple):
    good: int = 0
    of: int = 0


@dataclass
class Proof:
    """One row of the table that `verify` prints, and what fell short."""

    id: str
    points: float
    public: int = 0
    hidden: int = 0
    facts: int = 0
    alternatives: OutOf = field(default_factory=OutOf)
    mistakes: OutOf = field(default_factory=OutOf)
    mutants: OutOf = field(default_factory=OutOf)
    equivalent: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the author should know, though it holds up nothing."""


def prove_variable(assignment: Assignment, checks: CallChecks, trials: Trials) -> Proof:
    proof = _counted(checks)
    with _judging(assignment, checks):
        _try_variants(assignment, checks, trials, proof)
        proof.problems += _open_ties_of_variable(assignment, checks, trials)
    return proof


def prove_function(assignment: Assignment, built: Built, trials: Trials) -> Proof:
    checks, proof = built.checks, _counted(built.checks)
    result = trials.reference(checks)
    if result.score != checks.points:
        remedy = "See that it keeps to the time limit, and to the rules that the question sets."
        place = place_of(getattr(assignment.reference.module, checks.id))
        proof.problems.append(
            f"{place}: the reference loses points in the sandbox. {remedy}\n{_quoted(result)}"
        )
        return proof
    if len(checks.cases) >= _MIN_TO_SHARE:
        proof.problems += _unfair_shares(assignment, built)
    with _judging(assignment, checks):
        _try_variants(assignment, checks, trials, proof)
        _try_mutants(assignment, checks, trials, proof)
        proof.problems += _open_ties(assignment, checks, trials)
    proof.notes += _suggested_parts(assignment, checks)
    return proof


def _suggested_parts(assignment: Assignment, checks: FunctionChecks) -> Iterator[str]:
    question = assignment.functions[checks.id]
    if checks.parts or checks.is_slow or question.gradient or question.in_place or question.raises:
        return
    keys = dict.fromkeys(part.keys[0] for part in parts_of(checks))
    is_dict = isinstance(checks.cases[0].expected, dict)
    if len(keys) > 1 and (not is_dict or all(isinstance(key, str) for key in keys)):
        weights = {key if is_dict else f"part_{key + 1}": 1 for key in keys}
        yield (
            f"{question.place}: `{checks.id}` returns {len(keys)} things, and one wrong one costs the marks of all. "
            f"To mark each by itself, add parts={weights}."
        )


def _counted(checks: CallChecks) -> Proof:
    public, facts = checks.groups[0].stop, sum(case.fact is not None for case in checks.cases)
    return Proof(checks.id, checks.points, public, len(checks.cases) - public, facts)


def _judging(assignment: Assignment, checks: CallChecks) -> AbstractContextManager[object]:
    """Blames an exception on the judge, which is the only code of the author's that runs outside the sandbox."""
    return blaming(assignment.questions[checks.id].place, "judging", "Correct the judge.")


def _try_variants(assignment: Assignment, checks: CallChecks, trials: Trials, proof: Proof) -> None:
    proof.alternatives = _tally(proof, _alternatives(assignment, checks, trials))
    proof.mistakes = _tally(proof, _mistakes(assignment, checks, trials))


def _open_ties(assignment: Assignment, checks: FunctionChecks, trials: Trials) -> Iterator[str]:
    for other in other_ties(assignment.source_of(checks.id), checks.id, set(assignment.questions)):
        attempt = trials.attempt(checks, other)
        if cases := [case for case in attempt.wrong if case in attempt.returned]:
            call = min(map(checks.call_text, cases), key=len)
            place = SourceLine(assignment.source_of(checks.id).path, other.line)
            yield (
                f"{place}: the result of {call} rests on how `{other.before}` "
                "breaks ties, which the docstring leaves open. Say there how ties are broken, keep them out with "
                "`valid=`, or accept any order with `ordered=False` or a judge."
            )


def _open_ties_of_variable(assignment: Assignment, checks: CallChecks, trials: Trials) -> Iterator[str]:
    program = trials.programs.solution(checks.id)
    *earlier, cell = program.cells
    for other in other_ties_in_cell(cell, prompt_of(assignment.lesson, checks.id)):
        cells = *earlier, cell._replace(source=other.definition)
        with at_the_end(trials.sandbox, replace(program, cells=cells)) as runner:
            attempt = try_hidden_cases(try_public_cases(checks, runner), runner)
            has_run = checks.id not in runner.causes
        if has_run and any(case in attempt.returned for case in attempt.wrong):
            yield (
                f"{SourceLine(assignment.reference.path, other.line)}: `{checks.id}` rests on how `{other.before}` "
                "breaks ties, which the lesson leaves open. Say above the question how ties are broken, "
                "or accept any order with `ordered=False` or a judge."
            )
            return


def _tally(proof: Proof, outcomes: Iterator[str | None]) -> OutOf:
    found = list(outcomes)
    proof.problems += filter(None, found)
    return OutOf(found.count(None), len(found))


def _quoted(result: QuestionResult) -> str:
    return textwrap.indent(result.finding.text(), "    ")


def _alternatives(assignment: Assignment, checks: CallChecks, trials: Trials) -> Iterator[str | None]:
    for name, function in assignment.alternatives.of(checks.id).items():
        result = trials.variant(checks, assignment.alternatives, name)
        remedy = (
            "If it is right, narrow the cases, or loosen the tolerance or the time limit. If not, correct it."
        )
        problem = f"{place_of(function)}: the right answer `{name}` loses points. {remedy}\n{_quoted(result)}"
        yield None if result.score == result.points else problem


def _mistakes(assignment: Assignment, checks: CallChecks, trials: Trials) -> Iterator[str | None]:
    hints = {mistake.id: mistake.hint for mistake in checks.mistakes}
    for name, function in assignment.mistakes.of(checks.id).items():
        result = trials.variant(checks, assignment.mistakes, name)
        start = f"{place_of(function)}: the mistake `{name}`"
        remedy = "If two mistakes behave alike, keep one. Otherwise add a group or an example that tells them apart."
        if missing := _missing_name(checks, name):
            yield f"{start} only raises NameError: {missing}. Define it in mistakes.py, or import it there."
        elif result.score == result.points:
            yield f"{start} gets full marks. Add a group with cases that expose it, or remove it if it is right."
        elif result.finding.mistake != name:
            yield f"{start} is diagnosed as `{result.finding.mistake or 'nothing'}`. {remedy}\n{_quoted(result)}"
        elif hints.get(result.public.mistake, hints[name]) != hints[name]:
            yield f"{start} is taken for `{result.public.mistake}` in the notebook. {remedy}"
        else:
            yield None


def _missing_name(checks: CallChecks, name: str) -> str:
    (mistake,) = (mistake for mistake in checks.mistakes if mistake.id == name)
    missing = [trace.outline for trace in mistake.wrong.values() if trace.outline.startswith("NameError: ")]
    return missing[0].removeprefix("NameError: ") if len(missing) == len(checks.cases) else ""


def _unfair_shares(assignment: Assignment, built: Built) -> Iterator[str]:
    checks = built.checks
    place, public = assignment.questions[checks.id].place, checks.groups[0]
    for group in checks.groups[1:]:
        if 1 - public.weight - group.weight < MIN_FOR_ONE_SLIP - 1e-9:
            yield f"{place}: one slip in the group `{group.id}` costs over half. Add groups, or lower its weight."
        # The best cheat knows the public cases by heart, and otherwise gives a constant that suits this group.
        constant = built.answers[group.start]
        if all(checks.is_right(case, constant) for case in group.cases):
            answers = {
                case: built.answers[case] if case in public.cases else constant
                for case in range(len(checks.cases))
            }
            share = Attempt(checks).extended(answers).share
            if share > MAX_FOR_A_CONSTANT + 1e-9:
                remedy = f"Vary the right answers within the group `{group.id}`, or lower its weight."
                yield f"{place}: a constant answer that knows the public cases gets {share:.0%}. {remedy}"


def _try_mutants(assignment: Assignment, checks: FunctionChecks, trials: Trials, proof: Proof) -> None:
    raises = bool(assignment.functions[checks.id].raises)
    mutants = mutants_of(assignment.source_of(checks.id), checks.id, set(assignment.questions), raises)
    survivors = [mutant for mutant in mutants if trials.attempt(checks, mutant).is_right]
    excused = assignment.equivalents.get(checks.id, {})
    floats = _always_float(checks)
    unexcused = [
        mutant
        for mutant in survivors
        if mutant.after not in excused and mutant.converted not in floats and not mutant.is_idle
    ]
    proof.equivalent = len(survivors) - len(unexcused)
    proof.mutants = OutOf(len(mutants) - len(survivors), len(mutants) - proof.equivalent)
    proof.problems += (_survivor(assignment, checks.id, mutant) for mutant in unexcused)
    # An excused mutant that is caught here may survive on another machine, so only a missing one is stale.
    for line in sorted(excused.keys() - {mutant.after for mutant in mutants}):
        path = assignment.reference.path.with_name("equivalents.toml")
        place = line_with(path, read_text(path), re.escape(line))
        proof.problems.append(f"{place}: `{checks.id}` no longer has the mutant `{line}`. Remove that entry.")


def _always_float(checks: FunctionChecks) -> set[str]:
    """Lists the parameters that are float64 in every case, so that converting them to it changes nothing."""
    others = {
        name
        for case in checks.cases
        for name, value in zip(checks.parameters, case.arguments)
        if getattr(value, "dtype", None) != "float64"
    }
    return set(checks.parameters) - others


def _survivor(assignment: Assignment, question: str, mutant: Mutant) -> str:
    key = mutant.after.replace("\\", "\\\\").replace('"', '\\"')
    table = f'"{question}"' if "." in question else question
    return (
        f"{SourceLine(assignment.source_of(question).path, mutant.line)}: a mutant of `{question}` gets full marks.\n"
        f"    - {mutant.before}\n    + {mutant.after}\n"
        f"  Add cases that expose it. If it is just as right, say why in solutions/{assignment.id}/equivalents.toml:\n"
        f'    [{table}]\n    "{key}" = "the reason"'
    )
