"""What `fenshu grade` prints of a synthetic class."""

from gradebooks import published, student
from sample_class import CLASS, OUTLINE, RELU, SOFTMAX, graded


def test_a_small_class_is_listed_with_names_as_plain_text(capsys, tmp_path):
    published(tmp_path, OUTLINE, CLASS[1:])
    published(tmp_path, OUTLINE, [*CLASS, (student("odd", "[/red]\x1b[2J", "8"), graded(SOFTMAX, RELU))])
    text = capsys.readouterr().out
    for expected in ("1.5 / 10", "wrong_axis", "[/red]", "is a PDF", "ace: absent -> 10", "/report.html"):
        assert expected in text
    assert "\x1b" not in text


def test_a_large_class_is_summarised(capsys, tmp_path):
    published(
        tmp_path, OUTLINE, [(student(f"s{i}", "", str(i), "moodle"), CLASS[i % 3][1]) for i in range(90)]
    )
    text = capsys.readouterr().out
    assert "wrong_axis (60)" in text and "33%" in text and "90 graded" in text
    assert "s17" not in text
