"""What goes back to Canvas and Moodle, as their importers would read it."""

import io
import zipfile

import nbformat
import pytest

import importers
from fenshu.errors import UserError
from fenshu.intake.downloads.submission import Attachment
from fenshu.lms.moodle import Worksheet
from gradebooks import OUTLINE, published, result_with, student

ENGLISH = "Participant ", "Identifier", "Grade", "Last modified (grade)"
SHEETS = {
    ENGLISH: (
        'Identifier,"Full name","ID number",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Online text","Last modified (grade)","Feedback comments"\n'
        '"Participant 11","Mei O\'Chen",5,Submitted,,5.00,Yes,"Monday, 2 March 2026, 10:15 AM",=1+1,-,"- see me"\n'
        '"Participant 12","Lin Wu",5,Submitted,5.00,5.00,Yes,-,,-,\n'
        '"Participant 13","No Show",5,"No submission",,5.00,Yes,-,,-,\n'
    ),
    ("Teilnehmer/in", "ID", "Bewertung", "Zuletzt geändert (Bewertung)"): (
        "\ufeffID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\r\n"
        "Teilnehmer/in11;O'Chen, Mei;Abgegeben;1,50;5,00;Ja;Montag, 2. März 2026, 10:15;-\r\n;;;;;;;\r\n"
        "Teilnehmer/in12;Wu, Lin;Abgegeben;;5,00;Ja;-;-\r\n"
    ),
    ("參與者", "識別碼", "成績", "最後修改的(得分)"): (
        "識別碼,全名,狀態,成績,最高成績,可以更改成績,最後修改的(作業),最後修改的(得分)\n"
        '參與者11,"Mei O\'Chen",已繳交,,5.00,是,"2026年 03月 2日(週一) 10:15",-\n參與者12,"Lin Wu",已繳交,,5.00,是,-,-\n'
    ),
}
GROUPS = (
    'Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Last modified (grade)"\n'
    + "".join(
        f"Participant {id},Name {id},Submitted,{group},,100.00,Yes,-,-\n"
        for id, group in ((1, "Group B"), (2, "Group A"), (3, "Group A"), (4, "Group C"))
    )
)


def publish_marked(out, records, unmarked=(), **options):
    """The first gets 4.5 of 5, the second 3.5, and so on."""
    out.mkdir(exist_ok=True)
    marks = (f"{each.key},why,1.5,for {each.key}\n" for each in records if each.key not in unmarked)
    (out / "marks.csv").write_text("submission,question,score,comment\n" + "".join(marks), encoding="utf-8")
    published(
        out,
        OUTLINE,
        [(each, result_with(score=max(0, 3 - at))) for at, each in enumerate(records)],
        **options,
    )


@pytest.mark.parametrize("words", SHEETS, ids=["en", "de", "zh_tw"])
def test_moodle_gets_final_marks_in_any_language(tmp_path, words):
    records = [student("mei", "Mei O_Chen", "11", "moodle"), student("lin", "Lin Wu", "12", "moodle")]
    publish_marked(tmp_path, records, unmarked=["lin"], worksheet=SHEETS[words].encode())
    assert importers.moodle_grades(tmp_path / "moodle.csv", words, 5) == {"11": 4.5}
    files = importers.moodle_feedback(tmp_path / "feedback.zip")
    assert files.keys() == {"11", "12"} and "for mei" in files["11"] and "for mei" not in files["12"]
    if words == ENGLISH:
        assert ",'=1+1,-,- see me" in (tmp_path / "moodle.csv").read_text(encoding="utf-8")
    Worksheet(tmp_path / "moodle.csv").date_uploads(records)
    assert str(records[0].uploads[0].time) == ("None" if "ID" in words else "2026-03-02 10:15:00")


def test_each_member_of_a_group_gets_its_mark_and_nobody_else_does(tmp_path, capsys):
    records = [student("a", "Group A", "1", "moodle"), student("b", "Group B", "4", "moodle")]
    publish_marked(tmp_path, records)
    assert importers.moodle_feedback(tmp_path / "feedback.zip") == {}
    assert "Give --worksheet" in capsys.readouterr().err
    publish_marked(tmp_path, records, worksheet=GROUPS.encode())
    assert importers.moodle_grades(tmp_path / "moodle.csv", ENGLISH, 100) == {"1": 70, "2": 90, "3": 90}
    assert "scaled from 5" in capsys.readouterr().err
    files = importers.moodle_feedback(tmp_path / "feedback.zip")
    assert {id: "for a<" in page for id, page in files.items()} == {"1": False, "2": True, "3": True}


def test_another_assignments_worksheet_gives_nobody_a_mark(tmp_path, capsys):
    publish_marked(tmp_path, [student("kim", "Kim Lee", "11", "moodle")], worksheet=SHEETS[ENGLISH].encode())
    assert importers.moodle_grades(tmp_path / "moodle.csv", ENGLISH, 5) == {}
    assert "no row for kim" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "told"),
    [("a,b\n1,2\n", "not a grading worksheet"), (GROUPS.replace("100.00", "Pass"), "type to Point")],
)
def test_a_worksheet_that_cannot_be_filled_in_is_refused(tmp_path, text, told):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(UserError, match=told):
        Worksheet(tmp_path / "sheet.csv")


def test_canvas_gets_feedback_of_the_type_that_each_student_gave(tmp_path, capsys):
    names = {
        ("51", "901"): "lab.ipynb",
        ("52", "902"): "lab.zip",
        ("53", "903"): "lab.py",
        ("54", "904"): "lab.pdf",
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
    }
    comments = dict(importers.canvas_comments(tmp_path / "feedback.zip", names).values())
    notebook = nbformat.reads(comments.pop("lab.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "4.5 / 5" in notebook.cells[0].source and "for s51" in notebook.cells[0].source
    assert b"for s52" in zipfile.ZipFile(io.BytesIO(comments.pop("lab.zip"))).read("feedback.html")
    assert all(line.startswith(b"#") for line in comments.pop("lab.py").splitlines())
    assert not comments and "will not take the feedback of s54" in capsys.readouterr().err
