"""What `fenshu grade` prints."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table

from fenshu.gradebook.grades import Grade
from fenshu.gradebook.history import Change
from fenshu.gradebook.records import number
from fenshu.report.pages import tone
from fenshu.report.summary import Summary
from fenshu_student.values.strings import printable

MAX_LISTED_STUDENTS = 30
MAX_LINES = 10
MAX_QUESTIONS_IN_A_ROW = 3
_FILE_LABELS = {
    "grades.csv": "Grades",
    "canvas.csv": "Canvas",
    "moodle.csv": "Moodle",
    "feedback.zip": "Feedback",
    "report.html": "Report",
}


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that moves it one step. It shows only on a terminal."""
    console = Console(stderr=True)
    columns = ("Grading", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def print_results(
    summary: Summary,
    ignored: Sequence[tuple[str, str]],
    changes: Sequence[Change] | None,
    reused: int,
    files: Sequence[Path],
) -> None:
    """`changes` is None unless this was a regrade."""
    screen = _Screen()
    screen.line(summary.outline.title, "bold")
    if len(summary.grades) <= MAX_LISTED_STUDENTS:
        screen.table(_grades(summary), "Submission", ">Total", "Marks lost on")
    elif summary.tallies:
        screen.table(_questions(summary), "Question", ">Passed", ">Mean", "Most common mistake")
    screen.line(_counts(summary, reused))
    concerns = [f"{_who(grades)} ({label}): {reason}" for (label, reason), grades in summary.concerns.items()]
    screen.section("Needs a person", concerns, "report.html", "bold yellow")
    screen.section("Ignored", [f"{place}: {reason}" for place, reason in ignored], "ignored.csv")
    screen.section("Changed since the last run", [_change(change) for change in changes or ()], "changes.csv")
    if changes == []:
        screen.line("No mark changed since the last run.")
    screen.line("")
    for path in files:
        if path.name in _FILE_LABELS:
            screen.line(f"{_FILE_LABELS[path.name]}: {path}", "bold" if path.name == "report.html" else "")


def print_notice(text: str) -> None:
    _Screen(stderr=True).line(text, "yellow")


def _who(grades: Sequence[Grade]) -> str:
    return ", ".join(grade.key for grade in grades) if len(grades) <= 3 else f"{len(grades)} submissions"


def _grades(summary: Summary) -> Iterator[tuple[str, ...]]:
    for grade in summary.grades:
        total = (
            grade.status
            if grade.total is None
            else f"{number(grade.total)} / {number(summary.outline.points)}"
        )
        names = grade.record.names
        yield grade.key if names in grade.key else f"{grade.key} ({names})", total, _losses(grade)


def _losses(grade: Grade) -> str:
    lost = [
        f"{question} ({mark.mistake or mark.outcome})"
        for question, mark in grade.marks.items()
        if mark.points and tone(mark) in ("partly", "failed")
    ]
    if len(lost) > MAX_QUESTIONS_IN_A_ROW:
        lost[MAX_QUESTIONS_IN_A_ROW:] = [f"{len(lost) - MAX_QUESTIONS_IN_A_ROW} more"]
    if blank := sum(tone(mark) == "unattempted" for mark in grade.marks.values() if mark.points):
        lost.append(f"{blank} not attempted")
    if grade.late_cost:
        lost.append(f"lateness ({number(grade.late_cost)})")
    return ", ".join(lost)


def _questions(summary: Summary) -> Iterator[tuple[str, ...]]:
    for tally in summary.tallies:
        named = (
            f"{pattern.mistake} ({len(pattern.grades)})"
            for pattern in summary.patterns(tally.question.id)
            if pattern.mistake
        )
        mean = f"{tally.mean:.2f} / {number(tally.question.points)}" if tally.marked else "–"
        yield tally.question.id, tally.pass_rate, mean, next(named, "")


def _counts(summary: Summary, reused: int) -> str:
    labels = {
        "graded": "graded",
        "pending": "pending",
        "rejected": "rejected",
        "grader_fault": "with a grader fault",
    }
    text = ", ".join(
        f"{count} {label}" for status, label in labels.items() if (count := summary.count(status))
    )
    if reused:
        text += f" ({reused} from the cache)"
    if summary.count("graded") > 1:
        text += f". Mean {number(summary.mean)}, median {number(summary.median)}"
        text += f", out of {number(summary.outline.points)}"
    return text + "."


def _change(change: Change) -> str:
    questions = f" ({', '.join(change.questions)})" if change.questions else ""
    return f"{change.submission}: {change.before} -> {change.after}{questions}; {change.cause}"


class _Screen:
    """Prints text as it is: no name can carry markup or an escape sequence."""

    def __init__(self, stderr: bool = False) -> None:
        self._console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)

    def line(self, text: str, style: str = "") -> None:
        self._console.print(self._plain(text), style=style, soft_wrap=True)

    def section(self, heading: str, lines: Sequence[str], the_rest_in: str, style: str = "bold") -> None:
        if not lines:
            return
        self.line("")
        self.line(f"{heading} ({len(lines)})", style)
        for text in lines[:MAX_LINES]:
            self.line(f"  {text}")
        if len(lines) > MAX_LINES:
            self.line(f"  and {len(lines) - MAX_LINES} more, in {the_rest_in}")

    def table(self, rows: Iterator[tuple[str, ...]], *headings: str) -> None:
        """A heading that starts with `>` is that of a column of numbers."""
        columns = [
            Column(text[1:], justify="right", no_wrap=True)
            if text[0] == ">"
            else Column(text, overflow="fold")
            for text in headings
        ]
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in rows:
            table.add_row(*map(self._plain, row))
        self._console.print(table)

    def _plain(self, text: str) -> str:
        encoding = self._console.encoding
        return printable(text).encode(encoding, errors="replace").decode(encoding)
