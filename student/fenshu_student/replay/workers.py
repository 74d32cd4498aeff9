"""The workers of one submission. One runs at a time, and each has its own view of the files."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from fenshu_student.cases.observation import MAX_WRITTEN_MB, Stopped
from fenshu_student.replay import wire
from fenshu_student.replay.folder import WORK, Folder, Image, TooFull
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.process import Lost, Worker, crashed
from fenshu_student.source.program import Program

# Anything quicker cannot have filled the disk or the memory.
WORTH_INSPECTING_SECONDS = 0.005


class CannotStart(Exception):
    """A fault of ours or of the machine, never of the submission."""


class Workers(ABC):
    CAN_COPY: ClassVar[bool] = False

    def __init__(self, folder: Folder, given: Path, limits: Limits) -> None:
        """`given` holds what ships beside the notebook."""
        self.limits, self.alive = limits, set[Worker]()
        self._folder, self._given = folder, given
        self._holder: Worker | None = None
        self._first_image: Image = {}
        self._home = ""

    def furnish(self, program: Program) -> None:
        """Fills the folder. The student's copy of a shipped file wins, since their notebook ran with it."""
        shipped = (path for path in sorted(self._given.rglob("*")) if path.is_file())
        beside = {Path(program.folder, path.relative_to(self._given)).as_posix(): path for path in shipped}
        missing = {name: path for name, path in beside.items() if name not in program.files}
        self._first_image = self._folder.furnish({**program.files, **missing}, (program.folder,))
        self._home = str(self._folder.root / WORK / program.folder)

    def start(self) -> Worker:
        """Starts a shell that has run nothing, among the submission's files."""
        worker = self._launch()
        worker.image = self._first_image
        try:
            with self.running(worker):
                wire.ask(worker, bool, "enter", self._home)
        except Lost as lost:
            raise CannotStart("a worker stopped before it ran any of the submission") from lost
        return worker

    def copy(self, worker: Worker) -> Worker | None:
        """Makes another worker in the same state, or gives None where the system cannot make one."""
        return None

    def copy_for_cases(self, worker: Worker) -> Worker | None:
        """Makes a copy that is never copied again."""
        return None

    def bytes_in_use(self, worker: Worker) -> int:
        """Gives the size of its address space, where that is what the memory limit counts."""
        return 0

    @contextmanager
    def running(self, worker: Worker) -> Iterator[None]:
        """Lets this worker run among its own files, and ends it if anything goes wrong meanwhile."""
        try:
            self._hand_over(worker)
            self._resume(worker)
            started = time.monotonic()
            yield
            self._pause(worker)
            if time.monotonic() - started > WORTH_INSPECTING_SECONDS:
                self.inspect(worker)
        except BaseException:
            self.end(worker)
            raise

    def inspect(self, worker: Worker) -> None:
        """Raises `Lost` if the worker has gone past a limit other than time."""
        try:
            # What an ended worker left in the folder is no fault of one that is only starting.
            if self._holder in self.alive:
                self._folder.survey()
        except TooFull:
            raise Lost(Stopped("out_of_disk", MAX_WRITTEN_MB)) from None

    def end(self, worker: Worker) -> None:
        if worker in self.alive:
            self.alive.remove(worker)
            self._kill(worker)
            worker.connection.close()

    def end_all(self) -> None:
        for worker in list(self.alive):
            self.end(worker)

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self.end_all()

    def _hand_over(self, worker: Worker) -> None:
        if worker not in self.alive:
            raise crashed()
        if worker is not self._holder:
            present = self._save()
            self._folder.restore(worker.image, present)
            self._holder = worker

    def _save(self) -> Image | None:
        if self._holder is None or self._holder not in self.alive:
            return None
        try:
            self._holder.image = self._folder.save()
        except TooFull:
            self.end(self._holder)
            return None
        return self._holder.image

    @abstractmethod
    def _launch(self) -> Worker: ...

    @abstractmethod
    def _kill(self, worker: Worker) -> None: ...

    def _resume(self, worker: Worker) -> None: ...  # noqa: B027

    def _pause(self, worker: Worker) -> None: ...  # noqa: B027
