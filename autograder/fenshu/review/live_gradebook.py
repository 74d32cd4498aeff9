"""The gradebook as the review page sees it. Other processes may change its files at any time."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.concerns import Concern, concerns_of
from fenshu.gradebook.folder_state import load_state
from fenshu.gradebook.grades import Grade, written_questions
from fenshu.gradebook.line_comments import Anchor, LineComment, lines_of
from fenshu.gradebook.records import Ledger, number, short_digest
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import Staff, staff_lock
from fenshu.gradebook.staff_files import StaffEntry
from fenshu.gradebook.staff_mark import basis_of
from fenshu.gradebook.store import existing_ledger
from fenshu.in_use import InUse
from fenshu.report.feedback_page import ShownAnswer


class Conflict(UserError):
    """The mark or the comment changed after the page showed it."""

    def __init__(self, text: str, version: str) -> None:
        super().__init__(text)
        self.version = version


def alias(key: str) -> str:
    """Stands for a student in addresses, and in place of a hidden name."""
    return short_digest(key)


def hidden_name(key: str) -> str:
    return f"Student {alias(key)[:6]}"


def mark_version(grade: Grade, question: str) -> str:
    mark = grade.staff.get(question)
    return short_digest(mark and (mark.score, mark.comment, mark.ticks))


class GradebookView:
    """The gradebook at one moment."""

    def __init__(self, out_paths: ResultPaths, ledger: Ledger) -> None:
        self.ledger, self.outline = ledger, ledger.outline
        self.staff = Staff(out_paths, ledger)
        self.grades = {alias(grade.key): grade for grade in self.staff.grades()}

    @cached_property
    def concerns(self) -> dict[str, list[Concern]]:
        by_key = defaultdict(list)
        for concern in concerns_of(list(self.grades.values()), self.outline):
            by_key[concern.grade.key].append(concern)
        return dict(by_key)

    @cached_property
    def digest(self) -> str:
        return self.staff.digest

    @cached_property
    def written(self) -> list[str]:
        return written_questions(self.grades.values(), self.outline)

    def queue(self, question: str) -> dict[str, bool]:
        """Says which answers wait for a mark, of those that are not blank or that staff gave a mark.

        The answers are in the order of their aliases, which gives no name away.
        """
        return {
            name: grade.marks[question].score is None or question in grade.outdated
            for name, grade in sorted(self.grades.items())
            if question in grade.scores.marks
            and (grade.scores.marks[question].outcome != "unattempted" or question in grade.staff)
        }

    def answer_version(self, grade: Grade, question: str) -> str:
        """It changes with the answer, its points, its rubric and the tests' score."""
        basis = basis_of(grade.upload, question, self.outline)
        return short_digest((basis.answer or basis.files, basis.points, basis.rubric, basis.automatic))

    def mark(
        self,
        grade: Grade,
        question: str,
        entry: StaffEntry,
        criteria: tuple[int, ...] | None,
        seen: str,
        marker: str,
    ) -> Grade:
        """`criteria` are the positions that were ticked, and `seen` is the version of the mark that the page showed."""
        mark, version = grade.staff.get(question), mark_version(grade, question)
        if seen != version:
            present = f"{number(mark.score) or 'no score'}, “{mark.comment}”" if mark else "no mark"
            by = f", by {mark.marker}" if mark and mark.marker else ""
            raise Conflict(f"This was changed elsewhere, to {present}{by}. Reload to keep that.", version)
        rubric = basis_of(grade.upload, question, self.outline).rubric
        ticks = {} if criteria is None else {id: at in criteria for at, id in enumerate(rubric)}
        self.staff.mark(grade.record, question, entry, ticks, marker)
        return self.staff.grades(grade.record)[0]

    def add_comment(
        self, grade: Grade, answer: ShownAnswer, seen: str, position: int, text: str, marker: str
    ) -> None:
        """`seen` is the version of the code that the page showed."""
        code = answer.question.code
        if seen != answer.code_version:
            raise UserError("The code has changed since this page showed it. Copy your comment, and reload.")
        lines = lines_of(code)
        if position not in range(len(lines)) or not lines[position]:
            raise UserError("Not saved: the answer has no code on that line.")
        comment = LineComment(
            answer.question.id, Anchor.at(answer.upload.files, code, position), text, marker
        )
        self.staff.comment(grade.record, secrets.token_hex(6), comment)

    def change_comment(self, grade: Grade, id: str, seen: str, text: str, marker: str) -> None:
        """`seen` is the text that the page showed. No text removes the comment."""
        comment = grade.line_comments.get(id)
        if comment is None:
            if text:
                raise UserError("This comment was removed elsewhere. Copy yours, and reload.")
        elif comment.text not in (seen, text):
            problem = f"{comment.marker} changed this to “{comment.text}”. Press again to replace that."
            raise Conflict(problem, comment.text)
        elif comment.text != text:
            self.staff.comment(grade.record, id, msgspec.structs.replace(comment, text=text, marker=marker))


class LiveGradebook:
    def __init__(self, out_paths: ResultPaths) -> None:
        self.out_paths = out_paths
        # Each value is kept with a stamp of the files that it was read from.
        self._ledger: tuple[object, Ledger] | None = None
        self._view: tuple[object, GradebookView] | None = None
        self._shown: tuple[object, str] | None = None

    @contextmanager
    def opened(self) -> Iterator[GradebookView]:
        """Holds the staff's lock, so that nobody else changes a mark or the ledger meanwhile."""
        out_paths = self.out_paths
        with staff_lock(out_paths):
            stamp = _stamp(out_paths.ledger)
            if self._ledger is None or self._ledger[0] != stamp:
                self._ledger = stamp, existing_ledger(out_paths)
            # An editor may save twice within one tick of the clock, so the staff's files are compared whole.
            files = (out_paths.marks, out_paths.extensions, out_paths.decisions)
            contents = stamp, [path.read_bytes() if path.exists() else None for path in files]
            if self._view is None or self._view[0] != contents:
                self._view = contents, GradebookView(out_paths, self._ledger[1])
            try:
                yield self._view[1]
            except (OSError, InUse):
                self._view = None  # It may hold a change that was not written.
                raise

    def are_files_behind(self, view: GradebookView) -> bool:
        stamp = _stamp(self.out_paths.state)
        if self._shown is None or self._shown[0] != stamp:
            self._shown = stamp, load_state(self.out_paths).shows
        return self._shown[1] != view.digest


def _stamp(path: Path) -> object:
    status = path.stat() if path.exists() else None
    return status and (status.st_ino, status.st_mtime_ns, status.st_size)
