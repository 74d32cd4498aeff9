"""What a class's results add up to. Nothing here depends on the order in which they arrive."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from fenshu.gradebook.concerns import concerns_of
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Outline
from fenshu.grading.bundle import Listed
from fenshu.grading.result import Result
from fenshu.report.feedback_page import answers_of
from fenshu.report.in_english import InEnglish
from fenshu.report.pages import tone
from fenshu_student.cases.finding import Detail, Finding

BINS = 10


@dataclass
class Pattern:
    """Submissions that got one question wrong in the same way."""

    mistake: str
    """Empty where they only behave alike."""
    example: Finding
    example_rank: tuple[bool, int, str]
    """The lowest is the best example: a finding in the staff's language, and then the shortest."""
    grades: list[Grade] = field(default_factory=list)


@dataclass
class Missed:
    """Who missed one criterion, of those who were judged by it."""

    marked: int = 0
    grades: list[Grade] = field(default_factory=list)


class Tally(NamedTuple):
    """How the class did on one question. All but `unmarked` count only the answers that have a score."""

    question: Listed
    mean: float
    lost: float
    passed: int
    partly: int
    failed: int
    unattempted: int
    unmarked: int

    @property
    def marked(self) -> int:
        return self.passed + self.partly + self.failed + self.unattempted

    @property
    def pass_rate(self) -> str:
        """The rate is rounded, but never to 0% or 100%."""
        if not self.marked:
            return "–"
        share = self.passed / self.marked
        return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


class Summary:
    def __init__(self, outline: Outline, grades: Sequence[Grade]) -> None:
        self.outline, self.grades = outline, grades
        self.totals = sorted(grade.total for grade in grades if grade.total is not None)
        self.tracebacks: dict[str, str] = {}
        self._patterns: dict[str, dict[tuple[str, str], Pattern]] = defaultdict(dict)
        self._missed: dict[str, dict[str, Missed]] = defaultdict(lambda: defaultdict(Missed))

    def add(self, grade: Grade, result: Result) -> None:
        """Notes a result's traceback and mistakes, so that the result itself need not be kept."""
        if result.traceback:
            self.tracebacks[grade.key] = result.traceback
        self._add_criteria(grade, result)
        self._add_patterns(grade, result)

    def _add_criteria(self, grade: Grade, result: Result) -> None:
        for answer in answers_of(grade, result, self.outline):
            for criterion, is_met in answer.criteria:
                if is_met is not None:
                    missed = self._missed[answer.question.id][criterion.text]
                    missed.marked += 1
                    if not is_met:
                        missed.grades.append(grade)

    def _add_patterns(self, grade: Grade, result: Result) -> None:
        is_foreign = result.language != self.outline.language
        for question in result.questions:
            finding, mark = question.finding, grade.marks.get(question.id)
            has_lost_marks = mark is not None and tone(mark) in ("partly", "failed")
            if not has_lost_marks or not (finding.mistake or question.behaviour):
                continue
            rank = (is_foreign, len(finding.text()), grade.key)
            kind = (finding.mistake, "" if finding.mistake else question.behaviour)
            patterns = self._patterns[question.id]
            pattern = patterns.setdefault(kind, Pattern(finding.mistake, finding, rank))
            pattern.grades.append(grade)
            if rank <= pattern.example_rank:
                pattern.example = (
                    self._in_english(question.id, finding, result.language) if is_foreign else finding
                )
                pattern.example_rank = rank

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self.totals) if self.totals else None

    @property
    def median(self) -> float | None:
        return statistics.median(self.totals) if self.totals else None

    def count(self, status: str) -> int:
        return sum(grade.status == status for grade in self.grades)

    def histogram(self) -> list[int]:
        """Counts the totals in tenths of the maximum. The last bin includes full marks."""
        points = self.outline.points or 1
        bins = Counter(min(BINS - 1, int(round(BINS * total / points, 6))) for total in self.totals)
        return [bins[index] for index in range(BINS)]

    @cached_property
    def tallies(self) -> list[Tally]:
        """The tallies come in the lesson's order."""
        tallies = []
        for id, question in self.outline.questions.items():
            if marks := [grade.marks[id] for grade in self.grades if id in grade.marks]:
                scores = [mark.score for mark in marks if mark.score is not None]
                tones = Counter(map(tone, marks))
                earned = math.fsum(scores)
                mean, lost = earned / (len(scores) or 1), round(len(scores) * question.points - earned, 2)
                counts = (tones[name] for name in ("passed", "partly", "failed", "unattempted", "unmarked"))
                tallies.append(Tally(question, mean, lost, *counts))
        return tallies

    def patterns(self, question: str) -> list[Pattern]:
        """Lists a question's patterns, the most common first."""
        return sorted(
            self._patterns[question].values(),
            key=lambda pattern: (-len(pattern.grades), pattern.mistake, pattern.example_rank),
        )

    def missed(self, question: str) -> list[tuple[str, Missed]]:
        """Lists the criteria that anyone missed, the most missed first."""
        criteria = (entry for entry in self._missed[question].items() if entry[1].grades)
        return sorted(criteria, key=lambda entry: (-len(entry[1].grades), entry[0]))

    @cached_property
    def concerns(self) -> dict[tuple[str, str], list[Grade]]:
        """Whom a person should look at, by label and reason. The rarest reasons come first."""
        grouped = defaultdict(list)
        for grade, label, reason in concerns_of(self.grades, self.outline):
            grouped[label, reason].append(grade)
        return dict(sorted(grouped.items(), key=lambda entry: len(entry[1])))

    def _in_english(self, question: str, finding: Finding, language: str) -> Finding:
        """Leaves out what cannot be put into English, since the example's link leads to the whole of it."""
        english = InEnglish(language, self.outline.questions[question]).finding(finding)
        details = (detail for detail in english.details if detail.code.isascii())
        return replace(
            english,
            headline=english.headline if english.headline != finding.headline else "",
            details=tuple(
                Detail(detail.label if detail.label.isascii() else "", detail.code) for detail in details
            ),
            notes=tuple(note for note in english.notes if note not in finding.notes),
        )
