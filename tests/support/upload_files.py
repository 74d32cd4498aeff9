"""Writes synthetic uploads, and reads them as intake does."""

import io
import tarfile

import pytest

from fenshu.intake.documents import read_document
from fenshu.intake.files import File, unpacked
from fenshu.intake.refusal import Rejected
from mini import notebook

CODE = "name = '許功蓋'\n"
WORK = notebook(CODE)


def read(data, name="a.ipynb"):
    return read_document(File(name, data), alone=True)


def opened(files):
    return dict(unpacked(File(name, data) for name, data in files.items()))


def tarred(files, compression="gz", extra=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            archive.addfile(entry(name, size=len(data)), io.BytesIO(data))
        for info in extra:
            archive.addfile(info)
    return buffer.getvalue()


def entry(name, **fields):
    info = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(info, field, value)
    return info


def refusal(action):
    with pytest.raises(Rejected) as caught:
        action()
    return caught.value.reason
