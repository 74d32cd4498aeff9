"""What the notebook's `grader` is while the notebook is being graded."""

from typing import Any


class QuietGrader:
    """Its checks do nothing, since the real ones follow, and no demonstration is ever ready."""

    passed_all = True

    def __init__(self, assignment: str, language: str = "en") -> None:
        self.assignment, self.language = assignment, language

    def ready(self, *questions: str) -> bool:
        return False

    def check(self, *_: Any, **__: Any) -> "QuietGrader":
        return self

    summary = check_all = export = check
