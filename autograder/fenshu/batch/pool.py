"""Shares the uploads among job processes, and replaces a job that dies."""

import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

import msgspec

import fenshu
import fenshu_student
from fenshu.batch.messages import JobSetup, Order, Reply, pickled
from fenshu.errors import UserError
from fenshu.grading.result import Result
from fenshu_student.replay.interpreter import APART, command, end, own_variables

# The sandbox limits the students' code. This ends a job that hangs in ours.
MAX_SECONDS = 30 * 60


class Graded(NamedTuple):
    upload: str
    result: Result
    is_from_cache: bool


class JobDied(UserError):
    pass


class Job:
    def __init__(self, setup: JobSetup) -> None:
        self._process = subprocess.Popen(
            command(setup.python, [fenshu, fenshu_student], "fenshu.batch.job"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=own_variables(setup.python),
            **APART,
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._replies = self._process.stdin, self._process.stdout
        self.send(setup)

    def send(self, message: JobSetup | Order | None) -> None:
        with suppress(OSError):  # The pipe is broken, and `receive` will say how it died.
            self._orders.write(pickled(message))
            self._orders.flush()

    def receive(self) -> Reply:
        watchdog = threading.Timer(MAX_SECONDS, self.kill)
        watchdog.daemon = True
        watchdog.start()
        line = self._replies.readline()
        overdue = watchdog.finished.is_set()
        watchdog.cancel()
        if not line.endswith(b"\n"):
            code = self._process.wait()
            how = f"by signal {-code}" if code < 0 else f"with exit code {code}"
            raise JobDied(f"A job process {'hung, and was ended' if overdue else 'ended'} {how}.")
        reply = msgspec.json.decode(line, type=Reply)
        if reply.refusal:
            raise UserError(reply.refusal)
        return reply

    def finish(self) -> None:
        self.send(None)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=10)

    def kill(self) -> None:
        if sys.platform == "linux":
            self._process.kill()  # Its fork server sees that, and ends the workers.
        else:
            end(self._process)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._orders.close()


class Pool:
    """Each job has a thread here that feeds it. Leaving the `with` block ends every job."""

    def __init__(self, setup: JobSetup, size: int) -> None:
        self._setup = setup
        self._size = size
        self._jobs: list[Job] = []
        self._threads = ThreadPoolExecutor(size)
        self._changing_jobs = threading.Lock()
        self._closed = False

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if error is None:
                self._threads.shutdown()
        finally:
            self._end_jobs()

    def _end_jobs(self) -> None:
        with self._changing_jobs:
            self._closed = True
            for job in self._jobs:
                job.kill()
        self._threads.shutdown()
        for job in self._jobs:
            job.close()

    def start(self) -> None:
        """Returns once every job's sandbox has passed its self-test."""
        for _ in range(self._size):
            self._jobs.append(Job(self._setup))
        for job in self._jobs:
            job.receive()

    def grade(self, uploads: Sequence[str]) -> Iterator[Graded]:
        """Yields the results in the order in which they finish."""
        waiting: SimpleQueue[str | None] = SimpleQueue()
        finished: SimpleQueue[Graded | Exception] = SimpleQueue()
        for upload in [*uploads, *[None] * self._size]:
            waiting.put(upload)
        for slot in range(self._size):
            self._threads.submit(self._feed, slot, iter(waiting.get, None), finished)
        for _ in uploads:
            graded = finished.get()
            if isinstance(graded, Exception):
                raise graded
            yield graded

    def _feed(self, slot: int, uploads: Iterator[str], finished: SimpleQueue[Graded | Exception]) -> None:
        try:
            for upload in uploads:
                finished.put(self._grade(slot, Order(upload)))
            self._jobs[slot].finish()
        except Exception as error:
            finished.put(error)

    def _grade(self, slot: int, order: Order) -> Graded:
        self._jobs[slot].send(order)
        try:
            reply = self._jobs[slot].receive()
        except JobDied as death:
            if order.fault:
                raise
            self._replace(slot)
            return self._grade(slot, order._replace(fault=str(death)))
        assert reply.result
        if reply.result.status == "grader_fault" and not order.fault:
            self._replace(slot)  # Its sandbox may be broken, which must not cost the next submission.
        return Graded(order.upload, reply.result, reply.reused)

    def _replace(self, slot: int) -> None:
        with self._changing_jobs:
            if self._closed:
                raise JobDied("The batch was stopped.")
            self._jobs[slot].close()
            self._jobs[slot] = Job(self._setup)
        self._jobs[slot].receive()
