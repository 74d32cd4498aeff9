"""Keeps a worker's working folder and file positions, which its forks may disturb while it waits."""

import os
import stat
from contextlib import suppress

_MAX_DESCRIPTORS = 64


class Bookmarks:
    def __init__(self) -> None:
        self._folder = ""
        self._offsets: dict[int, int] = {}

    def share_open_files(self) -> None:
        """After a fork, two processes have one position in each open file."""
        self._offsets = {}
        for descriptor in range(3, _MAX_DESCRIPTORS):
            with suppress(OSError):
                if stat.S_ISREG(os.fstat(descriptor).st_mode):
                    self._offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)

    def note(self) -> None:
        """Records the positions. This must come before a reply, after which the worker may be paused."""
        if self._offsets:
            self.share_open_files()
        with suppress(OSError):
            self._folder = os.getcwd()

    def go_back(self) -> None:
        # The working folder may have been removed and made again.
        with suppress(OSError):
            os.chdir(self._folder)
        for descriptor, offset in self._offsets.items():
            with suppress(OSError):
                os.lseek(descriptor, offset, os.SEEK_SET)
