"""Reading tars and zips within the limits."""

import gzip
import tarfile
import unicodedata

import pytest

from mini import zipped
from upload_files import WORK, entry, opened, refusal, tarred


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_tar_gives_its_ordinary_files(compression):
    kinds = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE, tarfile.DIRTYPE)
    others = [entry("other.py", type=kind, linkname="./w/a.ipynb") for kind in kinds]
    files = {"./w/a.ipynb": WORK, "./w/._a.ipynb": b"\0", "w/工具.py": b"x", "w/empty": b""}
    assert opened({"up": tarred(files, compression, others)}) == {
        "up/w/a.ipynb": WORK,
        "up/w/工具.py": b"x",
        "up/w/empty": b"",
    }


def claiming(name, size, **fields):
    return gzip.compress(entry(name, size=size, **fields).tobuf(tarfile.GNU_FORMAT) + bytes(1 << 20))


BAD_TARS = {
    "large file": (lambda: claiming("a.py", 1 << 40), "too_large"),
    "large junk": (lambda: claiming(".git/a", 1 << 40), "unpacks_too_large"),
    "large header": (lambda: claiming("a", 1 << 30, type=tarfile.XHDTYPE), "broken_zip"),
    "negative size": (lambda: claiming("a.py", -512), "broken_zip"),
    "many files": (lambda: tarred({str(n): b"" for n in range(5001)}), "too_many_files"),
    "cut off": (lambda: tarred({"a.ipynb": WORK * 9}, "")[:2000], "broken_zip"),
    "nested": (lambda: tarred({"a.zip": zipped({"b.tgz": tarred({"c.tgz": tarred({"a.py": b"x"})})})}), "too_deep"),
}  # fmt: skip


@pytest.mark.parametrize("case", BAD_TARS)
def test_a_tar_has_the_limits_of_a_zip(case):
    make, reason = BAD_TARS[case]
    assert refusal(lambda: opened({"up.tgz": make()})) == reason


def test_a_name_from_macos_is_the_one_that_python_imports():
    name = unicodedata.normalize("NFD", "données工具.py").encode()
    unflagged = zipped({"x" * len(name): "x"}).replace(b"x" * len(name), name)
    assert opened({"up.zip": unflagged}) == {"up.zip/données工具.py": b"x"}
