"""Lets a worker under another user import from a Python in, say, a home folder that only root can enter."""

import os
import sys


def reach_past_closed_folders() -> None:
    """A path through /proc/self/fd starts at the open folder, so the closed ones above it are never entered."""
    roots = sorted({path for path in sys.path if os.path.isdir(path) and is_closed(path)}, key=len)
    opened = {root: os.open(root, os.O_PATH) for root in reversed(roots)}

    def moved(path: str) -> str:
        for root, descriptor in opened.items():
            if f"{path}/".startswith(f"{root}/"):
                # It keeps its last name, by which a folder of installed packages is known.
                return f"/proc/self/fd/{descriptor}/../{os.path.basename(root)}{path[len(root) :]}"
        return path

    sys.path[:] = map(moved, sys.path)
    for module in list(sys.modules.values()):
        if isinstance(paths := getattr(module, "__dict__", {}).get("__path__"), list):
            paths[:] = map(moved, paths)


def is_closed(path: str) -> bool:
    """Says whether a folder above this path keeps other users out."""
    for folder in {path, os.path.realpath(path)}:
        while (folder := os.path.dirname(folder)) != "/":
            if not os.stat(folder).st_mode & 0o001:
                return True
    return False
