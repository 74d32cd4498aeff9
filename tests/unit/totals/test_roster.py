"""Synthetic class lists, in the layouts of the systems and as spreadsheets save them."""

import pytest

from fenshu.errors import UserError
from fenshu.totals.identity import Identity
from fenshu.totals.roster import read_roster

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)\n,,,,,Manual Posting\n    Points Possible,,,,,5\n"
    '"Chen, Mei",101,007,mchen,A,4\n"Student, Test",999,,5f3a,A,\n'
)
ROSTERS = {
    "canvas": (CANVAS.encode(), Identity("Chen, Mei", {"number": "007", "login": "mchen", "canvas": "101"})),
    "moodle": (
        b'"First name","Last name","ID number","Email address",Groups\nMei,Chen,007,m@x.edu,Owls\n',
        Identity("Mei Chen", {"number": "007", "email": "m@x.edu"}),
    ),
    "gradescope": (
        b"Name,SID,Email,Role\nMei Chen,007,m@x.edu,Student\nLin Wu,,l@x.edu,TA\n",
        Identity("Mei Chen", {"number": "007", "email": "m@x.edu"}),
    ),
    "blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Chen"\t"Mei"\t"mchen"\t""\n'.encode("utf-16"),
        Identity("Mei Chen", {"login": "mchen"}),
    ),
    "brightspace": (
        b"OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#007,#mchen,Chen,Mei,#\n",
        Identity("Mei Chen", {"number": "007", "login": "mchen"}),
    ),
    "excel": (
        "Class list;\r\nName;ID\r\nGarcía, José;'007\r\n;\r\nGarcía, José;'007\r\n".encode("cp1252"),
        Identity("García, José", {"number": "007"}),
    ),
    "big5": ('學號,姓名\n="007",陳美\n'.encode("cp950"), Identity("陳美", {"number": "007"})),
}


def read(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    return list(read_roster(tmp_path / "roster.csv", {"josegarcia", "陳美"}).values())


@pytest.mark.parametrize("layout", ROSTERS)
def test_a_roster_gives_its_students_and_nobody_else(tmp_path, layout):
    data, student = ROSTERS[layout]
    assert read(tmp_path, data) == [student]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Mei Chen,7\n", "no header"),
        (b"name,id\n", "no student"),
        (b"name,id\nChen, Mei,7\n", "line 2: it has more cells"),
        (b"name,id\nMei,1.23E+11\n", "line 2: a spreadsheet has rounded"),
        ("name\nZoë\n".encode("cp1252"), "line 2: this is not UTF-8"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_roster_that_could_be_misread_is_refused(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, data)
