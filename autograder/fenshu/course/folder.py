"""Finds a course folder and the assignments in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fenshu.course.author_errors import suggestion
from fenshu.errors import UserError

ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,59}")


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Course":
        for root in (folder, *folder.parents):
            if (root / "assignments").is_dir() and (root / "solutions").is_dir():
                return cls(root)
        raise UserError(
            "This is not a course folder: there are no `assignments` and `solutions` folders here or above. "
            "Change to one, or make one with `fenshu init DIR`."
        )

    def select(self, wanted: Sequence[str]) -> list[str]:
        """Lists the given assignments, or all of them."""
        folders = (path for path in (self.root / "assignments").iterdir() if path.is_dir())
        known = sorted(path.name for path in folders if ID.fullmatch(path.name))
        for name in wanted:
            if name not in known:
                raise UserError(f"There is no assignment `{name}`. {suggestion(name, known)}")
        if not known:
            raise UserError(
                "This course has no assignment yet. Make one with `fenshu new ID` or `fenshu import`."
            )
        return list(dict.fromkeys(wanted)) or known

    def sources(self, name: str) -> tuple[Path, Path]:
        return self.root / "assignments" / name, self.root / "solutions" / name

    def dist(self, name: str) -> Path:
        return self.root / "dist" / name


def files_under(path: Path) -> Iterator[Path]:
    """Yields a file, or a folder's files in a fixed order, without caches and hidden files."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            if is_listed(child.name):
                yield from files_under(child)


def is_listed(name: str) -> bool:
    return not name.startswith(".") and name not in ("__pycache__", "Thumbs.db")
