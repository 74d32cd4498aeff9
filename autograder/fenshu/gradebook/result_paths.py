"""Where the files are under `--out`, and how they are written."""

import os
import uuid
from dataclasses import dataclass
from pathlib import Path

from fenshu.errors import UserError
from fenshu.in_use import put_in_place

CLASS_FILES = (
    "grades.csv",
    "findings.csv",
    "students.csv",
    "canvas.csv",
    "moodle.csv",
    "feedback.zip",
    "changes.csv",
    "history.csv",
    "ignored.csv",
    "similar.csv",
    "report.html",
)


@dataclass(frozen=True)
class ResultPaths:
    out: Path

    @property
    def submissions(self) -> Path:
        return self.out / "submissions"

    @property
    def marks(self) -> Path:
        return self.out / "marks.csv"

    @property
    def extensions(self) -> Path:
        return self.out / "extensions.csv"

    @property
    def private(self) -> Path:
        return self.out / ".fenshu"

    @property
    def state(self) -> Path:
        return self.private / "state.json"

    @property
    def ledger(self) -> Path:
        return self.private / "ledger.json"

    @property
    def decisions(self) -> Path:
        return self.private / "decisions.json"

    @property
    def history(self) -> Path:
        return self.private / "history.jsonl"

    @property
    def worksheet(self) -> Path:
        return self.private / "worksheet.csv"

    @property
    def uploads(self) -> Path:
        return self.private / "uploads"

    @property
    def results(self) -> Path:
        return self.private / "results"

    @property
    def cache(self) -> Path:
        return self.private / "cache"

    @property
    def unfinished(self) -> Path:
        return self.private / "unfinished"

    def result(self, id: str) -> Path:
        return self.results / f"{id}.json"

    def new_draft(self) -> Path:
        return self.unfinished / uuid.uuid4().hex

    def write(self, path: Path, data: bytes) -> None:
        """Whenever the process dies, `path` holds all of the old bytes or all of the new."""
        draft = self.new_draft()
        draft.write_bytes(data)
        path.parent.mkdir(parents=True, exist_ok=True)
        put_in_place(draft, path)

    def write_for_good(self, path: Path, data: bytes) -> None:
        """Writes what cannot be worked out again, so that it outlasts a power cut. The caller holds its lock."""
        path = path.resolve()
        draft = path.with_name(f".{path.name}.part")
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, path)


def unreadable(path: Path) -> UserError:
    return UserError(
        f"{path} is damaged, or from a newer version of fenshu. Restore it, upgrade, or choose another --out."
    )
