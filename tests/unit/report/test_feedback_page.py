"""A student's page, without a browser."""

import re
from dataclasses import replace

import pytest

from fenshu_student.cases.finding import Finding
from gradebooks import published, student
from sample_class import OUTLINE, SOFTMAX, answer, graded, published_class


@pytest.mark.parametrize(
    ("body", "quoted", "marked"),
    [
        ("\ty = x\n\treturn\ty", "return y", ["    return  y"]),
        ("  return " + "9" * 400, "return " + "9" * 293, ["  return " + "9" * 400]),
        ("  if x:\n    return x\n  return x", "return x", []),
        ("\n  return x", "", []),
    ],
)
def test_the_line_at_fault_is_marked_only_if_it_is_certain(tmp_path, body, quoted, marked):
    relu = replace(answer("relu", 0), finding=Finding("wrong", "", line=quoted), code=f"def relu(x):\n{body}")
    published(tmp_path, OUTLINE, [(student("a"), graded(SOFTMAX, relu))])
    page = (tmp_path / "submissions/a/feedback.html").read_text(encoding="utf-8")
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page) == marked


def test_a_students_page_gives_each_groups_points(tmp_path):
    site = published_class(tmp_path)
    pages = (path.read_text(encoding="utf-8") for path in site.glob("submissions/*/feedback.html"))
    shown = {figure for page in pages for figure in re.findall(r'typical <span class="figure">(.*?)<', page)}
    assert shown == {"1.5/1.5", "0/1.5"}
