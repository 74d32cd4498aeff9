"""Finds the file that holds the notebook as the student sees it.

A kernel sees neither unsaved edits nor renames, so only a fresh save shows which file that is.
"""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from fenshu_student.notebook.saved import SavedNotebook, notebook_paths, read_notebooks

MAX_WAIT_SECONDS = 60
_POLL_SECONDS = 0.1
# After a save without outputs, a save with the token still has this long to arrive.
_GRACE_SECONDS = 3


class SaveWatcher:
    """Waits for the open notebook to be saved. Create it first, then show its token under the running cell."""

    def __init__(self, folder: Path, assignment: str, ran: list[str]) -> None:
        self.token = f"fenshu-save-{secrets.token_hex(8)}"
        """A file that has this among its outputs is the open notebook, and was saved after it was shown."""
        self.seconds = MAX_WAIT_SECONDS
        self._folder, self._ran = folder, ran
        self._setup = re.compile(rf"""Grader\(\s*["']{re.escape(assignment)}["']""")
        self._before = self._versions()

    def wait(self) -> SavedNotebook | None:
        deadline = time.monotonic() + self.seconds
        while True:
            changed = (
                path for path, version in self._versions().items() if version != self._before.get(path)
            )
            written = read_notebooks(changed)
            for notebook in written:
                if self.token in str(notebook.outputs):
                    return notebook
            stripped = [notebook for notebook in written if self._may_be_open(notebook)]
            if stripped:
                deadline = min(deadline, time.monotonic() + _GRACE_SECONDS)
            if time.monotonic() >= deadline:
                return stripped[0] if len(stripped) == 1 else None
            time.sleep(_POLL_SECONDS)

    def _may_be_open(self, notebook: SavedNotebook) -> bool:
        """Judges a save that lacks the token, since some editors strip all outputs.

        A file with other outputs, a new file, or one that fits this kernel worse than another, is a copy.
        """
        if notebook.outputs or notebook.path not in self._before:
            return False
        if not any(self._setup.search(source) for source in notebook.code):
            return False
        in_common = notebook.cells_in_common(self._ran)
        others = read_notebooks(notebook_paths(self._folder))
        return all(other.cells_in_common(self._ran) <= in_common for other in others)

    def _versions(self) -> dict[Path, tuple[int, int]]:
        versions = {}
        for path in notebook_paths(self._folder):
            with suppress(OSError):  # The file may just have been renamed.
                status = path.stat()
                versions[path] = status.st_mtime_ns, status.st_size
        return versions


def notebook_being_run(folder: Path, ran: list[str]) -> SavedNotebook | None:
    """Finds the notebook that a tool such as nbconvert is running. `ran` ends with the running cell.

    Its code cells must begin with exactly those. Several files may, if they all hold the same cells.
    """
    code = [source.strip() for source in ran if source.strip()]
    notebooks = read_notebooks(notebook_paths(folder))
    matching = [notebook for notebook in notebooks if code and notebook.code[: len(code)] == code]
    return matching[0] if len({notebook.cells for notebook in matching}) == 1 else None
