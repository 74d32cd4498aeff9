"""Synthetic files and archives, as `unpacked` and `read_document` give them."""

import gzip
import io
import json
import tarfile
import tracemalloc
import unicodedata
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu.intake.documents import MAX_LINES, Cell, read_document
from fenshu.intake.files import File, unpacked
from fenshu.intake.refusal import Rejected
from mini import POINTS, RIGHT, notebook, zipped

CODE = "name = '許功蓋'\n"
NOTE = "# Commented out IPython magic to ensure Python compatibility.\n"
WORK = notebook(CODE)


def read(data, name="a.ipynb"):
    return read_document(File(name, data), alone=True)


def opened(files):
    return dict(unpacked(File(*each) for each in files.items()))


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


def raw_notebook(source=b'"x = 1"', outputs=b"", metadata=b"{}"):
    return b'{"cells": [{"cell_type": "code", "outputs": [%s], "source": %s}], "metadata": %s}' % (
        outputs,
        source,
        metadata,
    )


def with_peak(action):
    tracemalloc.start()
    try:
        return action(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refusal(action):
    with pytest.raises(Rejected) as caught:
        action()
    return caught.value.reason


SCRIPTS = {
    "declared": ("# coding: big5\n" + CODE, "big5"),
    "declared on line two": ("#!/usr/bin/python\n# -*- coding: cp950 -*-\n" + CODE, "cp950"),
    "stale declaration": ("# coding: latin-1\n" + CODE, "utf-8"),
    "unknown codec": ("# coding: nonsense\n" + CODE, "utf-8"),
    "byte order mark": ("# coding: big5\n" + CODE, "utf-8-sig"),
    "utf-16": ("# coding: utf-8\n" + CODE, "utf-16"),
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_a_script_is_read_as_it_was_written(case):
    text, encoding = SCRIPTS[case]
    assert read(text.encode(encoding), "a.py").cells == (Cell("a.py", text, 1),)


@pytest.mark.parametrize("codec", ["", "utf-8", "ascii", "nonsense", "hex", "idna"])
def test_a_stray_byte_costs_one_character(codec):
    [cell] = read(f"# coding: {codec}\n\n".encode() + b"x = 1 # \xff\n", "a.py").cells
    assert cell.source.endswith("x = 1 # \ufffd\n")


NOTEBOOKS = {
    "control characters": (raw_notebook(b"\"if x:\n\ty = '\xe8\xa8\xb1'\""), "if x:\n\ty = '許'"),
    "stray byte": (raw_notebook(b'"x # \xff"', b'"\xff"'), "x # \ufffd"),
    "half a surrogate": (raw_notebook(rb'"x # \ud83d \ud83d\ude00"', rb'"\udc00"'), "x # ? 😀"),
    "not a number": (raw_notebook(b'"NaN, Infinity"', b"NaN, -Infinity"), "NaN, Infinity"),
    "no source": (raw_notebook(b"null", metadata=b"[1]"), ""),
    "byte order mark": (b"\xef\xbb\xbf" + WORK, CODE),
    "utf-16": (WORK.decode().encode("utf-16"), CODE),
}


@pytest.mark.parametrize("case", NOTEBOOKS)
def test_irregular_json_keeps_its_code(case):
    data, source = NOTEBOOKS[case]
    assert read(data).cells == (Cell("cell 1", source),)


def test_nbformat_3(caplog):
    code = {"cell_type": "code", "input": ["x = 1\n", "y = 2"], "outputs": [{"output_type": "pyout"}]}
    sheets = [{"cells": [{"cell_type": "heading", "level": 1, "source": "T"}, code]}, {"cells": [code]}]
    document = read(json.dumps({"nbformat": 3, "metadata": {}, "worksheets": sheets}).encode())
    assert document.cells == (Cell("cell 2", "x = 1\ny = 2"), Cell("cell 3", "x = 1\ny = 2"))
    assert not caplog.records


def test_a_cell_that_colab_commented_out_is_restored_at_its_line():
    text = f"a = 1\n{NOTE}# %%time\n# def f():\n# \n#     # why\n#     pass\n\n# b = 2\n{NOTE}# # Title\n# %%capture\n# c = 3"
    assert read(text.replace("\n", "\r\n").encode(), "a.py").cells == (
        Cell("a.py", f"a = 1\n{NOTE}", 1),
        Cell("a.py", "%%time\ndef f():\n\n    # why\n    pass\n", 3),
        Cell("a.py", f"\n# b = 2\n{NOTE}# # Title\n", 8),
        Cell("a.py", "%%capture\nc = 3\n", 12),
    )


@pytest.mark.parametrize(
    "text",
    ["# %%time\n# x = 1\n", f"{NOTE}# %matplotlib inline\n# x = 1\n", f"{NOTE}y = 2\n# %%time\n# x = 1\n"],
)
def test_other_comments_stay_comments(text):
    assert read(text.encode(), "a.py").cells == (Cell("a.py", text),)


def test_nothing_is_restored_in_a_notebook():
    text = f"{NOTE}# %%time\n# x = 1\n"
    assert read(notebook(text)).cells == (Cell("cell 1", text),)


@pytest.mark.parametrize(
    "code", ["x\n" * MAX_LINES, "x;" * MAX_LINES, "#" * 500_001], ids=["lines", "statements", "size"]
)
def test_too_much_code_is_refused(code):
    assert (
        refusal(lambda: read(code.encode(), "a.py"))
        == refusal(lambda: read(notebook(code)))
        == "too_much_code"
    )


LARGE = {
    "long lists": lambda: raw_notebook(outputs=b",".join([b'"[%s]"' % (b"1, " * 20_000)] * 310)),
    "short lines": lambda: raw_notebook(outputs=b'"1\\n",' * 3_500_000 + '"😀"'.encode()),
    "picture": lambda: raw_notebook(outputs=b'{"image/png": "%s"}' % (b"iVBO" * 5_000_000)),
    "widgets": lambda: raw_notebook(metadata=b'{"widgets": [%s NaN]}' % (b'{"a": []},' * 2_000_000)),
}


@pytest.mark.parametrize("pack", [None, zipped, tarred])
@pytest.mark.parametrize("case", LARGE)
def test_saved_output_takes_no_memory_of_its_own(case, pack):
    data = LARGE[case]()
    upload = File("a", pack({"a.ipynb": data}) if pack else data)
    [document], peak = with_peak(lambda: [read_document(file, True) for file in list(unpacked([upload]))])
    assert document.cells == (Cell("cell 1", "x = 1"),)
    assert peak + len(upload.data) < 2.4 * len(data)


HOSTILE = {
    "empty cells": (lambda: b'{"cells": [%s{}]}' % (b"{}," * 5_000_000), "too_much_code"),
    "empty worksheets": (lambda: b'{"worksheets": [%s{}]}' % (b"{}," * 5_000_000), "too_much_code"),
    "source pieces": (lambda: raw_notebook(b'[%s""]' % (b'"",' * 5_000_000)), "too_much_code"),
    "source lists": (lambda: raw_notebook(b"[%s[]]" % (b"[]," * 1_000_000)), "broken_notebook"),
    "nesting": (lambda: raw_notebook(outputs=b"[" * 5_000_000), "broken_notebook"),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_hostile_json_is_refused_in_little_memory(case):
    make, expected = HOSTILE[case]
    data = make()
    reason, peak = with_peak(lambda: refusal(lambda: read(data)))
    assert reason == expected and peak < 20 << 20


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


def test_a_tar_gets_its_marks(grade):
    result = grade(tarred({"work.py": RIGHT.encode()}), "work.tgz")
    assert {each.id: each.score for each in result.questions} == POINTS


def claiming(name, size, **fields):
    return gzip.compress(entry(name, size=size, **fields).tobuf(tarfile.GNU_FORMAT) + bytes(1 << 20))


BAD_TARS = {
    "large file": (lambda: claiming("a.py", 1 << 40), "too_large"),
    "large litter": (lambda: claiming(".git/a", 1 << 40), "unpacks_too_large"),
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


@given(st.lists(st.sampled_from(["/", "\\", "..", ".", "C:", "\0", "a", "a.py"])).map("".join))
def test_no_name_leads_outside(name):
    for upload in ({name: b"x"}, {name: zipped({f".{name}": "x"})}, {"up": tarred({name: b"x"})}):
        for found in opened(upload):
            assert "\0" not in found and "\\" not in found
            assert all(part not in ("", ".", "..") and not part.startswith("C:") for part in found.split("/"))
            assert not PureWindowsPath(found).anchor


DATA = {
    "x.npz": zipped({"x.npy": "1"}),
    "x.csv.gz": gzip.compress(b"1,2\n" * 500),
    "script.pt": zipped({"model/code/__torch__.py": "class Net: pass"}),
    "table.xlsx": zipped({"xl/workbook.xml": ""}),
    "model.unknown": zipped({"weights": "1"}),
    "photos.zip": zipped({f"{n}.png": "" for n in range(5001)}),
    "split.zip": zipped({"train.zip": zipped({"x.csv": "1"})}),
    "x.tar.gz": tarred({"x.csv": b"1"}),
}


@pytest.mark.parametrize("name", DATA)
def test_data_beside_the_work_stays_whole(name):
    files = {"a.ipynb": WORK, name: DATA[name]}
    assert opened(files) == files
    assert opened({"up.zip": zipped(files)}) == {f"up.zip/{key}": data for key, data in files.items()}
    assert opened({"up.zip": zipped({"a.py": "x"}), name: DATA[name]})[name] == DATA[name]
    assert read_document(File(name, DATA[name]), alone=False) is None


def test_work_in_an_archive_is_found_beside_other_work():
    upload = {"blank.ipynb": WORK, "a.zip": zipped({"b.tgz": tarred({"mine.py": b"x"})})}
    assert opened(upload) == {"blank.ipynb": WORK, "a.zip/b.tgz/mine.py": b"x"}
