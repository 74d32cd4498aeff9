"""The files that a worker may reach, as Landlock rules."""

import ctypes
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import fenshu_student
from fenshu_student.kernel.modules import installed_folders
from fenshu_student.replay.setup import Setup

_SYSTEM = ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/usr/share/fonts", "/usr/share/zoneinfo")


def landlock_rules(setup: Setup, readable: Iterable[str]) -> Any:
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)
    rules = Ruleset()
    read, write = FSAccess.READ_FILE | FSAccess.READ_DIR, FSAccess.WRITE_FILE | FSAccess.TRUNCATE
    arrange = (
        FSAccess.MAKE_REG | FSAccess.REMOVE_FILE | FSAccess.MAKE_DIR | FSAccess.REMOVE_DIR | FSAccess.REFER
    )
    rules.allow(setup.root, rules=rules.restrict_rules & (read | write | arrange))
    rules.allow(os.devnull, rules=rules.restrict_rules & (FSAccess.READ_FILE | write))
    rules.allow(*filter(os.path.isdir, sys.path), rules=FSAccess.READ_DIR)  # Importing lists them.
    ours = fenshu_student.__path__[0]
    for path in {*readable, *_SYSTEM, ours, *_python(set(setup.importable)), *_shared_libraries()}:
        if os.path.exists(path):
            rules.allow(path, rules=read if os.path.isdir(path) else FSAccess.READ_FILE)
    return rules


def _python(importable: Collection[str]) -> Iterator[str]:
    """Yields the standard library and the importable packages. Any other installed package may hold a secret."""
    installed = installed_folders()
    for folder in filter(os.path.isdir, sys.path):
        for name in os.listdir(folder):
            if folder not in installed:
                is_allowed = not name.endswith("-packages")
            else:
                is_allowed = name.partition(".")[0] in importable or name.endswith((".libs", ".dist-info"))
            if is_allowed:
                yield os.path.join(folder, name)


def _shared_libraries() -> Iterator[str]:
    mapped = re.findall(r" (/.*)/lib[^/]*\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.MULTILINE)
    for folder in set(mapped):
        if re.fullmatch(r"(/usr)?/lib/\w+-linux-\w+", folder):
            yield folder  # Debian's holds thousands of libraries, and no Python packages.
        else:
            yield from (str(path) for path in Path(folder).glob("lib*.so*") if path.is_file())
