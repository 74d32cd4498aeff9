"""Who gave a mark. There are no accounts, so a name is taken on trust."""

import getpass

from fenshu_student.values.strings import printable

MAX_NAME = 60


def marker_name(text: str) -> str:
    return " ".join(printable(text).split())[:MAX_NAME].rstrip()


def login_name() -> str:
    """Stands for the marker where nobody can be asked. A container's user may have no name."""
    try:
        return marker_name(getpass.getuser())
    except (ImportError, KeyError, OSError):
        return "unknown"
