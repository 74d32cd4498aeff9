"""Tells the student's own code from the libraries', and describes an exception by it."""

import linecache
import os
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path

from fenshu_student.cases.observation import MAX_FRAMES, MAX_TEXT, CodeLine, Raised
from fenshu_student.values import code

SOLUTION_FILE = "<solution>"


class OwnCode:
    def __init__(self, libraries: Iterable[str] = ()) -> None:
        self.cells: dict[str, tuple[str, int]] = {}
        """For the file name that a shell gave to a cell: its place, and the lines that stand above it there."""
        standard = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
        self._libraries: tuple[str, ...] = ("<frozen", code.FILE, SOLUTION_FILE)
        self.add_libraries([*standard, *libraries, str(Path(__file__).parent.parent)])

    def add_libraries(self, folders: Iterable[str]) -> None:
        self._libraries += tuple(os.path.join(folder, "") for folder in folders if folder)

    def includes(self, filename: str) -> bool:
        if filename in self.cells:
            return True
        # Cython names its files relative to the package, as in numpy/random/mtrand.pyx.
        return not (
            filename.startswith(self._libraries) or filename.endswith(".pyx") or "-packages" in filename
        )

    def describe(self, error: BaseException) -> Raised:
        """Describes an error, with the outermost of the student's own frames, and the innermost ones."""
        steps = [
            (frame.f_code.co_filename, line or 0) for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        frames = [self.frame(*step) for step in dict.fromkeys(steps) if self.includes(step[0])]
        try:
            message = str(error)
        except Exception:
            message = ""
        if isinstance(error, SyntaxError) and error.filename and self.includes(error.filename):
            message = str(error.msg)
            frames.append(self.frame(error.filename, error.lineno or 1, error.text or ""))
        missing = error.name if isinstance(error, NameError) else None
        kept = frames[:1] + frames[1:][1 - MAX_FRAMES :]
        kind, *bases = (base.__name__ for base in type(error).__mro__ if not base.__name__.startswith("_"))
        return Raised(kind, message[:MAX_TEXT], tuple(kept), missing or "", tuple(bases[:-2]))

    def frame(self, filename: str, line: int, text: str = "") -> CodeLine:
        place, above = self.cells.get(filename, (os.path.basename(filename), 0))
        return CodeLine(place, above + line, (linecache.getline(filename, line) or text).strip()[:MAX_TEXT])
