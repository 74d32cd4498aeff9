"""Adds new uploads to the ledger, each to the record of its student."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from fenshu.gradebook.records import KeptUpload, StudentRecord
from fenshu.intake.downloads.canvas import Known
from fenshu.intake.downloads.keys import folded, safe_key, with_unique_keys
from fenshu.intake.downloads.submission import Ignored, Student, Submission
from fenshu_student.values.strings import printable

Person = tuple[str, ...]


def known_to_canvas(records: Iterable[StudentRecord]) -> Known:
    certain = [record for record in records if record.canvas_id]
    return Known(
        frozenset((record.students[0].name, record.canvas_id) for record in certain),
        tuple(upload.attachment.id for record in certain for upload in record.uploads if upload.attachment),
    )


def admit(records: list[StudentRecord], given: Mapping[Submission, str], now: datetime) -> list[Ignored]:
    """`given` has the id of each submission's kept files. Returns the uploads of removed students."""
    ignored = []
    # A file that is named after a student's key may come in the same run as that student.
    from_systems = [submission for submission in given if submission.system]
    loose = [submission for submission in given if not submission.system]
    for submissions in (from_systems, loose):
        for record, uploads in _assigned(records, submissions, given):
            for submission in sorted(uploads, key=lambda submission: (_saved(submission), submission.place)):
                if not _add(record, submission, given[submission], now) and record.is_removed:
                    ignored.append(
                        Ignored(submission.place, f"{record.key} was removed; see `fenshu remove --undo`")
                    )
    records.sort(key=lambda record: (record.key.casefold(), record.key))
    return ignored


def _assigned(
    records: list[StudentRecord], submissions: Sequence[Submission], files: Mapping[Submission, str]
) -> list[tuple[StudentRecord, list[Submission]]]:
    """Pairs each person's submissions with their record, and adds a record for a person who has none."""
    people: dict[object, list[Submission]] = defaultdict(list)
    for submission in submissions:
        people[_named_person(submission) or submission].append(submission)
    by_clue = defaultdict(list)
    for record in records:
        for clue in _clues_of_record(record):
            by_clue[clue].append(record)
    assigned: dict[str, tuple[StudentRecord, list[Submission]]] = {}
    waiting = [(uploads, _clues(uploads[0], files[uploads[0]])) for uploads in people.values()]
    for rank in range(max((len(clues) for _, clues in waiting), default=0)):
        claims = Counter(clues[rank] for _, clues in waiting)
        unmatched = []
        for uploads, clues in waiting:
            free = [record for record in by_clue.get(clues[rank], ()) if record.key not in assigned]
            # A clue that fits two people identifies neither.
            if free and claims[clues[rank]] == 1 and (len(free) == 1 or rank == 0):
                assigned[free[0].key] = free[0], uploads
            else:
                unmatched.append((uploads, clues))
        waiting = unmatched
    new = {(uploads[0].place, uploads[0].parts): uploads for uploads, _ in waiting}
    for keyed in with_unique_keys(
        [uploads[0] for uploads in new.values()], (record.key for record in records)
    ):
        uploads = new[keyed.place, keyed.parts]
        records.append(StudentRecord(keyed.key, _name(uploads[0].key)))
        assigned[keyed.key] = records[-1], uploads
    return list(assigned.values())


def _person(submission: Submission | StudentRecord) -> Person:
    """Gives a key that is the same in any download of their system, or an empty one if it does not name them."""
    # Canvas knows a group by one of its members.
    students = submission.students[:1] if submission.system == "canvas" else submission.students
    ids = sorted((student.email or student.id or student.name).casefold() for student in students)
    if not submission.system or not any(ids):
        return ()
    # A Moodle group's id may be a student's too, and an id in doubt may be anyone's.
    if submission.system == "moodle" or submission.is_id_in_doubt:
        return submission.system, *ids, _name(submission.students[0].name)
    return submission.system, *ids


def _named_person(submission: Submission | StudentRecord) -> Person:
    """Adds the names, since an id that comes under several at once was misread or mistyped."""
    person = _person(submission)
    # Blackboard's id is a user name, and an attempt without a receipt has no other.
    if not person or submission.system == "blackboard":
        return person
    return (
        "named",
        *person,
        *sorted(_name(student.name) for student in submission.students if not student.email),
    )


def _clues(submission: Submission, files: str) -> list[Person]:
    """Lists what may identify the student, from the surest to the weakest.

    The lists of all submissions are compared position by position, so empty clues pad the shorter kind.
    """
    name = _name(submission.key)
    if person := _person(submission):
        own_id, stem = ("id", submission.system, submission.students[0].id), _name(submission.place.stem)
        # A name that was in doubt may now be read with another id, but it is still the same entry.
        doubted = "doubted", submission.place.name
        return [_named_person(submission), person, own_id, doubted, ("unknown", name), ("unknown", stem)]
    return [("source", _source(submission)), ("files", name, files), ("key", name), ("name", name), (), ()]


def _clues_of_record(record: StudentRecord) -> set[Person]:
    key = _name(record.key)
    clues: set[Person] = {("key", key), ("name", record.name_given)}
    if person := _person(record):
        clues |= {person, _named_person(record)}
        if record.system == "moodle" and record.students[0].id:
            clues.add(("id", record.system, record.students[0].id))
        if record.is_id_in_doubt:
            clues |= {("doubted", Path(upload.source).name) for upload in record.uploads}
    else:
        clues.add(("unknown", key))
    for upload in record.uploads:
        clues |= {("source", upload.source), ("files", record.name_given, upload.files)}
    return clues


def _add(record: StudentRecord, submission: Submission, files: str, now: datetime) -> bool:
    """Adds the upload to the record, and says whether it is new."""
    is_renamed = _person(submission) == _person(record) and _named_person(submission) != _named_person(record)
    earlier_names = record.names
    _update_students(record, submission)
    attachment = submission.attachment and submission.attachment._replace(
        name=printable(submission.attachment.name)
    )
    upload = KeptUpload(
        len(record.uploads) + 1,
        files,
        _source(submission),
        now,
        submission.time,
        submission.late,
        attachment,
        _saved(submission),
    )
    if _merge_if_kept(record, upload, submission):
        return False
    position = next((at for at, old in enumerate(record.uploads) if _is_older(upload, old)), None)
    if position is None and record.uploads:
        upload.doubt = _why_not_newest(upload, record)
    if is_renamed and not submission.is_pulled:
        upload.doubt = f"This id came under another name before, {earlier_names}. Is it the same student?"
    record.uploads.insert(len(record.uploads) if position is None else position, upload)
    record.is_removed = False
    return True


def _update_students(record: StudentRecord, submission: Submission) -> None:
    """A pull decides who the students are. Another download may name only one of a group, so it drops nobody."""
    if record.is_id_in_doubt and submission.students and submission.students != record.students:
        record.uploads = [msgspec.structs.replace(kept, attachment=None) for kept in record.uploads]
    if submission.is_pulled:
        record.due = submission.due
    if submission.system and (submission.is_pulled or len(submission.students) >= len(record.students)):
        record.is_id_in_doubt = submission.is_id_in_doubt and not record.canvas_id
        record.system = submission.system
        record.students = tuple(Student(*map(printable, student)) for student in submission.students)


def _merge_if_kept(record: StudentRecord, upload: KeptUpload, submission: Submission) -> bool:
    """Says whether the record has this upload already. If so, its copy takes what the download adds."""
    for at, old in enumerate(record.uploads):
        if (old.files, old.attachment) != (upload.files, upload.attachment):
            continue
        if submission.is_pulled and old.time is None:
            old.time = upload.time  # It first came in Canvas's zip, which has no times.
        if upload.time in (None, old.time):
            if upload.late is not None:
                old.late = upload.late  # Canvas stops calling it late once the student gets an extension.
            if not submission.system and old.source == upload.source == record.uploads[-1].source:
                record.uploads.append(record.uploads.pop(at))  # The file was changed back.
            return True
    return False


def _why_not_newest(upload: KeptUpload, record: StudentRecord) -> str:
    """Gives any reason to doubt that the upload follows the last one in the record."""
    last = record.uploads[-1]
    if _is_older(last, upload):
        return ""
    if last.added == upload.added:
        return "Two uploads came together, and neither says which is newer."
    if upload.saved < last.saved:
        return "The upload that was given last is from an older file than the one before."
    if not record.system and last.files and last.source != upload.source:
        return "Only its name ties the newest upload to the earlier one. Is it the same student?"
    return ""


def _is_older(upload: KeptUpload, other: KeptUpload) -> bool:
    """Goes only by what the download says, and never by a file's own time."""
    if upload.time and other.time:
        return upload.time.timestamp() < other.time.timestamp()
    if upload.attachment and other.attachment:
        return upload.attachment.id < other.attachment.id
    return upload.late is False and other.late is True


def _saved(submission: Submission) -> float:
    return max((part.path.stat().st_mtime for part in submission.parts), default=0)


def _name(text: str) -> str:
    return folded(safe_key(text))


def _source(submission: Submission) -> str:
    return printable(str(submission.place.resolve()))
