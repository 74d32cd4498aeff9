"""Paths as Windows and macOS take them. The replaced functions stay in a process of their own."""

import sys

from running import run

SCRIPT = r"""
import glob, gzip, os, pickle, shutil, sys, tempfile, zipfile
from pathlib import Path
import numpy as np
from fenshu_student.kernel.spelling import forgive

def fails(function, *arguments):
    try:
        function(*arguments)
    except FileNotFoundError as error:
        return error.filename == arguments[0]

os.makedirs("work/data")
Path("secret.txt").write_text("1")
os.chdir("work")
Path("data/scale.txt").write_text("3")
Path("data/caf\u00e9.txt").write_text("4")
Path("data/helper.py").write_text("five = 5")
forgive(os.getcwd())

for name in ("data\\scale.txt", "Data/Scale.txt", ".\\DATA\\..\\data\\\\scale.TXT ", os.getcwd() + "\\Data\\scale.txt"):
    assert open(name).read() == open(file=name.encode()).read() == Path(name).read_text() == "3"
    assert os.path.exists(name) and os.path.isfile(name) and Path(name).is_file() and os.path.getsize(name) == 1
    assert np.loadtxt(name) == np.genfromtxt(name) == np.fromfile(name, sep=" ") == 3
assert open(os.path.join("DATA\\", "CAFE\u0301.txt")).read() == "4"
assert len(os.listdir(path="Data\\")) == len([*Path("Data").iterdir()]) == len(next(os.walk("Data"))[2]) == 3
assert len(glob.glob("Data\\*.txt")) == len([*Path("Data").glob("*.txt")]) == 2
sys.path.append(".\\Data")
assert __import__("helper").five == 5

# What is missing, or outside the folder, stays so.
for name in ("Data\\none.txt", "..\\secret.txt", "../Secret.txt", "data\\..\\..\\secret.txt", "Data/scale.txt/x", ""):
    assert fails(open, name) and not os.path.exists(name), name
assert fails(open, "none/new.txt", "w") and not os.path.exists("a\0")
open("..\\made\\new.txt", "w").close()
assert sorted(os.listdir("..")) == ["secret.txt", "work"]

# A file is written under one spelling, and read under another.
os.makedirs("Out\\deep", exist_ok=True)
os.makedirs("out\\deep", exist_ok=True)
np.save("out\\Deep\\W", [1])
np.save("OUT\\deep\\w", [2])
assert os.listdir("Out/deep") == ["W.npy"] and np.load("out/deep/w.npy") == 2
Path("DATA/Log.txt").write_text("a")
print(end="b", file=open("data/log.txt", "a"), flush=True)
os.replace("data\\LOG.txt", "OUT/log.txt")
shutil.copyfile("out/Log.txt", "Data/Log.txt")
assert open("data/log.txt").read() == "ab"
with gzip.open("out\\a.gz", "wb") as packed, zipfile.ZipFile("out\\a.zip", "w") as archive:
    packed.write(b"6")
    archive.write("Data\\Scale.txt", "a")
assert np.loadtxt("OUT/A.gz") == 6 and zipfile.ZipFile("OUT/A.zip").read("a") == b"3"
shutil.rmtree("OUT")
assert not os.path.exists("Out")
with tempfile.TemporaryDirectory(dir="Data") as folder:
    assert os.path.isdir(folder)

# Names that differ only in case stay apart, as on Linux, and no third spelling chooses between them.
np.save("XY.npy", [1])
np.save("xy.npy", [2])
assert (np.load("XY.npy"), np.load("xy.npy"), np.load(".\\xy.npy")) == (1, 2, 2) and fails(np.load, "Xy.npy")
os.makedirs("Data", exist_ok=True)
assert open("Data/Scale.txt").read() == "3"

class Reader:
    opener = open

assert Reader().opener(os.open("Data/Scale.txt", os.O_RDONLY)).read() == "3"
assert pickle.loads(pickle.dumps(open)) is open and os.stat in os.supports_fd
print("done")
"""


def test_a_path_finds_its_file_however_it_is_spelt(tmp_path):
    assert run(sys.executable, "-c", SCRIPT, cwd=tmp_path).stdout == "done\n"
