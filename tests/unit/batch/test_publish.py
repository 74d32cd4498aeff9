"""From a ledger to the files of a results folder."""

from datetime import datetime, timezone

from fenshu.gradebook.records import Outline
from fenshu.grading.late import LateRule
from fenshu.report.feedback_page import Feedback
from gradebooks import published, student, table, totals
from sample_class import CLASS, OUTLINE, QUESTIONS, RELU, SOFTMAX, graded


def test_canvas_gets_only_marks_that_are_certain(tmp_path):
    summary = published(tmp_path, OUTLINE, [*CLASS, (student("again", "Again", "4"), graded(SOFTMAX, RELU))])
    header, maxima, *rows = table(tmp_path / "canvas.csv")
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", OUTLINE.title]
    assert maxima == ["Points Possible", "", "", "", "", "10"]
    assert {row[1]: row[5] for row in rows} == {"001": "10", "2": "1.5", "3": "4", "5": "0"}
    concerns = {label: [grade.key for grade in some] for (label, _), some in summary.concerns.items()}
    assert concerns["same student"] == ["again", "markup"]
    published(tmp_path / "plain", OUTLINE, [(student("a", system=""), graded(SOFTMAX, RELU))])
    assert not (tmp_path / "plain/canvas.csv").exists()


def test_only_pages_that_would_differ_are_made_again(tmp_path, monkeypatch):
    made, html = [], Feedback.html
    monkeypatch.setattr(Feedback, "html", lambda self: made.append(self.grade.key) or html(self))

    def remade(outline=OUTLINE, results=CLASS[:3]):
        made.clear()
        published(tmp_path, outline, results)
        return sorted(made)

    everyone, page = remade(), tmp_path / "submissions/ace/feedback.html"
    first, archive = page.read_bytes(), (tmp_path / "feedback.zip").read_bytes()
    assert remade() == [] and (tmp_path / "feedback.zip").read_bytes() == archive
    for spoil in (page.unlink, lambda: page.write_text("edited")):
        spoil()
        assert remade() == ["ace"] and page.read_bytes() == first
    (tmp_path / "marks.csv").write_text("submission,question,score,comment\nace,relu,,Neat\n")
    assert remade() == ["ace"] and b"Neat" in page.read_bytes()
    assert remade(results=[(student("ace", "Ace", "001"), CLASS[3][1]), *CLASS[1:3]]) == ["ace"]
    remade()
    monkeypatch.setattr("fenshu.batch.publish.own_code_digest", lambda: "another version")
    assert remade() == everyone
    assert remade(Outline({"en": "Renamed"}, QUESTIONS)) == everyone


def test_an_untimed_upload_does_not_undo_lateness_and_a_rejected_one_costs_nothing(tmp_path, capsys):
    outline = Outline(OUTLINE.titles, QUESTIONS, LateRule(datetime(2026, 3, 1, tzinfo=timezone.utc), 10))
    late, again = {"system": "moodle", "time": datetime(2026, 3, 2, 12)}, student("again", system="moodle")
    again.uploads += student("again", **late).uploads
    again.uploads.reverse()
    published(tmp_path, outline, [(again, CLASS[0][1]), (student("pdf", **late), CLASS[-2][1])])
    assert totals(tmp_path) == {"again": "8", "pdf": "rejected"}
    printed = capsys.readouterr()
    assert "as late as the one before: again" in printed.err and printed.out.count("lateness") == 1
