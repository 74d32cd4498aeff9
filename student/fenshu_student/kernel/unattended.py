"""Makes a process fit to run a notebook with nobody at it, in a sandbox, the same way each time."""

import bdb
import builtins
import concurrent.futures
import errno
import io
import itertools
import multiprocessing.context
import multiprocessing.pool
import os
import random
import shutil
import subprocess
import sys
import threading
from typing import Any, NoReturn

import numpy.random

from fenshu_student.kernel import generators

_MAX_INPUTS = 100_000


def prepare() -> None:
    _never_wait_for_a_person()
    _keep_to_one_process()
    # The sandbox lets nobody set a file's mode or time, which should not keep a file from being copied.
    shutil.copymode = shutil.copystat = lambda *_, **__: None


def silence() -> None:
    """Sends all output nowhere."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nothing, standard)
    os.close(nothing)
    real_print, discarded = print, (sys.stdout, sys.stderr)

    def quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
        # Formatting arrays is slow, and debugging prints should not cost a student their time limit.
        if (file or sys.stdout) not in discarded:
            real_print(*values, file=file, **options)
        elif options:  # A misspelt one raises, as it does in the notebook.
            real_print(file=io.StringIO(), **options)

    builtins.print = quiet_print


def seed() -> None:
    generators.seed(0)
    # An unseeded NumPy generator starts from this.
    vars(numpy.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _never_wait_for_a_person() -> None:
    answers = itertools.repeat("", _MAX_INPUTS)

    def empty_input(*_: Any) -> str:
        """A loop that keeps asking until it gets an answer ends in an error, and not at the time limit."""
        for answer in answers:
            return answer
        raise EOFError("Nobody answers `input` in the grader")

    builtins.input = empty_input
    sys.breakpointhook = bdb.Bdb.set_trace = lambda *_, **__: None  # type: ignore[method-assign]


def _keep_to_one_process() -> None:
    """Pools work with threads. Anything else that would start a process gets a plain error."""

    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise PermissionError(errno.EPERM, "The grader does not let a submission start another process")

    vars(os).update(dict.fromkeys({"fork", "forkpty"} & vars(os).keys(), refuse))
    subprocess.Popen._execute_child = refuse  # type: ignore[attr-defined]
    context: Any = multiprocessing.context.BaseContext
    # A lock between processes would need a file that other submissions could see.
    context.Lock, context.RLock = staticmethod(threading.Lock), staticmethod(threading.RLock)
    context.Pool = staticmethod(_thread_pool)
    vars(multiprocessing).update(Lock=threading.Lock, RLock=threading.RLock, Pool=_thread_pool)
    vars(concurrent.futures)["ProcessPoolExecutor"] = concurrent.futures.ThreadPoolExecutor


def _thread_pool(processes: int | None = None, initializer: Any = None, initargs: Any = (), **_: Any) -> Any:
    return multiprocessing.pool.ThreadPool(min(processes or 4, 4), initializer, initargs)
