"""What goes back to Canvas, as its importers would read it."""

import io
import zipfile

import nbformat
import pytest

import importers
from fenshu.gradebook.records import Outline
from fenshu.intake.downloads.submission import Attachment
from gradebooks import OUTLINE, publish_marked, published, result_with, student


def test_canvas_gets_feedback_of_the_type_that_each_student_gave(tmp_path, capsys):
    names = {
        ("51", "901"): "lab.ipynb",
        ("52", "902"): "lab.zip",
        ("53", "903"): "lab.py",
        ("54", "904"): "lab.pdf",
        ("55", "905"): "lab.docx",
    }
    records = [
        student(f"s{id}", "team_2", id, attachment=Attachment(int(at), name))
        for (id, at), name in names.items()
    ]
    publish_marked(tmp_path, records, unmarked=["s53"])
    assert importers.canvas_gradebook(tmp_path / "canvas.csv", OUTLINE.title) == {
        "51": 4.5,
        "52": 3.5,
        "54": 1.5,
        "55": 1.5,
    }
    comments = dict(importers.canvas_comments(tmp_path / "feedback.zip", names).values())
    notebook = nbformat.reads(comments.pop("lab.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "4.5 / 5" in notebook.cells[0].source and "for s51" in notebook.cells[0].source
    assert b"for s52" in zipfile.ZipFile(io.BytesIO(comments.pop("lab.zip"))).read("feedback.html")
    assert all(line.startswith(b"#") for line in comments.pop("lab.py").splitlines())
    pdf = comments.pop("lab.pdf")
    assert pdf.startswith(b"%PDF") and b"for s54".hex().encode() in pdf
    assert not comments and "feedback of s55 under the name of their own file" in capsys.readouterr().err


@pytest.mark.parametrize(("stated", "in_canvas"), [(None, None), (100, 100), (100, None)])
def test_canvas_gets_the_right_share_of_a_stated_maximum(tmp_path, capsys, stated, in_canvas):
    (tmp_path / "marks.csv").write_text("submission,question,score\nmei,why,1\n")
    outline = Outline(OUTLINE.titles, OUTLINE.questions, points_possible=stated)
    published(tmp_path, outline, [(student("mei", "Mei", "1"), result_with())])
    assert importers.canvas_shares(tmp_path / "canvas.csv", OUTLINE.title, in_canvas) == {"1": 0.8}
    assert f"is out of {stated or 5}, and Canvas does not scale it" in capsys.readouterr().err


def test_members_of_a_canvas_group_share_feedback_only_if_it_is_the_same(tmp_path, capsys):
    attachments = {
        ("1", "901"): "lab.py",
        ("2", "901"): "lab.py",
        ("3", "902"): "lab.py",
        ("4", "902"): "lab.py",
    }
    records = [student(f"s{id}", "x", id, attachment=Attachment(int(at), "lab.py")) for id, at in attachments]
    marks = "submission,question,score\ns1,why,2\ns2,why,2\ns3,why,2\ns4,why,0\n"
    (tmp_path / "marks.csv").write_text(marks)
    published(tmp_path, OUTLINE, [(record, result_with()) for record in records])
    assert importers.canvas_gradebook(tmp_path / "canvas.csv", OUTLINE.title) == {
        "1": 5,
        "2": 5,
        "3": 5,
        "4": 3,
    }
    assert list(importers.canvas_comments(tmp_path / "feedback.zip", attachments)) == ["1"]
    assert "none for s3, s4" in capsys.readouterr().err
