"""Where environments and resolutions are kept. Code runs from there, so no other user may write there."""

import hashlib
import json
import os
import stat
import sys
from pathlib import Path

# Root's workers run as another user, who cannot enter root's home.
_SYSTEM = Path("/var/cache/fenshu")


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def cache_folders() -> list[Path]:
    """All of these folders are read, and only the first is written."""
    if chosen := os.environ.get("FENSHU_CACHE"):
        folders = [Path(chosen)]
    elif sys.platform == "win32":
        folders = [Path(os.environ.get("LOCALAPPDATA") or "~/AppData/Local", "fenshu", "Cache")]
    elif is_root():
        folders = [_SYSTEM]
    elif sys.platform == "darwin":
        folders = [Path("~/Library/Caches/fenshu"), _SYSTEM]
    else:
        xdg = os.environ.get("XDG_CACHE_HOME", "")
        folders = [Path(xdg if os.path.isabs(xdg) else "~/.cache", "fenshu"), _SYSTEM]
    return [Path(os.path.realpath(os.path.expanduser(folder))) for folder in folders]


def key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def writable_cache() -> Path:
    """Raises OSError if the cache cannot be made, or if other users can write it."""
    folder = cache_folders()[0]
    make_folder(folder)
    if shared := open_to_others(folder):
        raise PermissionError(f"other users can write {shared}, so the cache {folder} is not used")
    return folder


def make_folder(folder: Path) -> None:
    """Every user can read the folders that this makes, whatever the umask."""
    for level in (*reversed(folder.parents), folder):
        if not level.is_dir():
            level.mkdir(0o755, exist_ok=True)
            level.chmod(0o755)


def open_to_others(path: Path) -> Path | None:
    """Gives the path, or a folder above it, through which someone other than this user and root can change it."""
    if sys.platform == "win32":
        return None
    for level in (path, *path.parents):
        status = level.stat()
        is_shared = status.st_mode & stat.S_IWOTH or (status.st_mode & stat.S_IWGRP and _has_others(status))
        # In a sticky folder such as /tmp, others can add entries but cannot replace ours.
        is_sticky = level != path and status.st_mode & stat.S_ISVTX
        if status.st_uid not in (0, os.geteuid()) or (is_shared and not is_sticky):
            return level
    return None


def _has_others(status: os.stat_result) -> bool:
    """Many systems give each user a group of their own, and make new folders writable by it."""
    import grp
    import pwd

    try:
        group, owner = grp.getgrgid(status.st_gid), pwd.getpwuid(status.st_uid).pw_name
    except KeyError:
        return True
    return {group.gr_name, *group.gr_mem} != {owner}
