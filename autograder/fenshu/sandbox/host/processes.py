"""Looks up the machine's processes. Any of them may end meanwhile, and then gives None. Linux only."""

import os


def process_ids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def group_of(pid: int) -> int | None:
    """The id may come from a worker, so it may be any number."""
    try:
        return os.getpgid(pid) if pid > 0 else None
    except (OSError, OverflowError):
        return None


def session_of(pid: int) -> int | None:
    try:
        return os.getsid(pid)
    except OSError:
        return None


def user_of(pid: int) -> int | None:
    try:
        return os.stat(f"/proc/{pid}").st_uid
    except OSError:
        return None
