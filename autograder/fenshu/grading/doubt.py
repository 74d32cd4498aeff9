"""On a machine without the release's environment, the failures that may be due to that go to a person."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from fenshu.grading.phrases import say
from fenshu_student.cases.checks import Attempt, Causes
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.observation import Observation, Raised

# Code that runs under one version of Python or of a package fails under another in these ways.
_VERSION_ERRORS = ("SyntaxError", "ImportError", "AttributeError", "TypeError", "ValueError", "OverflowError")


@dataclass(frozen=True)
class Doubt:
    differences: tuple[str, ...]
    importable: Collection[str]

    def covers(self, attempt: Attempt, causes: Causes, finding: Finding) -> bool:
        known = {mistake.id for mistake in getattr(attempt.checks, "mistakes", ())}
        if attempt.is_right or finding.mistake in known:
            return False
        seen = [attempt.observations[case] for case in attempt.wrong]
        names = [attempt.checks.id, *(error.missing for error in seen if isinstance(error, Raised))]
        troubles = [causes[name].trouble for name in names if name in causes]
        return any(map(self._is_doubtful, [*seen, *troubles]))

    def pending(self, finding: Finding, language: str) -> Finding:
        headline = say(language, "other_environment", differences="; ".join(self.differences))
        return replace(finding, outcome="pending", headline=headline, mistake="", notes=())

    def _is_doubtful(self, seen: Observation) -> bool:
        if not isinstance(seen, Raised):
            return False
        if seen.kind == "ModuleNotFoundError":
            return any(f"'{name}'" in seen.message or f"'{name}." in seen.message for name in self.importable)
        return seen.kind in _VERSION_ERRORS
