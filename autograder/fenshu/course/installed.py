"""Tells the files of Python, its packages and fenshu from those of an author."""

import site
import sys
import sysconfig
from functools import cache
from pathlib import Path

import fenshu
import fenshu_student


@cache
def is_installed(file: str) -> bool:
    return any(Path(file).is_relative_to(folder) for folder in _folders())


@cache
def _folders() -> list[Path]:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    libraries += [folder for folder in sys.path if folder.endswith("site-packages")]
    libraries.append(f"{sys.base_prefix}/DLLs")  # Windows keeps its extension modules here.
    return [*map(Path, libraries), Path(fenshu.__file__).parent, Path(fenshu_student.__file__).parent]
