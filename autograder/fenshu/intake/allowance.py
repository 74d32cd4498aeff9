"""Limits the size of one upload, and the number of its files."""

from fenshu.intake.refusal import Rejected

MAX_MB = 100
MAX_UNPACKED_MB = 200
MAX_FILES = 5000
MAX_FOLDER_DEPTH = 32
MAX_ARCHIVE_DEPTH = 3
# An archive's entries cost time and memory even when they are junk.
MAX_ENTRIES = 20 * MAX_FILES


class Allowance:
    def __init__(self) -> None:
        self._files = self._bytes = self._entries = self._inflated = 0

    def take(self, name: str, size: int) -> None:
        self._files += 1
        self._bytes += size
        if self._files > MAX_FILES:
            raise Rejected("too_many_files", limit=MAX_FILES)
        if size > MAX_MB << 20:
            raise Rejected("too_large", limit=MAX_MB)
        if self._bytes > MAX_UNPACKED_MB << 20:
            raise Rejected("unpacks_too_large", limit=MAX_UNPACKED_MB)
        if name.count("/") > MAX_FOLDER_DEPTH:
            raise Rejected("too_deep", limit=MAX_FOLDER_DEPTH)

    def count_tar_entry(self, size: int) -> None:
        """Counts a tar entry. A tar has no index, so each entry is inflated once to list and once to read."""
        self._entries += 1
        self._inflated += size
        if self._entries > MAX_ENTRIES:
            raise Rejected("too_many_files", limit=MAX_FILES)
        if self._inflated > 3 * MAX_UNPACKED_MB << 20:
            raise Rejected("unpacks_too_large", limit=MAX_UNPACKED_MB)
