"""Reserves the user id that a sandbox's workers run under, when the grader is root. Linux only."""

import errno
import random
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from fenshu.errors import UserError
from fenshu.sandbox.host.processes import process_ids, user_of

USER_IDS = range(61000, 65000)


@contextmanager
def reserved_user_id(candidates: Sequence[int] = USER_IDS) -> Iterator[int]:
    """Holds an id that no account, process or other sandbox has.

    The lock is a socket's name in Linux's abstract namespace. It needs no file, and is freed when this process
    ends. The fork server does not inherit the socket, and a worker may not bind one.
    """
    # Containers do not see one another's locks, so a fixed order would give them all the same id.
    first = random.SystemRandom().randrange(len(candidates))
    for user in [*candidates[first:], *candidates[:first]]:
        with socket.socket(socket.AF_UNIX) as lock:
            try:
                lock.bind(f"\0fenshu-user-{user}")
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    continue
                raise
            # The workers of a job that was killed outlive its lock for a moment.
            if not _has_account(user) and user not in map(user_of, process_ids()):
                yield user
                return
    raise UserError(f"No user id from {min(candidates)} to {max(candidates)} is free for the sandbox.")


def _has_account(user: int) -> bool:
    """Workers use the number as their group id too."""
    import grp
    import pwd

    for look_up in (pwd.getpwuid, grp.getgrgid):
        with suppress(KeyError):
            look_up(user)
            return True
    return False
