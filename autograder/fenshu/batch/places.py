"""Where things lie under `--out`, and the one way to write them."""

import os
from dataclasses import dataclass
from pathlib import Path

CLASS_FILES = ("grades.csv", "findings.csv", "canvas.csv", "changes.csv", "ignored.csv", "report.html")
STUDENT_FILES = ("results.json", "feedback.html")


@dataclass(frozen=True)
class Places:
    out: Path

    @property
    def submissions(self) -> Path:
        return self.out / "submissions"

    @property
    def private(self) -> Path:
        return self.out / ".fenshu"

    @property
    def state(self) -> Path:
        return self.private / "state.json"

    @property
    def cache(self) -> Path:
        return self.private / "cache"

    @property
    def unfinished(self) -> Path:
        return self.private / "unfinished"

    def write(self, path: Path, data: bytes) -> None:
        """Whenever the process dies, `path` holds all of the old bytes or all of the new."""
        draft = self.unfinished / str(os.getpid())
        draft.write_bytes(data)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(path)
