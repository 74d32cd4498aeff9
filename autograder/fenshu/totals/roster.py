"""The class list, as an LMS exports it or a person types it."""

import codecs
import re
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from fenshu.errors import UserError
from fenshu.gradebook.tables import read_table, unguarded
from fenshu.totals.identity import Identity, identity_of, words_of

# Where a roster has two headings for one thing, the earlier one here is read.
_HEADINGS = {
    "name": "full name, student name, name, student, last name first name, 姓名, 全名, 學生",
    "first": "first name, given name, first, vorname, prénom, 名字, 名",
    "last": "last name, surname, family name, last, nachname, nom, 姓氏, 姓",
    "email": "email, email address, student email, e-mail-adresse, 電子郵件, 電子郵件信箱, 電子信箱",
    "number": "sis user id, sid, student id, student number, student no, id number, org defined id, 學號, id",
    "login": "sis login id, user name, login, login id, net id, user id, 帳號",
    "canvas": "canvas id, canvas user id",
    "role": "role",
}
_STAFF = {"instructor", "teacher", "ta", "teachingassistant", "reader", "grader", "observer", "designer"}
_TEST_STUDENT = {"teststudent", "測試學生"}
# Excel saves a plain CSV in the code page of the computer's language.
_CODE_PAGES = ("cp1252", "cp950", "gb18030", "cp932", "cp949", "cp1250", "cp1251", "mac_roman")


def read_roster(path: Path, known_spellings: Set[str]) -> dict[int, Identity]:
    """Gives the students by line. A code page is used only if it spells a name as a gradebook does."""
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _students(path, "utf-16")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f'{path} is a workbook. Save it as "CSV UTF-8".')
    best, most = "utf-8-sig", 0
    if data.decode(errors="ignore").encode() != data:
        for encoding in _CODE_PAGES:
            with suppress(UserError):
                students = _students(path, encoding).values()
                beyond_ascii = [student for student in students if not student.name.isascii()]
                count = sum(bool(student.spellings & known_spellings) for student in beyond_ascii)
                if count > most:
                    best, most = encoding, count
    return _students(path, best)


def _students(path: Path, encoding: str) -> dict[int, Identity]:
    table = read_table(path, lambda cells: bool(_columns(cells).keys() - {"role"}), encoding)
    if table is None:
        raise UserError(f"{path} has no header that fenshu knows. Head its columns: name,id,email")
    header = table.lines[table.start].cells
    columns = _columns(header)
    students: dict[int, Identity] = {}
    seen = set()
    for line in table.lines[table.start + 1 :]:
        if line.cells == header:
            continue
        if "".join(line.cells[len(header) :]).strip():
            raise table.problem(line, "it has more cells than the header. Put a name with a comma in quotes.")
        row = {field: _text(line.cells[at]) for field, at in columns.items() if at < len(line.cells)}
        student = identity_of(
            _name(row), **{kind: row.get(kind, "") for kind in ("email", "number", "login", "canvas")}
        )
        if any(re.fullmatch(r"\d([.,]\d+)?E\+\d+", id, re.IGNORECASE) for id in student.ids.values()):
            raise table.problem(line, "a spreadsheet has rounded this id. Export the roster again.")
        # An export may list a student once for each of their sections.
        if _is_student(student, row.get("role", "")) and not (student.ids and repr(student) in seen):
            students[line.number] = student
            seen.add(repr(student))
    if not students:
        raise table.problem(table.lines[table.start], "no student is listed below this header.")
    return students


def _columns(cells: list[str]) -> dict[str, int]:
    if any(re.search(r"[;\t]", cell.strip()) for cell in cells[:2]):
        return {}  # The line was split at the wrong character.
    headings = [*map(_squeezed, cells)]
    # Only in Canvas's own export is a bare "ID" known to be Canvas's.
    present = {*headings}
    if "id" in present and ({"sisuserid", "sisloginid"} & present or {"student", "section"} <= present):
        headings[headings.index("id")] = "canvasid"
    columns: dict[str, int] = {}
    for field, names in _HEADINGS.items():
        for name in map(_squeezed, names.split(",")):
            if name in headings:
                columns.setdefault(field, headings.index(name))
    return columns


def _name(row: dict[str, str]) -> str:
    first, name, last = (row.get(field, "") for field in ("first", "name", "last"))
    if first and last:
        return name or f"{first} {last}"
    # Beside only one half of a name, "Name" may head the other half.
    return name if {*words_of(first + last)} < {*words_of(name)} else f"{first} {name} {last}".strip()


def _is_student(student: Identity, role: str) -> bool:
    if _squeezed(role) in _STAFF or not (student.words or student.ids):
        return False
    if _squeezed(student.name) == "pointspossible":
        return False
    return "number" in student.ids or not student.spellings & _TEST_STUDENT


def _text(cell: str) -> str:
    """Drops Brightspace's `#`, and the ways in which a spreadsheet is told to keep leading zeros."""
    return re.sub(r"""^="(.*)"$|^#|^'(?=\d)""", r"\1", unguarded(cell.strip()))


def _squeezed(text: str) -> str:
    return "".join(words_of(text))
