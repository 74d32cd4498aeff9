"""Finds the submissions under the paths on the command line, and accounts for every other entry."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fenshu.errors import UserError
from fenshu.intake.downloads.blackboard import read_blackboard
from fenshu.intake.downloads.brightspace import read_brightspace
from fenshu.intake.downloads.canvas import Known, read_canvas, read_loose_canvas
from fenshu.intake.downloads.canvas_pull import MANIFEST, read_canvas_pull
from fenshu.intake.downloads.entries import Entry, tar_as_folder, without_clashes, zip_as_folder
from fenshu.intake.downloads.gradescope import read_gradescope
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.moodle import read_moodle
from fenshu.intake.downloads.submission import Ignored, Submission

MAX_WRAPPING_FOLDERS = 3
# A zip allows names so long that matching them against the layouts would take hours.
MAX_NAME_LENGTH = 500
_BY_NAME = (read_moodle, read_blackboard, read_brightspace)
_NOTHING_KNOWN = Known()

IgnoreRule = Callable[[Path], str]
"""This function says why a file or folder is no submission, or gives "" if it may be one."""


def find_submissions(
    paths: Sequence[Path], ignore_rule: IgnoreRule = lambda path: "", known: Known = _NOTHING_KNOWN
) -> tuple[list[Submission], list[Ignored]]:
    """Gives the submissions and what was ignored. A student may have several, and keys are not yet unique."""
    found: dict[object, Submission] = {}
    ignored: list[Ignored] = []
    strays: dict[object, Entry] = {}

    def keep(among: dict[object, Any], item: Submission | Entry, members: object) -> None:
        if among.setdefault((item.place.resolve(), members), item) is not item:
            ignored.append(Ignored(item.place, "given twice, and graded once"))

    try:
        for path in sorted(paths):
            layout = _read(path, ignore_rule, known)
            ignored += layout.ignored
            for submission in layout.submissions:
                keep(found, submission, tuple(part.member for part in submission.parts))
            for entry in layout.strays:
                keep(strays, entry, entry.members)
        loose = _read_loose(list(strays.values()), ignore_rule, with_class(known, found.values()))
    except OSError as error:
        raise UserError(f"Cannot read {error.filename or 'the uploads'}: {error.strerror}.") from error
    return [*found.values(), *loose.submissions], sorted({*ignored, *loose.ignored})


def with_class(known: Known, submissions: Iterable[Submission]) -> Known:
    """Adds the Canvas students and attachments whose ids these submissions make certain."""
    certain = [
        submission
        for submission in submissions
        if submission.system == "canvas" and not submission.is_id_in_doubt
    ]
    return Known(
        known.students | {(submission.students[0].name, submission.students[0].id) for submission in certain},
        (*known.attachments, *(submission.attachment.id for submission in certain if submission.attachment)),
    )


def _read(path: Path, ignore_rule: IgnoreRule, known: Known) -> Layout:
    if path.is_dir():
        folder = Entry(path, "folder")
        if _holds_one_student(folder):
            return Layout([], [], [folder])
        entries, ignored = _without_ignored(folder, ignore_rule)
        if pulled := read_canvas_pull(path, entries):
            return pulled._replace(ignored=ignored)
        _refuse_wrapped_pull(folder)
        return _download(folder, ignore_rule, known) or Layout([], ignored, entries)
    if not path.is_file():
        raise UserError(f"{path} is not a file or a folder.")
    if reason := ignore_rule(path):
        return Layout([], [Ignored(path, reason)], [])
    tar = tar_as_folder(path)
    if tar and _download(tar, ignore_rule, known):
        raise UserError(f"{path} is a class download packed as a tar. Unpack it, and give the folder.")
    archive = None if tar or _holds_one_student(Entry(path, "file")) else zip_as_folder(path)
    if packed := tar or archive:
        _refuse_wrapped_pull(packed)
    download = _download(archive, ignore_rule, known) if archive else None
    return download or Layout([], [], [Entry(path, "file")])


def _refuse_wrapped_pull(folder: Entry) -> None:
    """A pulled folder that is zipped, or alone in another, would otherwise pass for one student's upload."""
    entries = [entry for entry in folder.children() if not entry.is_junk]
    if [entry.kind for entry in entries] == ["folder"]:
        entries = entries[0].children()
    if any(entry.name == MANIFEST for entry in entries):
        raise UserError(
            f"{folder.place} holds a folder like those of `fenshu canvas pull`. If you pulled it, give that folder "
            f"itself, unpacked. If it is a student's, take {MANIFEST} out."
        )


def _holds_one_student(entry: Entry) -> bool:
    """Says whether it is one student's entry, taken out of a download."""
    return bool(read_moodle([entry]) or read_brightspace([entry]))


def _download(folder: Entry, ignore_rule: IgnoreRule, known: Known) -> Layout | None:
    """Gives the class download in this folder, or in the lone folder within it."""
    ignored: list[Ignored] = []
    for _ in range(1 + MAX_WRAPPING_FOLDERS):
        entries, more = _without_ignored(folder, ignore_rule)
        ignored += more
        layouts = (read(entries) for read in (read_gradescope, *_BY_NAME))
        if layout := next(filter(None, layouts), None) or read_canvas(entries, known):
            return layout._replace(ignored=ignored + layout.ignored)
        if [entry.kind for entry in entries] != ["folder"]:
            break
        folder = entries[0]
    return None


def _read_loose(entries: list[Entry], ignore_rule: IgnoreRule, known: Known) -> Layout:
    """Reads the entries outside any download. One may still be named by a system, or be a whole download."""
    found = Layout([], [], [])
    for read in (*_BY_NAME, partial(read_loose_canvas, known=known)):
        if layout := read(entries):
            found.submissions.extend(layout.submissions)
            found.ignored.extend(layout.ignored)
            entries = layout.strays
    for entry in entries:
        archive = zip_as_folder(entry.place) if entry.kind == "file" and not entry.archive else None
        layout = _download(archive, ignore_rule, known) if archive else None
        if layout and len(layout.submissions) > 1:
            found.submissions.extend([*layout.submissions, *map(_on_its_own, layout.strays)])
            found.ignored.extend(layout.ignored)
        else:
            found.submissions.append(_on_its_own(entry))
    return found


def _without_ignored(folder: Entry, ignore_rule: IgnoreRule) -> tuple[list[Entry], list[Ignored]]:
    reasons = [(entry, _why_ignored(entry, ignore_rule)) for entry in folder.children()]
    kept = [entry for entry, reason in reasons if not reason]
    return kept, [Ignored(entry.place, reason) for entry, reason in reasons if reason]


def _why_ignored(entry: Entry, ignore_rule: IgnoreRule) -> str:
    if entry.is_junk:
        return "a hidden or system file"
    if len(entry.name) > MAX_NAME_LENGTH:
        return f"its name is longer than {MAX_NAME_LENGTH} characters"
    if entry.kind == "link":
        return "a link; to grade what it points to, give that as a PATH"
    if entry.kind == "special":
        return "neither a file nor a folder"
    return "" if entry.archive else ignore_rule(entry.place)


def _on_its_own(entry: Entry) -> Submission:
    key = entry.place.stem if entry.kind == "file" else entry.name
    return Submission(key, entry.place, without_clashes(entry.parts()))
