"""A job process: grades one submission after another, in the release's environment."""

import gc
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
from fenshu.grading.bundle import Bundle
from fenshu.grading.result import Result
from fenshu.grading.upload import fault, grade_upload
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu.similarity.profile import Profiler
from fenshu_student.values.strings import printable

# The jobs may still be writing in the scratch folder, and a new file spoils a removal.
_REMOVALS = 5


def main() -> None:
    inbox, replies = _private_pipes()
    setup: JobSetup = pickle.load(inbox)
    tempfile.tempdir = str(setup.scratch)
    orders: SimpleQueue[Order | None] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, orders, setup.scratch), daemon=True).start()
    for reply in _work(setup, iter(orders.get, None)):
        with suppress(BrokenPipeError):  # The listener is about to end this process.
            replies.write(msgspec.json.encode(reply) + b"\n")
            replies.flush()


def _work(setup: JobSetup, orders: Iterator[Order]) -> Iterator[Reply]:
    parent = os.getppid()
    try:
        bundle = Bundle(setup.bundle_folder)
        profiler = Profiler(bundle)
        with Sandbox(bundle.equipment, setup.isolation, meanwhile=bundle.get_ready) as sandbox:
            gc.freeze()  # The cases stay for good, and looking through them for garbage is slow.
            yield Reply()
            for order in orders:
                result, reused = _result(order, bundle, sandbox, setup.cache)
                # Once the main process is gone the scratch folder is removed, which may have spoilt this result.
                if os.getppid() != parent:
                    continue
                if not reused and result.status != "grader_fault":
                    setup.cache.put(order.upload, result)
                    _keep_profile(order.upload, result, profiler, setup.cache)
                yield Reply(result, reused)
    except (UserError, OSError) as error:
        yield Reply(refusal="\n".join(map(printable, str(error).splitlines())))


def _result(order: Order, bundle: Bundle, sandbox: Sandbox, cache: Cache) -> tuple[Result, bool]:
    """Gives the result, and whether the cache had it."""
    if order.fault:
        return fault(bundle, order.fault), False
    if (cached := cache.get(order.upload)) is not None:
        return cached, True
    return grade_upload(kept_files(cache.out_paths, order.upload), bundle, sandbox), False


def _keep_profile(upload: str, result: Result, profiler: Profiler, cache: Cache) -> None:
    """This only saves time, by using every core. The comparison makes any that is missing, and reports errors."""
    if result.questions:
        with suppress(Exception):
            cache.profiles.put(upload, profiler.profile(kept_files(cache.out_paths, upload), result))


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves the pipes off the standard streams, which a child would inherit and a print would garble."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def _listen(inbox: BinaryIO, orders: SimpleQueue[Order | None], scratch: Path) -> None:
    """The pipe closes unannounced only if the main process was killed. Then nobody else will tidy up."""
    try:
        while order := pickle.load(inbox):
            orders.put(order)
        orders.put(None)
    except (EOFError, pickle.UnpicklingError):
        for _ in range(_REMOVALS):
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)
