"""The regions of a cell of nbgrader: its solution, its hidden tests and its mark scheme."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fenshu.importers.draft import Origin, Refused
from fenshu.importers.nbgrader.config import HIDDEN, SCHEME, SOLUTION, NbgraderConfig

_REGIONS = rf"({SOLUTION}|HIDDEN TESTS?|{SCHEME})"
# nbgrader wants capitals. A marker in small letters that has a line to itself is surely meant as one too.
_MARKER = re.compile(rf".*(BEGIN|END) {_REGIONS}.*|(?i:\W*(BEGIN|END)[ _]+{_REGIONS}\W*)")

_OTHER_MARKER = re.compile(r"(?im)^[ \t]*#\W*(?:BEGIN|START)[ _]+([\w ]*(?:HID|SECRET|PRIVATE)[\w ]*?)\W*$")


class Line(NamedTuple):
    text: str
    region: str
    """The region is empty for a line outside any."""
    is_marker: bool = False
    begins: bool = False


def lines_of(origin: Origin, source: str, config: NbgraderConfig) -> Iterator[Line]:
    region = ""
    for text in source.split("\n"):
        if not (marker := _marker_in(text, config)):
            if not region and (other := _OTHER_MARKER.match(text)) and source.count(other[1]) > 1:
                problem = f"`{text.strip()}` looks like a marker, and what it hides would reach the handout."
                raise Refused(
                    origin, f"{problem} Import beside your nbgrader_config.py, or write BEGIN {HIDDEN}."
                )
            yield Line(text, region)
            continue
        side, name = marker
        if region != ("" if side == "BEGIN" else name):
            problem = f"inside BEGIN {region}" if region else f"with no BEGIN {name} above it"
            raise Refused(origin, f"`{text.strip()}` stands {problem}. Balance the markers.")
        yield Line(text, name, True, side == "BEGIN")
        region = name if side == "BEGIN" else ""
    if region:
        raise Refused(origin, f"BEGIN {region} has no END {region}. Balance the markers.")


def handed_out(lines: Sequence[Line], stub: str) -> str:
    shown = []
    for line in lines:
        if line.begins and line.region == SOLUTION:
            indent = line.text[: len(line.text) - len(line.text.lstrip())]
            shown += [indent + text for text in stub.split("\n")]
        elif not line.region:
            shown.append(line.text)
    return "\n".join(shown)


def within(lines: Sequence[Line], *regions: str) -> str:
    return "\n".join(line.text for line in lines if line.region in regions and not line.is_marker)


def _marker_in(text: str, config: NbgraderConfig) -> tuple[str, str] | None:
    # One of the course's own markers may be part of another.
    if own := max((marker for marker in config.markers if marker in text), key=len, default=None):
        return config.markers[own]
    if not (usual := _MARKER.fullmatch(text)):
        return None
    side, name = (group.upper() for group in usual.groups() if group)
    return side, HIDDEN if name.startswith("HIDDEN") else name
