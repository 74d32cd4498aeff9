"""Interrupts an endless loop in this process and leaves the process alive, on any system."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_REPEAT_SECONDS = 0.2


class TimeIsUp(BaseException):
    pass


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield from _in_another_thread(seconds)
        return
    done, expired = threading.Event(), threading.Event()
    tracer = sys.gettrace()
    outside = set(_stack(sys._getframe()))

    def raise_again(frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" and not done.is_set():
            raise TimeIsUp
        return raise_again

    def interrupt(_: int, frame: FrameType | None) -> None:
        if not expired.is_set():
            # The signal is the user's Ctrl-C, or comes from an outer time limit.
            (previous if callable(previous) else signal.default_int_handler)(signal.SIGINT, frame)
            return
        inside = [caller for caller in _stack(frame) if caller not in outside]
        leaving = frame is not None and frame.f_globals.get("__name__") in (__name__, "contextlib")
        if done.is_set() or leaving:
            return
        # A loop with a bare `except:` would swallow one exception, so its next line raises another.
        for caller in inside:
            if caller.f_globals.get("__package__") != __package__:
                caller.f_trace = raise_again
        sys.settrace(lambda *_: None)
        raise TimeIsUp

    def watch() -> None:
        wait = seconds
        while not done.wait(wait):
            expired.set()
            wait = _REPEAT_SECONDS
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    previous = signal.signal(signal.SIGINT, interrupt)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        sys.settrace(tracer)
        signal.signal(signal.SIGINT, previous)


def _in_another_thread(seconds: float) -> Iterator[None]:
    """Only the main thread receives signals, so another thread gets an asynchronous exception."""
    done, thread = threading.Event(), ctypes.c_ulong(threading.get_ident())

    def watch() -> None:
        wait = seconds
        while not done.wait(wait):
            wait = _REPEAT_SECONDS
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeIsUp))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back
