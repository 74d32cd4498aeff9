"""`report.html`, without a browser."""

from gradebooks import published
from sample_class import CLASS, OUTLINE, published_class


def test_a_class_with_no_grade_still_gets_its_report(tmp_path):
    published(tmp_path, OUTLINE, CLASS[-2:])
    assert b"is a PDF" in (tmp_path / "report.html").read_bytes()


def test_a_traceback_is_for_staff_only(tmp_path):
    site = published_class(tmp_path)
    holders = [path.name for path in site.rglob("*.html") if b"SECRET TRACE" in path.read_bytes()]
    assert holders == ["report.html"]
