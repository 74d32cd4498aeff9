"""What a release fixes: one Python, and one version of each package."""

import json
import re
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from fenshu.errors import UserError

FILE = "environment.json"
FORMAT = 1


@dataclass(frozen=True)
class Pins:
    python: str
    """The minor version, such as "3.13"."""
    requirements: tuple[str, ...]
    """Every distribution as name==version. A marker only ever lists values of `sys_platform`."""
    modules: tuple[str, ...]
    """The top-level import names of them all."""

    def dumps(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode() + b"\n"

    def versions(self, platform: str = sys.platform) -> dict[str, str]:
        """Gives the version of each distribution that is installed on that platform."""
        parts = map(split, self.requirements)
        return {name: version for name, version, marker in parts if not marker or f"'{platform}'" in marker}


def split(requirement: str) -> tuple[str, str, str]:
    """Gives the name, the version and the marker."""
    pin, _, marker = requirement.partition(";")
    name, _, version = pin.partition("==")
    return name.strip(), version.strip(), marker.strip()


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def read_pins(path: Path) -> Pins:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            remedy = "Upgrade fenshu" if stored["format"] > FORMAT else "Release the assignment again"
            raise UserError(
                f"{path} has format {stored['format']}, and this fenshu reads {FORMAT}. {remedy}."
            )
        return Pins(stored["python"], tuple(stored["requirements"]), tuple(stored["modules"]))
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError(f"{path} is missing or damaged. Release the assignment again.") from None


BASE_FILE = Path(__file__).with_name("base.json")
BASE = read_pins(BASE_FILE)
BASE_MODULES = BASE.modules
