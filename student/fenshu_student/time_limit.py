"""Interrupts an endless loop in this process and leaves the process alive, on any system."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

IN_BROWSER = sys.platform == "emscripten"
"""Python in a browser has no threads, signals or processes."""
SLOWDOWN = 4 if IN_BROWSER else 1
"""It is also slower, so checks and demonstrations allow this many times as long."""
_REPEAT_SECONDS = 0.2
# `sys.monitoring` sets this number aside for no tool in particular.
_MONITOR = 4
_on_each_jump: list[Callable[[FrameType], None]] = []


class TimeIsUp(BaseException):
    pass


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    if IN_BROWSER:
        yield from _without_threads(seconds)
        return
    if threading.current_thread() is not threading.main_thread():
        yield from _in_another_thread(seconds)
        return
    done, expired = threading.Event(), threading.Event()
    tracer = sys.gettrace()
    outside = set(_stack(sys._getframe()))

    def interrupt(_: int, frame: FrameType | None) -> None:
        if not expired.is_set():
            # The signal is the user's Ctrl-C, or comes from an outer time limit.
            (previous if callable(previous) else signal.default_int_handler)(signal.SIGINT, frame)
            return
        _stop(frame, outside, done)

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


def _stop(frame: FrameType | None, outside: set[FrameType], done: threading.Event) -> None:
    def raise_again(frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" and not done.is_set():
            raise TimeIsUp
        return raise_again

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


def _without_threads(seconds: float) -> Iterator[None]:
    """Reads the clock at each jump and each call, since no loop or recursion goes on without one."""
    monitoring = vars(sys)["monitoring"]
    events = monitoring.events.JUMP, monitoring.events.PY_START
    done, tracer, outside = threading.Event(), sys.gettrace(), set(_stack(sys._getframe()))
    deadline, outer = time.monotonic() + seconds, [*_on_each_jump]

    def check(frame: FrameType) -> None:
        nonlocal deadline
        if time.monotonic() > deadline:
            deadline = time.monotonic() + _REPEAT_SECONDS
            _stop(frame, outside, done)

    if not outer:
        monitoring.use_tool_id(_MONITOR, "fenshu")
        for event in events:
            monitoring.register_callback(_MONITOR, event, _on_event)
        monitoring.set_events(_MONITOR, sum(events))
    try:
        _on_each_jump.append(check)
        yield
    finally:
        _on_each_jump[:] = outer
        done.set()
        sys.settrace(tracer)
        if not outer:
            monitoring.set_events(_MONITOR, 0)
            monitoring.free_tool_id(_MONITOR)


def _on_event(*_: Any) -> None:
    for check in _on_each_jump:
        check(sys._getframe(1))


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
