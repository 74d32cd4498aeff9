"""Builds and proves questions on several cores. It only saves time: what it leaves out is done as usual."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import TextIO

from fenshu.course.assignment import Assignment
from fenshu.release import outside_files
from fenshu.release.kinds.lookup import kind_of
from fenshu.release.verify.proof import Proof
from fenshu.release.verify.trials import Trials
from fenshu.sandbox.host.capacity import default_jobs
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.checks import Checks
from fenshu_student.questions.storage import dump_checks, judges_in, load_checks

# Each process starts a sandbox, which takes about as long as two small functions.
_MIN_FUNCTIONS_EACH = 4
_MAX_PROCESSES = 8


def proved_in_parallel(
    assignment: Assignment, names: Sequence[str], sandbox: Sandbox, meanwhile: Callable[[], object]
) -> dict[str, tuple[Checks, Proof]]:
    """Leaves out a question with an error, so that errors are found again and reported in order."""
    functions = [name for name in names if name in assignment.functions]
    count = min(default_jobs(sandbox.equipment), len(functions) // _MIN_FUNCTIONS_EACH, _MAX_PROCESSES)
    # Only Linux forks safely, and not once PyTorch may have started its threads.
    if count < 2 or sys.platform != "linux" or "torch" in sys.modules:
        return {}
    context, judges = multiprocessing.get_context("fork"), judges_in(assignment.judges_source.path)
    proved: dict[str, tuple[Checks, Proof]] = {}
    with ExitStack() as stack:
        waiting, pipes = stack.enter_context(_shared(functions)), []
        for _ in range(count):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(stack.enter_context(ours))
            process = context.Process(target=_prove_some, args=(assignment, waiting, sandbox, theirs))
            with theirs:
                process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        meanwhile()
        for pipe in pipes:
            with suppress(EOFError, OSError):  # The process died before or while it sent them.
                results, read = pipe.recv()
                outside_files.add_recorded(read)
                proved |= {proof.id: (load_checks(data, judges), proof) for data, proof in results}
    return proved


@contextmanager
def _shared(names: Sequence[str]) -> Iterator[Iterator[str]]:
    """Gives an iterator that forked processes share, so that each name goes to whichever is free first."""
    reading, writing = os.pipe()
    with open(reading, "rb", buffering=0) as numbers:
        with open(writing, "wb") as pipe:
            pipe.writelines(number.to_bytes(2, "big") for number in range(len(names)))
        yield (names[int.from_bytes(number, "big")] for number in iter(partial(numbers.read, 2), b""))


def _prove_some(assignment: Assignment, names: Iterator[str], like: Sandbox, pipe: Connection) -> None:
    # The progress spinner's thread may have held a stream's lock at the fork, and nothing here would release it.
    sys.stdout, sys.stderr = map(_opened_anew, (1, 2))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    results = []
    with suppress(Exception, KeyboardInterrupt):
        with Sandbox(like.equipment, like.isolation) as sandbox:
            trials = Trials(assignment, sandbox)
            for name in names:
                with suppress(Exception):
                    kind = kind_of(assignment, name)
                    checks = kind.build(trials)
                    results.append((dump_checks(checks), kind.prove(checks, trials)))
        pipe.send((results, outside_files.recorded()))


def _opened_anew(descriptor: int) -> TextIO:
    return open(descriptor, "w", buffering=1, errors="backslashreplace", closefd=False)


def _end_with_parent() -> None:
    """A parent that is killed cannot end this process, which would wait for ever to send its results."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)  # The fork server sees that, ends the workers and removes their folder.
