"""From the paths on the command line to submissions, with every entry accounted for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from fenshu.errors import UserError
from fenshu.intake.downloads.canvas import read_canvas
from fenshu.intake.downloads.entries import Entry, tar_as_folder, without_clashes, zip_as_folder
from fenshu.intake.downloads.gradescope import read_gradescope
from fenshu.intake.downloads.keys import with_unique_keys
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.moodle import read_moodle
from fenshu.intake.downloads.submission import Ignored, Submission

MOST_WRAPPING_FOLDERS = 3

Excuse = Callable[[Path], str]
"""Why a file or folder in a PATH is no submission; empty if it may be one."""


def find_submissions(
    paths: Sequence[Path], excuse: Excuse = lambda path: ""
) -> tuple[list[Submission], list[Ignored]]:
    found: dict[object, Submission] = {}
    ignored: list[Ignored] = []
    for path in sorted(paths):
        try:
            layout = _read(path, excuse)
        except OSError as error:
            raise UserError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
        ignored += layout.ignored
        for submission in [*layout.submissions, *map(_on_its_own, layout.strays)]:
            members = tuple(part.member for part in submission.parts)
            if found.setdefault((submission.place.resolve(), members), submission) is not submission:
                ignored.append(Ignored(submission.place, "given twice, and graded once"))
    return with_unique_keys(list(found.values())), sorted(set(ignored))


def _read(path: Path, excuse: Excuse) -> Layout:
    if path.is_dir():
        folder = Entry(path, "folder")
        entries, ignored = _sifted(folder, excuse)
        return _download(folder, excuse) or Layout([], ignored, entries)
    if not path.is_file():
        raise UserError(f"{path} is not a file or a folder.")
    if reason := excuse(path):
        return Layout([], [Ignored(path, reason)], [])
    tar = tar_as_folder(path)
    if tar and _download(tar, excuse):
        raise UserError(f"{path} is a class download packed as a tar. Unpack it, and give the folder.")
    archive = None if tar else zip_as_folder(path)
    return (archive and _download(archive, excuse)) or Layout([], [], [Entry(path, "file")])


def _download(folder: Entry, excuse: Excuse) -> Layout | None:
    """The class download in this folder, or in the lone folder within it."""
    ignored: list[Ignored] = []
    for _ in range(1 + MOST_WRAPPING_FOLDERS):
        entries, more = _sifted(folder, excuse)
        ignored += more
        if layout := read_gradescope(entries) or read_moodle(entries) or read_canvas(entries):
            return layout._replace(ignored=ignored + layout.ignored)
        if [entry.kind for entry in entries] != ["folder"]:
            break
        folder = entries[0]
    return None


def _sifted(folder: Entry, excuse: Excuse) -> tuple[list[Entry], list[Ignored]]:
    reasons = [(entry, _why_ignored(entry, excuse)) for entry in folder.children()]
    kept = [entry for entry, reason in reasons if not reason]
    return kept, [Ignored(entry.place, reason) for entry, reason in reasons if reason]


def _why_ignored(entry: Entry, excuse: Excuse) -> str:
    if entry.is_litter:
        return "a hidden or system file"
    if entry.kind == "link":
        return "a link; to grade what it points to, give that as a PATH"
    if entry.kind == "special":
        return "neither a file nor a folder"
    return "" if entry.archive else excuse(entry.place)


def _on_its_own(entry: Entry) -> Submission:
    key = entry.place.stem if entry.kind == "file" else entry.name
    return Submission(key, entry.place, without_clashes(entry.parts()))
