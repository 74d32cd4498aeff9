"""Keeps the results and the uploads apart."""

import os
from collections.abc import Sequence
from pathlib import Path

from fenshu.errors import UserError
from fenshu.gradebook.result_paths import ResultPaths


def refuse_overlap(paths: Sequence[Path], out: Path) -> None:
    out_paths = ResultPaths(out.resolve())
    for path in paths:
        real = path.resolve()
        if real == out_paths.out or real.is_relative_to(out_paths.submissions):
            raise UserError(
                f"The results would be written among the uploads in {path}. Choose another --out."
            )


def why_no_submission(path: Path, out: Path, bundle_zip: Path) -> str:
    """Gives the reason to pass over a file of ours among the uploads. `out` and `bundle_zip` are resolved."""
    real = path.resolve()
    if real == bundle_zip:
        return "the bundle"
    if _holds_only_results(real, out):
        return "the results of fenshu grade"
    if out.is_relative_to(real):
        raise UserError(f"The results would be written into the upload {path}. Choose another --out.")
    return ""


def _holds_only_results(folder: Path, out: Path) -> bool:
    if folder == out or os.path.exists(ResultPaths(folder).state):
        return True
    return out.is_relative_to(folder) and all(
        _holds_only_results(child, out) for child in folder.iterdir() if not child.name.startswith(".")
    )
