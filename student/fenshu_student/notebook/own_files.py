"""Finds the student's own modules, data files and helper notebooks that the notebook uses."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fenshu_student.kernel.spelling import folded
from fenshu_student.notebook.handout import Handout, digest
from fenshu_student.source.homes import files_of

# These stay below the grader's limits on an upload.
MAX_BYTES = 80 << 20
MAX_FILES = 1000
_MAX_ENTRIES_SEARCHED = 20_000
_SKIPPED_NAMES = {"fenshu_student", "tests", "site-packages", "venv", "node_modules", "__pycache__"}


class OwnFiles(NamedTuple):
    packed: dict[str, bytes]
    too_large: list[str]


def own_files(handout: Handout, code: str, read: Iterable[str], excluded: set[Path]) -> OwnFiles:
    """Finds the files that the kernel has read or imported, and those that the code or such a file names."""
    folder = handout.folder
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    # On a Mac, the code may spell a name otherwise than the folder does.
    used = {folded(os.path.realpath(path)) for path in (*read, *loaded) if isinstance(path, str)}
    left = {path for path in _files(folder) if path not in excluded}
    # The modules that hold answers go in even while they are blank.
    chosen = [folder / file for file in files_of(handout.lesson.homes) if (folder / file).is_file()]
    left -= {*chosen}
    texts = [code, *(path.read_text("utf-8", "replace") for path in chosen)]
    for text in texts:  # The list grows as it is read.
        words = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^[^#\n]*(?:import|%run).*", text))))
        folded_text = folded(text)
        for path in sorted(left):
            is_module = path.suffix == ".py" and path.stem.replace("__init__", path.parent.name) in words
            # The checks read every notebook in the folder, so a read does not show that one is used.
            was_read = folded(os.path.realpath(path)) in used and path.suffix != ".ipynb"
            if is_module or was_read or folded(path.name) in folded_text:
                left.remove(path)
                if _is_own(path, handout):
                    chosen.append(path)
                    if path.suffix in (".py", ".ipynb"):
                        texts.append(path.read_text("utf-8", "replace"))
    files, room = OwnFiles({}, []), MAX_BYTES
    for path in sorted(chosen, key=lambda path: (path.stat().st_size, path)):
        room -= path.stat().st_size
        name = path.relative_to(folder).as_posix()
        if room >= 0 and len(files.packed) < MAX_FILES:
            files.packed[name] = path.read_bytes()
        else:
            files.too_large.append(name)
    return files


def _is_own(path: Path, handout: Handout) -> bool:
    shipped = handout.shipped.get(path.relative_to(handout.folder).as_posix())
    return shipped is None or shipped != digest(path.read_bytes())


def _files(folder: Path) -> Iterator[Path]:
    """Yields the nearest files first, so that a data set in a folder of its own crowds nothing out."""
    pending, seen = [folder], 0
    for here in pending:  # The list grows as it is read.
        if not os.access(here, os.R_OK):
            continue
        for path in sorted(here.iterdir()):
            if (seen := seen + 1) > _MAX_ENTRIES_SEARCHED:
                return
            if path.name.startswith(".") or path.name in _SKIPPED_NAMES:
                continue
            if path.is_file():
                yield path
            elif path.is_dir():
                pending.append(path)
