"""No handout of the starter course holds a digit on which `training` is graded."""

import re
import zipfile

import numpy as np

from running import ROOT


def images_in(data):
    """Finds the rows that end in 64 pixels, as numbers or as base-17 digits."""
    text = data.decode("latin-1")
    packed = ([int(mark, 17) for mark in row] for row in re.findall(r"\b[0-9a-g]{64}\b", text))
    listed = (
        map(int, re.findall(r"\d+", row)[-64:]) for row in re.findall(r"(?:\b\d\d?[, ]+){63,}\d+", text)
    )
    return {tuple(image) for image in (*packed, *listed)}


def test_no_handout_holds_any_of_the_last_500_digits(dist):
    table = np.loadtxt(ROOT / "solutions/training/test_digits.csv", int, delimiter=",")
    held_out = set(map(tuple, table[:, 1:].tolist()))
    assert len(held_out) == 500
    for assignment, count in {"pixels": 1297, "training": 1297, "transforms": 0}.items():
        for language in ("en", "zh-TW"):
            with zipfile.ZipFile(dist / assignment / f"{assignment}-{language}.zip") as handout:
                found = set().union(*(images_in(handout.read(name)) for name in handout.namelist()))
            assert len(found) >= count, "the search finds the digits that are meant to be there"
            assert not found & held_out
