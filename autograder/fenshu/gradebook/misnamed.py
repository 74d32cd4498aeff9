"""Finds files that were meant as `marks.csv` or `extensions.csv`, and bear another name."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from fenshu.errors import UserError
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.tables import plain

_NAME = re.compile(
    r"(?P<stem>[a-z]+)(?P<copy>[-_ ]*(\(\d+\)|\d+|copy ?\d*))?"
    r"( ?\.(csv|tsv|txt))*(?P<workbook>\.(xls[xm]?|ods|numbers))?"
)
_MIN_LIKENESS = 0.85


def check_names(out_paths: ResultPaths) -> list[str]:
    """Raises UserError at a misnamed file. A copy or a workbook beside the real file only gets a notice."""
    notices = []
    for path, real, may_be_spare in _lookalikes(out_paths):
        problem = f"{path} is not read: only {real.name} is."
        if not real.exists():
            raise UserError(f'{problem} Save it as "CSV UTF-8" under exactly that name, or move it away.')
        if not may_be_spare:
            raise UserError(f"{problem} Copy its rows there, and move it away.")
        notices.append(problem)
    return notices


def _lookalikes(out_paths: ResultPaths) -> Iterator[tuple[Path, Path, bool]]:
    files = {path.stem: path for path in (out_paths.marks, out_paths.extensions)}
    for path in sorted(out_paths.out.iterdir()):
        name = _NAME.fullmatch(plain(path.name))
        if name and path.is_file():
            for stem in difflib.get_close_matches(name["stem"], files, 1, _MIN_LIKENESS):
                # Some file systems ignore the case of a name.
                if not (files[stem].exists() and path.samefile(files[stem])):
                    yield path, files[stem], bool(name["copy"] or name["workbook"])
