"""A function with a random result. It is judged by its distribution."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fenshu_student.cases.checks import Judges
from fenshu_student.cases.distribution import FEATURES, SIZE, Departure, SameDistribution, fixed_size
from fenshu_student.cases.matchers import Matcher
from fenshu_student.cases.observation import Observation, Returned
from fenshu_student.cases.task import Task
from fenshu_student.cases.traces import Trace
from fenshu_student.feedback.phrases import say
from fenshu_student.language import Phrasebook
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.values.show import value_text
from fenshu_student.values.walk import every_part, flattened

_say = Phrasebook(
    other_size_of_draw="The number of values in a draw should be {want}, but one of yours has {got}."
)


@dataclass(frozen=True, kw_only=True)
class RandomChecks(FunctionChecks):
    KIND = "random"
    is_slow = True

    matcher: SameDistribution

    @cached_property
    def expected_sizes(self) -> list[int]:
        return [self.matcher.draws * len(FEATURES) + 2000] * len(self.cases)

    @cached_property
    def task(self) -> Task:
        return super().task._replace(draws=self.matcher.draws)

    def details(self, case: int, value: Any) -> list[tuple[str, str]]:
        return [("draws", "\n".join(map(value_text, _shown(value))))]

    def objection_text(self, case: int, value: Any, language: str) -> str:
        found = self.matcher.objection(self.cases[case], value)
        if not isinstance(found, Departure):
            return say(language, found)
        shown, name = _shown(value), FEATURES[found.feature]
        if name == "kind" and shown and all(draw is None for draw in shown):
            return say(language, "no_return")
        if name == "size" and (size := fixed_size(self.cases[case].expected)) is not None:
            other = next(count for count in value["features"][:, SIZE] if count != size)
            return _say(language, "other_size_of_draw", want=size, got=f"{other:g}")
        if name in ("kind", "parts") or any(isinstance(part, str) for part in every_part(shown)):
            return say(language, "other_kind_of_draw")
        if name == "pairing":
            return say(language, "other_pairing")
        is_one_number = all(flattened(draw)[0] == [()] for draw in shown)
        feature = say(language, "feature_value" if is_one_number else f"feature_{name}", at=found.feature)
        # The rarer side is the one that shows the difference.
        is_above = found.want > 0.5
        got, want = (f"{1 - share if is_above else share:.1%}" for share in found[2:])
        side, edge = say(language, "above" if is_above else "at_most"), value_text(round(found.edge, 4), 4)
        if found.want == 0 and found.edge < self.cases[case].expected["edges"][found.feature, 1]:
            side = say(language, "below")
        return say(
            language,
            "other_distribution",
            draws=self.matcher.draws,
            feature=feature,
            side=side,
            edge=edge,
            got=got,
            want=want,
        )

    def trace(self, case: int, observation: Observation) -> Trace:
        """Two ways of making one mistake give other draws, but depart from the right ones alike."""
        if not isinstance(observation, Returned):
            return super().trace(case, observation)
        found = self.matcher.objection(self.cases[case], observation.value)
        return Trace(
            f"{found.feature} {found.got > found.want}" if isinstance(found, Departure) else str(found), []
        )

    def record(self) -> dict[str, Any]:
        return super().record() | {"draws": self.matcher.draws}

    @classmethod
    def matcher_of(cls, record: Mapping[str, Any], judges: Judges) -> Matcher:
        return SameDistribution(record["draws"])


def _shown(value: Any) -> list[Any]:
    shown = value.get("shown") if type(value) is dict else None
    return shown[:3] if type(shown) is list else []
