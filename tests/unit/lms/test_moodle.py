"""What goes back to Moodle, as its importers would read it."""

import csv
import io
import itertools
import re
from dataclasses import replace
from datetime import datetime

import pytest

import importers
from fenshu.errors import UserError
from fenshu.intake.downloads.times import time_if_certain
from fenshu.lms.moodle import Worksheet
from gradebooks import publish_marked, student, table

ENGLISH = "Participant ", "Identifier", "Grade", "Last modified (grade)"
SHEETS = {
    ENGLISH: (
        'Identifier,"Full name","Marker 1",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Online text","Last modified (grade)","Feedback comments"\n'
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
        for id, group in ((1, "Owls"), (2, "Foxes"), (3, "Foxes"), (4, "Bees"))
    )
)


@pytest.mark.parametrize("words", SHEETS, ids=["en", "de", "zh_tw"])
def test_moodle_gets_final_marks_in_any_language(tmp_path, words):
    records = [student("mei", "Mei O_Chen", "11", "moodle"), student("lin", "Lin Wu", "12", "moodle")]
    publish_marked(tmp_path, records, unmarked=["lin"], worksheet=SHEETS[words].encode())
    assert importers.moodle_grades(tmp_path / "moodle.csv", words, 5) == {"11": 4.5}
    files = importers.moodle_feedback(tmp_path / "feedback.zip")
    assert files.keys() == {"11", "12"} and "for mei" in files["11"] and "for mei" not in files["12"]
    if words == ENGLISH:
        assert table(tmp_path / "moodle.csv")[1][-2:] == ["'=1+1", "-"]
    Worksheet(tmp_path / "moodle.csv").date_uploads(records)
    assert str(records[0].uploads[0].time) == "2026-03-02 10:15:00"


@pytest.mark.parametrize("words", SHEETS, ids=["en", "de", "zh_tw"])
def test_a_worksheets_columns_may_stand_in_any_order(tmp_path, words):
    text = SHEETS[words].lstrip("\ufeff")
    lines = list(csv.reader(io.StringIO(text), delimiter=";" if ";" in text else ","))
    path, grades = tmp_path / "sheet.csv", []
    for step, shift in itertools.product((1, -1), range(len(lines[0]))):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows((line[shift:] + line[:shift])[::step] for line in lines)
        mei = student("mei", "Mei O_Chen", "11", "moodle")
        grades = grades or publish_marked(tmp_path / "out", [mei]).grades
        worksheet = Worksheet(path)
        worksheet.date_uploads([mei])
        path.write_bytes(worksheet.filled(grades, worksheet.roster([mei])))
        assert importers.moodle_grades(path, words, 5) == {"11": 4.5}
        assert str(mei.uploads[0].time) == "2026-03-02 10:15:00"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("lunes, 2 de marzo de 2026, 22:15", "03-02 22:15"),
        ("Montag, 2. Ma\u0308rz 2026, 22:15", "03-02 22:15"),
        ("lundi 2 mars 2026, 22:15", "03-02 22:15"),
        ("понедельник, 2 марта 2026, 22:15", "03-02 22:15"),
        ("maanantaina 2. maaliskuuta 2026, 22.15", "03-02 22:15"),
        ("Thứ Hai, 2 tháng 3 2026, 10:15 PM", "03-02 22:15"),
        ("2026년 3월 2일 월요일 오후 10:15", "03-02 22:15"),
        ("Δευτέρα, 2 Μαρτίου 2026, 12:15 π.μ.", "03-02 00:15"),
        ("petak, 2. listopada 2026, 22:15", "10-02 22:15"),
        ("poniedziałek, 2 listopada 2026, 22:15", "11-02 22:15"),
        ("2 listopada 2026, 22:15", None),
        ("3/2/2026 22:15", None),
    ],
)
def test_a_time_of_submission_is_read_in_any_language_if_it_is_certain(text, meant):
    time = time_if_certain(text)
    assert (time and f"{time:%m-%d %H:%M}") == meant


GERMAN = list(SHEETS)[1]
IN_GERMAN = (
    "ID,Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
    'Teilnehmer/in11,Mei,Abgegeben,"1,50","5,00","Montag, 2. März 2026, 10:15","Dienstag, 3. März 2026, 09:00",alt\n'
    'Teilnehmer/in12,Lin,Abgegeben,,"5,00","Montag, 2. März 2026, 10:15",-,\n'
)


@pytest.mark.parametrize(("allow_newer", "second"), [(False, None), (True, 3.5)])
def test_a_second_import_takes_the_marks_and_keeps_moodles_comments(tmp_path, capsys, allow_newer, second):
    """The first had a mark before the worksheet was downloaded, and the second got feedback after."""
    students = [student("mei", "Mei", "11", "moodle"), student("lin", "Lin", "12", "moodle")]
    publish_marked(tmp_path, students, worksheet=IN_GERMAN.encode())
    records = {
        "11": {"grade": 1.5, "comment": "neu", "modified": datetime(2026, 3, 3, 9, 0, 30)},
        "12": {"grade": None, "comment": "gut", "modified": datetime(2026, 3, 4)},
    }
    importers.moodle_import(
        tmp_path / "moodle.csv", GERMAN, 5, records, "Feedback als Kommentar", allow_newer
    )
    assert [(record["grade"], record["comment"]) for record in records.values()] == [
        (4.5, "neu"),
        (second, "gut"),
    ]
    assert 'tick "Allow updating records' in capsys.readouterr().err


def test_a_total_above_the_maximum_arrives_as_the_maximum(tmp_path):
    mei, path = student("mei", "Mei", "11", "moodle"), tmp_path / "moodle.csv"
    (grade,) = publish_marked(tmp_path, [mei], worksheet=IN_GERMAN.encode()).grades
    worksheet = Worksheet(path)
    path.write_bytes(worksheet.filled([replace(grade, total=6)], worksheet.roster([mei])))
    assert importers.moodle_grades(path, GERMAN, 5) == {"11": 5}


def test_comments_are_left_out_wherever_they_stand(tmp_path):
    lines = list(csv.reader(io.StringIO(IN_GERMAN)))
    path = tmp_path / "sheet.csv"
    for step, shift in itertools.product((1, -1), range(len(lines[0]))):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows((line[shift:] + line[:shift])[::step] for line in lines)
        worksheet = Worksheet(path)
        assert b"Kommentar" not in worksheet.filled([], worksheet.roster([]))
        assert not worksheet.has_unread_due_dates


def test_without_a_worksheet_no_page_is_named_for_moodle(tmp_path, capsys):
    publish_marked(tmp_path, [student("a", "Foxes", "1", "moodle")])
    assert importers.moodle_feedback(tmp_path / "feedback.zip") == {}
    assert "Give --worksheet" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("foxes", "owls", "bees", "current", "older"),
    [
        ("71", "72", "73", "1234", "1234"),
        ("71", "72", None, "123", ""),
        ("1", "72", "4", "14", "234"),
        ("2", "4", None, "23", "2"),
    ],
)
def test_each_member_of_a_group_gets_its_feedback_and_nobody_else_does(
    tmp_path, capsys, foxes, owls, bees, current, older
):
    """A group without an id here handed in nothing, and its id is 3."""
    ids, members = {"Foxes": foxes, "Owls": owls, "Bees": bees}, {"Foxes": "23", "Owls": "1", "Bees": "4"}
    records = [student(name, name, id, "moodle") for name, id in ids.items() if id]
    publish_marked(tmp_path, records, worksheet=GROUPS.encode())
    marks = importers.moodle_grades(tmp_path / "moodle.csv", ENGLISH, 100)
    assert marks == {"1": 70, "2": 90, "3": 90} | ({"4": 50} if bees else {})
    told = capsys.readouterr().err
    assert "scaled from 5" in told and ("`submissions` folder" in told) == (older != "1234")
    for groups, reached in [({id or "3": members[name] for name, id in ids.items()}, current), (None, older)]:
        files = importers.moodle_feedback(tmp_path / "feedback.zip", groups)
        files = {id: page for id, page in files.items() if id in ("1", "2", "3", "4")}
        assert "".join(sorted(files)) == reached
        assert all(id in members[re.search(r">for (\w+)<", page)[1]] for id, page in files.items())


def test_a_folder_that_fits_two_groups_marks_neither(tmp_path, capsys):
    sheet = GROUPS.replace("Owls", "A/1").replace("Bees", "A1").replace("Foxes", "A.1")
    records = [student("a", "A.1", "71", "moodle"), student("b", "A1", "72", "moodle")]
    publish_marked(tmp_path, records, worksheet=sheet.encode())
    assert importers.moodle_grades(tmp_path / "moodle.csv", ENGLISH, 100) == {"2": 90, "3": 90}
    assert "no row for b" in capsys.readouterr().err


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
