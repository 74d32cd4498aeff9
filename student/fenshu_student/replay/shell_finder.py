"""Finds a shell in which an answer stands as it did at its own position."""

from contextlib import suppress

from fenshu_student.cases.task import Task
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Lost, Worker

# Cells that hold this many more bytes may leave an answer less memory.
_MEMORY_STEP = 100 << 20


class ShellFinder:
    """Going back means playing the cells again, so the shell stays wherever the answer has the same digest."""

    def __init__(self, playback: Playback, position: int) -> None:
        self._playback, self._position = playback, position
        self._task: Task | None = None
        self._is_alike_at = {position: True}
        self.digest = ""
        """It is empty unless the answer is known to be there, and self-contained."""

    def take_digest(self, task: Task) -> None:
        self._task = task
        self.digest = self._digest_at(self._position)

    def forget_digest(self) -> None:
        self.digest, self._is_alike_at = "", {self._position: True}

    def shell(self) -> Worker:
        here = self._playback.position
        if self.digest and here not in self._is_alike_at:
            self._is_alike_at[here] = self._digest_at(here) == self.digest
        return self._playback.shell_at(here if self._is_alike_at.get(here) else self._position)

    def _digest_at(self, position: int) -> str:
        playback = self._playback
        with suppress(Lost):
            shell = playback.shell_at(position)
            # The notebook's own threads could change anything, and their time would count as the answer's.
            if position not in playback.with_threads and (
                digest := playback.ask(shell, str, "digest", self._task)
            ):
                return f"{digest} {playback.workers.bytes_in_use(shell) // _MEMORY_STEP}"
        return ""
