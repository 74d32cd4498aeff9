"""Ties a gradebook to the Canvas assignment that was pulled into it, so that two are never mixed."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import read_stored
from fenshu.intake.downloads.canvas_pull import load_pull
from fenshu.intake.downloads.submission import Student

VERSION = 1


class Link(msgspec.Struct):
    version: int
    address: str
    """It is only compared, and no request goes to it, since anyone may have written the folder."""
    excused: list[Student] = []
    """As of the last pull that was graded. They need not have handed anything in."""


def load_link(out_paths: ResultPaths) -> Link | None:
    return read_stored(_path(out_paths), Link, VERSION)


def is_linked(out_paths: ResultPaths) -> bool:
    return _path(out_paths).exists()


def link_to_canvas(out_paths: ResultPaths, paths: Sequence[Path]) -> None:
    pulls = [pull for path in paths if (pull := load_pull(path))]
    if not pulls:
        return
    addresses = {pull.address for pull in pulls}
    if link := load_link(out_paths):
        addresses.add(link.address)
    if len(addresses) > 1:
        raise UserError(
            f"A gradebook holds one Canvas assignment, and {out_paths.out} would hold {' and '.join(sorted(addresses))}. "
            "Give each its own --out."
        )
    link = Link(VERSION, pulls[-1].address, pulls[-1].excused)
    out_paths.write_for_good(_path(out_paths), msgspec.json.encode(link))


def _path(out_paths: ResultPaths) -> Path:
    return out_paths.private / "canvas.json"
