"""The file in an assignment's folder that keeps its versions, for other machines and later years."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from fenshu.environment.pins import Pins, split
from fenshu.errors import UserError

FILE = "fenshu.lock"
FORMAT = 1


@dataclass(frozen=True)
class Lock:
    wanted: tuple[str, ...]
    """What the author had asked for when the versions were chosen."""
    pins: Pins

    def write(self, folder: Path) -> None:
        stored = {"format": FORMAT, "wanted": self.wanted, **asdict(self.pins)}
        draft = folder / f".{FILE}.new"
        draft.write_bytes(json.dumps(stored, indent=1).encode() + b"\n")
        draft.replace(folder / FILE)


def read_lock(folder: Path) -> Lock | None:
    path = folder / FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UserError(
                f"{path} has format {stored['format']}, and this fenshu reads {FORMAT}. Upgrade fenshu."
            )
        wanted, requirements, modules = (_texts(stored[key]) for key in ("wanted", "requirements", "modules"))
        if not isinstance(stored["python"], str) or not _are_exact(requirements):
            raise ValueError
        return Lock(wanted, Pins(stored["python"], requirements, modules))
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UserError(
            f"{path} is damaged. Restore it from version control, or delete it to choose versions again."
        ) from None


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(text, str) for text in value):
        raise TypeError
    return tuple(value)


def _are_exact(requirements: Sequence[str]) -> bool:
    try:
        return all(not Requirement(line).url and split(line)[1] for line in requirements)
    except InvalidRequirement:
        return False
