"""The figures and patterns of a synthetic class."""

from gradebooks import published
from sample_class import CLASS, OUTLINE


def test_the_summary(tmp_path):
    summary = published(tmp_path, OUTLINE, CLASS)
    assert (summary.mean, summary.median) == (3.7, 3)
    assert summary.histogram() == [1, 1, 0, 1, 1, 0, 0, 0, 0, 1]
    assert summary.tallies[0][1:] == (2.1, 19.5, 1, 2, 1, 1, 0)
    named, unnamed = summary.patterns("softmax")
    assert (named.mistake, len(named.grades), named.example.headline) == (
        "wrong_axis",
        2,
        "Each row is one image.",
    )
    assert [len(pattern.grades) for pattern in (unnamed, *summary.patterns("relu"))] == [1, 2]
    assert [label for label, _ in summary.concerns] == ["blank", "rejected", "grader fault"]
