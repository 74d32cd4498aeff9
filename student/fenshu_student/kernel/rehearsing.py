"""Makes a rehearsal fail where the sandbox would, so that the student hears in time. It gives no security."""

import errno
import os
import sys
from typing import Any

from fenshu_student.replay.limits import MAX_MEMORY_SHARE

_SYSTEM = ("/dev/", "/etc/", "/lib/", "/Library/", "/proc/", "/sys/", "/System/", "/usr/")
_FONTS = (".ttf", ".otf", ".ttc", ".afm")


def keep_to(root: str, memory_mb: int) -> None:
    ours = os.path.dirname(os.path.dirname(__file__))
    named = map(os.environ.get, ("MPLCONFIGDIR", "SYSTEMROOT"))
    folders = list(filter(None, [root, ours, sys.prefix, sys.base_prefix, *named, *sys.path]))
    folders += [os.path.realpath(folder) for folder in folders]
    allowed = (*_SYSTEM, *(os.path.join(folder, "") for folder in folders))

    def refuse_other_files(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if not (path.startswith(allowed) or path.lower().endswith(_FONTS) or arguments[0] == os.devnull):
                raise PermissionError(errno.EACCES, "The grader has only the files in your upload", path)

    sys.addaudithook(refuse_other_files)
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as status:
            in_use = int(status.read().split()[0]) * resource.getpagesize()
        limit = in_use + int(MAX_MEMORY_SHARE * (memory_mb << 20))
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (limit if ceiling < 0 else min(limit, ceiling), ceiling))
