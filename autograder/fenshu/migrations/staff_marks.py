"""Opens a results folder of format 2, whose ticks were positions in a rubric that it did not record.

A tick is a rubric item that staff awarded. Version 2 of the staff's marks and version 1 of the history need no
migration: they lack only who marked and the comments on lines, which are left empty.
"""

import msgspec

from fenshu.gradebook.grades import DECISIONS_VERSION, StaffChoice, StaffMarks, counted_upload
from fenshu.gradebook.records import TOTAL, Ledger, Scores, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import staff_lock
from fenshu.gradebook.staff_mark import Basis, StaffMark, basis_of
from fenshu.gradebook.store import holds_result, load_ledger, load_result, read_stored, save_ledger


class _Versioned(msgspec.Struct):
    version: int


class _OldMark(msgspec.Struct):
    score: float | None
    comment: str
    files: str
    answer: str
    criteria: tuple[int, ...] | None = None
    is_from_review: bool = False
    replaced: tuple[tuple[float | None, str], ...] = ()


class _OldMarks(msgspec.Struct):
    marks: dict[str, dict[str, _OldMark]] = {}
    choices: dict[str, StaffChoice] = {}
    missing: list[tuple[str, str, _OldMark]] = []


def upgrade_marks(out_paths: ResultPaths) -> None:
    """It can be run again after a kill. The former decisions stay beside the new ones."""
    with staff_lock(out_paths):
        if (ledger := load_ledger(out_paths)) is None:
            return
        for upload in (upload for record in ledger.records for upload in record.uploads):
            if upload.scores and holds_result(out_paths.result(upload.scores.result), upload.scores):
                upload.scores = Scores.of(upload.scores.result, load_result(out_paths, upload.scores))
        save_ledger(out_paths, ledger)
        stored = read_stored(out_paths.decisions, _Versioned, DECISIONS_VERSION)
        if stored and stored.version == 1 and (old := read_stored(out_paths.decisions, _OldMarks)):
            out_paths.write_for_good(out_paths.private / "decisions-1.json", out_paths.decisions.read_bytes())
            out_paths.write_for_good(out_paths.decisions, msgspec.json.encode(_marks(old, ledger)))


def _marks(old: _OldMarks, ledger: Ledger) -> StaffMarks:
    records = {record.key: record for record in ledger.records}

    def upgraded(key: str, question: str, mark: _OldMark) -> StaffMark:
        upload = counted_upload(records.get(key) or StudentRecord(key), old.choices.get(key))
        basis = Basis("", "", mark.score or 0)
        if upload and question in (*ledger.outline.questions, TOTAL):
            basis = basis_of(upload, question, ledger.outline)
        if mark.files != basis.files:
            basis = msgspec.structs.replace(basis, files=mark.files, answer=mark.answer, is_blank=False)
        ticks = {}
        if mark.criteria is not None:
            ticks = {id: at in mark.criteria for at, id in enumerate(basis.rubric)}
            if basis.score_of(ticks) != mark.score:
                # The rubric changed after they were given, so a person must look again.
                ticks, basis = {}, msgspec.structs.replace(basis, rubric={})
        return StaffMark(mark.score, mark.comment, basis, ticks, mark.is_from_review, mark.replaced)

    return StaffMarks(
        marks={
            key: {question: upgraded(key, question, mark) for question, mark in theirs.items()}
            for key, theirs in old.marks.items()
        },
        choices=old.choices,
        missing=[(key, question, upgraded(key, question, mark)) for key, question, mark in old.missing],
    )
