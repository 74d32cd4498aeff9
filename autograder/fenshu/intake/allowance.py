"""How much one upload may hold."""

from fenshu.intake.refusal import Rejected

MOST_MB = 100
MOST_UNPACKED_MB = 200
MOST_FILES = 5000
MOST_FOLDER_DEPTH = 32
MOST_ARCHIVE_DEPTH = 3
# An archive's entries cost time and memory even when they are litter.
MOST_ENTRIES = 20 * MOST_FILES


class Allowance:
    def __init__(self) -> None:
        self._files = self._bytes = self._entries = self._passed = 0

    def take(self, name: str, size: int) -> None:
        self._files += 1
        self._bytes += size
        if self._files > MOST_FILES:
            raise Rejected("too_many_files", limit=MOST_FILES)
        if size > MOST_MB << 20:
            raise Rejected("too_large", limit=MOST_MB)
        if self._bytes > MOST_UNPACKED_MB << 20:
            raise Rejected("unpacks_too_large", limit=MOST_UNPACKED_MB)
        if name.count("/") > MOST_FOLDER_DEPTH:
            raise Rejected("too_deep", limit=MOST_FOLDER_DEPTH)

    def pass_over(self, size: int) -> None:
        """A tar has no index, so every entry is inflated to reach the next, once to list and once to read."""
        self._entries += 1
        self._passed += size
        if self._entries > MOST_ENTRIES:
            raise Rejected("too_many_files", limit=MOST_FILES)
        if self._passed > 3 * MOST_UNPACKED_MB << 20:
            raise Rejected("unpacks_too_large", limit=MOST_UNPACKED_MB)
