"""Who is compared: this term's submissions, and those of earlier gradebooks, which are only read."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fenshu.errors import UserError
from fenshu.gradebook.folder_state import load_state
from fenshu.gradebook.grades import counted_upload
from fenshu.gradebook.records import KeptUpload, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import load_ledger
from fenshu.similarity.store import Side
from fenshu_student.values.strings import printable


class Entrant(NamedTuple):
    record: StudentRecord
    upload: KeptUpload
    out_paths: ResultPaths
    term: str = ""

    @property
    def has_code(self) -> bool:
        scores = self.upload.scores
        return bool(self.upload.files and scores and scores.marks and not scores.is_blank)

    @property
    def side(self) -> Side:
        files, scores = self.upload.files, self.upload.scores
        # An earlier term's result is not the one that this bundle would give.
        profile = f"{files}-{scores.result}" if self.term and scores else files
        return Side(self.record.key, self.record.label, self.upload.number, profile, self.term)

    @property
    def people(self) -> set[tuple[str, ...]]:
        """Two entrants with any of these in common are one student, or members of one group."""
        record = self.record
        people: set[tuple[str, ...]] = set()
        for student in record.students:
            if student.email:
                people.add((student.email.casefold(),))
            if student.id and not record.is_id_in_doubt:
                # Moodle numbers the participants anew in each assignment.
                people.add((record.system, student.name if record.system == "moodle" else "", student.id))
        # Canvas gives each member of a group a copy of the same attachment.
        attachments = (upload.attachment for upload in record.uploads if upload.attachment)
        return people | {("attachment", str(attachment.id)) for attachment in attachments}


def earlier_terms(folders: Sequence[Path], out: Path) -> dict[str, list[Entrant]]:
    """Gives each gradebook's entrants, by its name. The first format kept no uploads, so it has none."""
    folders = list({folder.resolve(): folder for folder in folders}.values())
    names = [folder.resolve().name for folder in folders]
    terms = {}
    for folder, name in zip(folders, names):
        if out.resolve().is_relative_to(folder.resolve()):
            raise UserError(
                f"--earlier {folder} would be written to. Give another term's gradebook, or another --out."
            )
        term = printable(name if names.count(name) == 1 else folder.as_posix())
        terms[term] = list(_entrants(ResultPaths(folder), term))
    return terms


def _entrants(out_paths: ResultPaths, term: str) -> Iterator[Entrant]:
    load_state(out_paths)  # This refuses what is no gradebook, or one from a newer version.
    ledger = load_ledger(out_paths)
    for record in ledger.records if ledger else ():
        if upload := counted_upload(record, None):
            yield Entrant(record, upload, out_paths, term)
