"""Adds what was given to the ledger: each upload goes to the student whose it is."""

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
        tuple(each.attachment.id for record in certain for each in record.uploads if each.attachment),
    )


def admit(records: list[StudentRecord], given: Mapping[Submission, str], now: datetime) -> list[Ignored]:
    """`given` has the id of each one's kept files. Returns those of students who were removed."""
    ignored = []
    # A file that is named after a student's key may come in the same run as that student.
    for submissions in ([one for one in given if one.system], [one for one in given if not one.system]):
        for record, theirs in _assigned(records, submissions, given):
            for one in sorted(theirs, key=lambda one: (_saved(one), one.place)):
                if not _add(record, one, given[one], now) and record.is_removed:
                    ignored.append(
                        Ignored(one.place, f"{record.key} was removed; see `fenshu remove --undo`")
                    )
    records.sort(key=lambda record: (record.key.casefold(), record.key))
    return ignored


def _assigned(
    records: list[StudentRecord], submissions: Sequence[Submission], files: Mapping[Submission, str]
) -> list[tuple[StudentRecord, list[Submission]]]:
    """Adds a record for each person who has none."""
    people: dict[object, list[Submission]] = defaultdict(list)
    for one in submissions:
        people[_person(one) or one].append(one)
    by_clue = defaultdict(list)
    for record in records:
        for clue in _clues_of_record(record):
            by_clue[clue].append(record)
    assigned: dict[str, tuple[StudentRecord, list[Submission]]] = {}
    waiting = [(theirs, _clues(theirs[0], files[theirs[0]])) for theirs in people.values()]
    for rank in range(max((len(clues) for _, clues in waiting), default=0)):
        claims = Counter(clues[rank] for _, clues in waiting)
        unmatched = []
        for theirs, clues in waiting:
            free = [record for record in by_clue.get(clues[rank], ()) if record.key not in assigned]
            # A clue that fits two people tells neither.
            if free and claims[clues[rank]] == 1 and (len(free) == 1 or rank == 0):
                assigned[free[0].key] = free[0], theirs
            else:
                unmatched.append((theirs, clues))
        waiting = unmatched
    new = {(theirs[0].place, theirs[0].parts): theirs for theirs, _ in waiting}
    for keyed in with_unique_keys([theirs[0] for theirs in new.values()], (each.key for each in records)):
        theirs = new[keyed.place, keyed.parts]
        records.append(StudentRecord(keyed.key, _name(theirs[0].key)))
        assigned[keyed.key] = records[-1], theirs
    return list(assigned.values())


def _person(one: Submission | StudentRecord) -> Person:
    """Gives a key that is the same in any download of their system, or an empty one if it does not say who they are."""
    ids = sorted((each.email or each.id or each.name).casefold() for each in one.students)
    if not one.system or not any(ids):
        return ()
    # A Moodle group's id may be a student's too, and an id in doubt may be anyone's.
    needs_name = one.system == "moodle" or one.is_id_in_doubt
    return one.system, *ids, *[_name(one.students[0].name)] * needs_name


def _clues(one: Submission, files: str) -> list[Person]:
    """Lists what may identify the student, from the surest to the weakest."""
    name = _name(one.key)
    if person := _person(one):
        own_id, stem = ("id", one.system, one.students[0].id), _name(one.place.stem)
        # A name that was in doubt may now be read with another id, but it is still the same entry.
        return [person, own_id, ("doubted", one.place.name), ("unknown", name), ("unknown", stem)]
    return [("source", _source(one)), ("files", name, files), ("key", name), ("name", name), ()]


def _clues_of_record(record: StudentRecord) -> set[Person]:
    key = _name(record.key)
    clues: set[Person] = {("key", key), ("name", record.name_given)}
    if person := _person(record):
        clues.add(person)
        if record.system == "moodle" and record.students[0].id:
            clues.add(("id", record.system, record.students[0].id))
        if record.is_id_in_doubt:
            clues |= {("doubted", Path(upload.source).name) for upload in record.uploads}
    else:
        clues.add(("unknown", key))
    for upload in record.uploads:
        clues |= {("source", upload.source), ("files", record.name_given, upload.files)}
    return clues


def _add(record: StudentRecord, one: Submission, files: str, now: datetime) -> bool:
    """Says whether the upload is new."""
    if record.is_id_in_doubt and one.students and one.students != record.students:
        record.uploads = [msgspec.structs.replace(each, attachment=None) for each in record.uploads]
    if one.system and (one.students or not record.students):
        record.is_id_in_doubt = one.is_id_in_doubt and not record.canvas_id
        record.system = one.system
        record.students = tuple(Student(*map(printable, student)) for student in one.students)
    source = _source(one)
    attachment = one.attachment and one.attachment._replace(name=printable(one.attachment.name))
    upload = KeptUpload(
        len(record.uploads) + 1, files, source, now, one.time, one.late, attachment, _saved(one)
    )
    for at, old in enumerate(record.uploads):
        if (old.files, old.attachment) == (files, attachment) and one.time in (None, old.time):
            # Canvas stops calling an upload late once the student gets an extension.
            old.late = old.late if one.late is None else one.late
            if not one.system and old.source == source == record.uploads[-1].source:
                record.uploads.append(record.uploads.pop(at))  # The file was changed back.
            return False
    position = next((at for at, old in enumerate(record.uploads) if _is_older(upload, old)), None)
    if position is None and record.uploads and not _is_older(newest := record.uploads[-1], upload):
        if newest.added == now:
            upload.doubt = "Two uploads came together, and neither says which is newer."
        elif upload.saved < newest.saved:
            upload.doubt = "The upload that was given last is from an older file than the one before."
        elif not record.system and newest.files and newest.source != source:
            upload.doubt = "Only its name ties the newest upload to the earlier one. Is it the same student?"
    record.uploads.insert(len(record.uploads) if position is None else position, upload)
    record.is_removed = False
    return True


def _is_older(one: KeptUpload, other: KeptUpload) -> bool:
    """Says whether the system itself says so."""
    if one.attachment and other.attachment:
        return one.attachment.id < other.attachment.id
    if one.time and other.time:
        return one.time.timestamp() < other.time.timestamp()
    return one.late is False and other.late is True


def _saved(one: Submission) -> float:
    return max((part.path.stat().st_mtime for part in one.parts), default=0)


def _name(text: str) -> str:
    return folded(safe_key(text))


def _source(one: Submission) -> str:
    return printable(str(one.place.resolve()))
