"""Feedback as a PDF."""

import re

from fenshu.lms.pdf import text_as_pdf


def test_a_pdf_is_whole_or_not_written():
    pdf = text_as_pdf("Très bien (1)\n做得很好\n" * 40)
    start = int(pdf.split()[-2])
    offsets = re.findall(rb"(\d{10}) 00000 n", pdf[start:])
    assert pdf[start:].startswith(b"xref") and len(offsets) == pdf.count(b"endobj")
    assert all(pdf[int(at) :].startswith(b"%d 0 obj" % number) for number, at in enumerate(offsets, 1))
    assert b"/Count 2" in pdf and pdf.count("做得很好".encode("utf-16-be").hex().encode()) == 40
    assert text_as_pdf("잘했어요") is None
