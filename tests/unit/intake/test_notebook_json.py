"""Reading a notebook's JSON, however irregular or large."""

import json
import tracemalloc

import pytest

from fenshu.intake.documents import read_document
from fenshu.intake.files import File, unpacked
from fenshu_student.source.cell import Cell
from mini import zipped
from upload_files import CODE, WORK, read, refusal, tarred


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
