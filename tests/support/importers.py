"""What Canvas and Moodle would do with our files, by the rules in their source code. It uses nothing of fenshu."""

import csv
import io
import zipfile
from datetime import datetime


def _csv(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def canvas_gradebook(path, title):
    """`gradebook_importer.rb`: each student's grade by id. An empty one would clear theirs."""
    header, *rows = _csv(path)
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    students = [row for row in rows if "Points Possible" not in row[0]]
    assert len({row[1] for row in students}) == len(students)
    return {row[1]: float(row[header.index(title)]) for row in students}


def canvas_shares(path, title, maximum=None):
    """`process_gradebook_upload.js`: each grade as a share. An assignment that exists keeps its `maximum`."""
    header, *rows = _csv(path)
    stated = next(float(row[header.index(title)]) for row in rows if "Points Possible" in row[0])
    return {id: grade / (maximum or stated) for id, grade in canvas_gradebook(path, title).items()}


def canvas_comments(path, attachments):
    """`infer_comment_context_from_filename`. `attachments` has the name of each (user id, attachment id)."""
    comments = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            pieces = name.rpartition("/")[2].split("_")
            ids = tuple(piece for piece in pieces if piece.isdigit())[:2]
            if ids in attachments and not pieces[-1].startswith("link"):
                assert ids[0] not in comments
                comments[ids[0]] = attachments[ids], archive.read(name)
    return comments


def moodle_grades(path, words, maximum):
    """`importgradeslib.php`. `words` are the language's participant, and its three needed headings."""
    participant, *headings = words
    header, *rows = _csv(path)
    identifier, grade, _ = map(header.index, headings)
    assert all(len(row) == len(header) for row in rows)
    given = {row[identifier][len(participant) :]: row[grade] for row in rows}
    return {id: float(text) for id, text in given.items() if text and 0 <= float(text) <= maximum}


def moodle_import(path, words, maximum, records, comments_heading, allow_newer=False):
    """`locallib.php`: updates `records`, which has the `grade`, `comment` and `modified` of each participant id.

    An upload of feedback files makes a record too. `allow_newer` is the box on the form.
    """
    participant, identifier, _, modified = words
    grades = moodle_grades(path, words, maximum)
    header, *rows = _csv(path)
    for row in (dict(zip(header, cells)) for cells in rows):
        id = row[identifier][len(participant) :]
        if (
            id in records
            and not allow_newer
            and records[id]["modified"].timestamp() > _strtotime(row[modified]) + 60
        ):
            continue
        if id in grades:
            records.setdefault(id, {})["grade"] = grades[id]
        if comments_heading in row:
            records.setdefault(id, {})["comment"] = row[comments_heading]


def _strtotime(text):
    """PHP reads English and numbers. Anything else is false, which counts as 0."""
    for form in ("%A, %d %B %Y, %I:%M %p", "%Y-%m-%d %H:%M"):
        try:
            return datetime.strptime(text, form).timestamp()
        except ValueError:
            pass
    return 0


def moodle_feedback(path, groups=None):
    """`importziplib.php`: the file that each participant id gets.

    `groups` has the members of each group id, by which current versions read a group assignment's numbers.
    """
    files = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            for pieces in (step.split("_", 4) for step in name.split("/")):
                if pieces[2:4] == ["assignsubmission", "file"] and pieces[1].isdigit():
                    for participant in [pieces[1]] if groups is None else groups.get(pieces[1], ()):
                        assert participant not in files
                        files[participant] = archive.read(name).decode()
    return files
