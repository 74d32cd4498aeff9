"""Makes the usual slips in the reference: to choose public cases that expose them, and to name them later."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fenshu_student.cases.calls import MAX_NUMBERS_IF_SMALL, KnownMistake
from fenshu_student.cases.case import PUBLIC, Case, CaseGroup
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation
from fenshu_student.cases.runner import Runner
from fenshu_student.cases.traces import likeness
from fenshu_student.feedback.parts import part_attempts, signature_of
from fenshu_student.feedback.slips import KINDS, as_if_in_every_language
from fenshu_student.feedback.surveys import Candidate, Spoilt, Surveyor
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.source.wider_edits import ONLY_DERIVED
from fenshu_student.values.walk import count_numbers

_FEW = 4
_MAX_EDITS, _MAX_SURVIVORS, _MAX_POOL, _MAX_ADDED = 150, 30, 40, 6
# A reference whose edits take this long gets no derived slips. A usual one needs a fiftieth of the time.
_TIMES_THE_LIMIT = 3
# These kinds say too little to be named, since the student's code may look nothing like the reference.
_TOO_VAGUE = (
    "other_variable", "other_operator", "other_function", "indentation", "overwritten", "swapped",
    "comparison", "and_or", "needless_condition", "unused_argument", "parameter_order", "extra_part",
)  # fmt: skip
_OF_TORCH = (
    "wrong_axis",
    "lost_keepdims",
    "sum_or_mean",
    "lost_zero_grad",
    "lost_update",
    "softmax_before_loss",
)
_MAX_AS_MISTAKES, _MAX_WIDER = 20, 40


class DerivedSlips:
    def __init__(self, empty: FunctionChecks, runner: Runner, questions: Sequence[str]) -> None:
        self._empty = empty
        self._surveyor = Surveyor(
            empty.task._replace(spared=tuple(questions)), runner, _TIMES_THE_LIMIT * empty.seconds
        )

    def exposing(self, public: list[Case], pool: list[Case]) -> list[Case]:
        """Chooses cases of the pool that expose the edits which the public ones let through."""
        added: list[Case] = []
        with suppress(Spoilt):
            survivors = self._survivors(_small(public))
            pool = [case for case in pool if not any(case is other for other in public)][:_MAX_POOL]
            attempts = self._attempts(pool, survivors[:_MAX_SURVIVORS])
            caught = [set(attempt.wrong) for _, attempt in attempts if attempt.wrong]
            while caught and len(added) < _MAX_ADDED:
                best = max(range(len(pool)), key=lambda case: sum(case in exposers for exposers in caught))
                added.append(pool[best])
                caught = [exposers for exposers in caught if best not in exposers]
        return added

    def _survivors(self, cases: list[Case]) -> list[Candidate]:
        """A few cases expose most edits, so only the others go on to the rest."""
        first, rest = cases[:_FEW], cases[_FEW:]
        survivors = [edit for edit, attempt in self._attempts(first) if not attempt.wrong]
        if not rest:
            return survivors
        return [edit for edit, attempt in self._attempts(rest, survivors) if not attempt.wrong]

    def names(self, public: list[Case]) -> dict[str, str]:
        """Gives the kind of each slip, by how it behaves on the public cases. Two that behave alike get no name."""
        names: dict[str, str] = {}
        # The wider edits come second, so that they take no name away, even if they use up the time.
        for is_wider in (False, True):
            kinds: dict[str, set[str]] = {}
            with suppress(Spoilt):
                for edit, attempt in self._attempts(_small(public), only_named=True, is_wider=is_wider):
                    assert isinstance(attempt.checks, FunctionChecks)
                    of_parts = (signature_of(part, own) for part, own in part_attempts(attempt) if own.wrong)
                    for signature in (attempt.checks.signature(attempt), *of_parts):
                        kinds.setdefault(signature, set()).add(edit.kind)
            names = {key: min(found) for key, found in kinds.items() if key and len(found) == 1} | names
        return names

    def as_mistakes(self, checks: FunctionChecks, written: Sequence[KnownMistake]) -> list[KnownMistake]:
        """Gives torch's usual slips with their results, since float32 has too few digits for a `signature`.

        One that behaves like an earlier one, or like a mistake that the author has `written`, is left out.
        """
        known, cases = list(written), list(checks.cases)
        names = {mistake.id for mistake in written}
        with suppress(Spoilt):
            (survey,) = self._surveyor.surveys(cases[:1])
            edits = [
                edit
                for edit in survey.edits
                if edit.kind in _OF_TORCH and edit.kind not in names and not edit.is_wider
            ]
            for edit, attempt in self._attempts(cases, edits[:_MAX_AS_MISTAKES]):
                wrong = {case: checks.trace(case, attempt.observations[case]) for case in attempt.wrong}
                slip = KnownMistake(edit.kind, as_if_in_every_language(edit.kind), wrong)
                if wrong and not any(self._are_alike(slip, other) for other in known):
                    known.append(slip)
        return known[len(written) :]

    def _are_alike(self, one: KnownMistake, other: KnownMistake) -> bool:
        return one.wrong.keys() == other.wrong.keys() and all(
            likeness(trace, other.wrong[case], self._empty.tolerance).startswith("same")
            for case, trace in one.wrong.items()
        )

    def _attempts(
        self,
        cases: list[Case],
        edits: list[Candidate] | None = None,
        only_named: bool = False,
        is_wider: bool = False,
    ) -> list[tuple[Candidate, Attempt]]:
        if not cases:
            return []
        surveys = self._surveyor.surveys(cases)
        if edits is None:
            named = (
                edit
                for edit in surveys[0].edits
                if edit.is_wider == is_wider and (not only_named or _is_named(edit))
            )
            if is_wider:
                edits = sorted(named, key=lambda edit: (edit.rank != ONLY_DERIVED, -edit.places))[:_MAX_WIDER]
            else:
                edits = sorted(named, key=lambda edit: edit.rank)[:_MAX_EDITS]
        checks = replace(self._empty, cases=tuple(cases), groups=(CaseGroup(PUBLIC, "", 1, 0, len(cases)),))
        results: list[list[Observation]] = self._surveyor.results(edits, list(zip(cases, surveys)))
        return [(edit, Attempt(checks).extended(dict(enumerate(seen)))) for edit, seen in zip(edits, results)]


def _is_named(edit: Candidate) -> bool:
    # A condition that is made false lets a loop go on, which is the opposite of its kind.
    is_reversed = edit.kind == "stops_early" and not edit.is_wider
    return edit.kind in KINDS and edit.kind not in _TOO_VAGUE and not is_reversed


def _small(cases: list[Case]) -> list[Case]:
    return [case for case in cases if count_numbers(case.arguments) <= MAX_NUMBERS_IF_SMALL]
