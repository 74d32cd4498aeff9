"""A job process: grades one submission after another, in the release's environment."""

import os
import pickle
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

import msgspec

from fenshu.batch.cache import Cache
from fenshu.batch.messages import JobSetup, Order, Reply
from fenshu.errors import UserError
from fenshu.gradebook.uploads import kept_files
from fenshu.grading import fault, grade_upload
from fenshu.marking.bundle import Bundle
from fenshu.marking.result import Result
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.values.strings import printable


def main() -> None:
    orders, replies = _private_pipes()
    setup: JobSetup = pickle.load(orders)
    tempfile.tempdir = str(setup.scratch)
    tasks: SimpleQueue[Order | None] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders, tasks, setup.scratch), daemon=True).start()
    for reply in _work(setup, iter(tasks.get, None)):
        with suppress(BrokenPipeError):  # The listener is about to end this process.
            replies.write(msgspec.json.encode(reply) + b"\n")
            replies.flush()


def _work(setup: JobSetup, tasks: Iterator[Order]) -> Iterator[Reply]:
    parent = os.getppid()
    try:
        bundle = Bundle(setup.bundle_folder)
        with Sandbox(bundle.equipment, wall=setup.wall) as sandbox:
            yield Reply()
            for task in tasks:
                result, reused = _result(task, bundle, sandbox, setup.cache)
                # Orphans remove the scratch folder, which may have spoilt this result.
                if os.getppid() != parent:
                    continue
                if not reused and result.status != "grader_fault":
                    setup.cache.put(task.upload, result)
                yield Reply(result, reused)
    except (UserError, OSError) as error:
        yield Reply(refusal="\n".join(map(printable, str(error).splitlines())))


def _result(task: Order, bundle: Bundle, sandbox: Sandbox, cache: Cache) -> tuple[Result, bool]:
    """The result, and whether the cache had it."""
    if task.fault:
        return fault(bundle, task.fault), False
    cached = cache.get(task.upload)
    return cached or grade_upload(kept_files(cache.places, task.upload), bundle, sandbox), cached is not None


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves them off the standard streams, where a child would inherit them and a print would garble them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def _listen(orders: BinaryIO, tasks: SimpleQueue[Order | None], scratch: Path) -> None:
    """The pipe closes unannounced only if the main process was killed. Then nobody else will tidy up."""
    try:
        while task := pickle.load(orders):
            tasks.put(task)
        tasks.put(None)
    except (EOFError, pickle.UnpicklingError):
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)
