"""In a rehearsal, fails where the wall would, so that the student hears of it in time. It is no wall."""

import errno
import os
import sys
from typing import Any

from fenshu_student.replay.limits import MAX_MEMORY_SHARE

_SYSTEM = ("/dev/", "/etc/", "/lib/", "/Library/", "/proc/", "/sys/", "/System/", "/usr/")
_FONTS = (".ttf", ".otf", ".ttc", ".afm")


def keep_to(root: str, memory_mb: int) -> None:
    ours = os.path.dirname(os.path.dirname(__file__))
    folders = [
        root,
        ours,
        sys.prefix,
        sys.base_prefix,
        os.environ.get("MPLCONFIGDIR"),
        os.environ.get("SYSTEMROOT"),
        *sys.path,
    ]
    allowed = (
        *_SYSTEM,
        *(
            os.path.join(each, "")
            for folder in filter(None, folders)
            for each in (folder, os.path.realpath(folder))
        ),
    )

    def refuse_other_files(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if not (path.startswith(allowed) or path.lower().endswith(_FONTS) or arguments[0] == os.devnull):
                raise PermissionError(errno.EACCES, "The grader has only the files in your upload", path)

    sys.addaudithook(refuse_other_files)
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as status:
            most = int(status.read().split()[0]) * resource.getpagesize() + int(
                MAX_MEMORY_SHARE * (memory_mb << 20)
            )
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (most if ceiling < 0 else min(most, ceiling), ceiling))
