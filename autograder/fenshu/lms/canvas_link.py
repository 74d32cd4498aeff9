"""Ties a gradebook to the Canvas assignment that was pulled into it, so that a push needs no address."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import read_stored
from fenshu.intake.downloads.canvas_pull import load_pull

VERSION = 1


class _Link(msgspec.Struct):
    version: int
    address: str


def linked_address(out_paths: ResultPaths) -> str | None:
    link = read_stored(_path(out_paths), _Link, VERSION)
    return link.address if link else None


def link_to_canvas(out_paths: ResultPaths, paths: Sequence[Path]) -> None:
    """The token will go to this address, so it is taken only from a folder that staff named, never from an upload."""
    addresses = {pull.address for path in paths if (pull := load_pull(path))}
    if not addresses:
        return
    if linked := linked_address(out_paths):
        addresses.add(linked)
    if len(addresses) > 1:
        raise UserError(
            f"A gradebook holds one Canvas assignment, and {out_paths.out} would hold {' and '.join(sorted(addresses))}. "
            "Give each its own --out."
        )
    out_paths.write_for_good(_path(out_paths), msgspec.json.encode(_Link(VERSION, addresses.pop())))


def _path(out_paths: ResultPaths) -> Path:
    return out_paths.private / "canvas.json"
