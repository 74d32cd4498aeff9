"""Blackboard's download. Every name here is synthetic."""

from class_downloads import contents, found
from fenshu.intake.downloads.submission import Student


def test_blackboard(download):
    files = {
        "Lab_1 pixels_m_chen_attempt_2026-03-01-23-58-10.txt": "Name: 陳美 (m_chen)\r\nAssignment: Lab_1 pixels",
        "Lab_1 pixels_m_chen_attempt_2026-03-01-23-58-10_pixels.ipynb": "a",
        "Lab_1 pixels_m_chen_attempt_2026-03-01-23-58-10_my_helper.py": "b",
        "Lab_1 pixels_s007_Versuch_2026-03-02-08-00-00.txt": "",
        "Lab_1 pixels_s007_Versuch_2026-03-02-08-00-00_pixels.ipynb": "c",
        "Lab_1 pixels_typist_attempt_2026-03-01-10-00-00.txt": "d",
    }
    submissions, _ = found(download(files))
    assert contents(submissions) == {
        "m_chen": {"pixels.ipynb": "a", "my_helper.py": "b"},
        "s007": {"pixels.ipynb": "c"},
        "typist": {"receipt.txt": "d"},
    }
    assert submissions["m_chen"].students == (Student("陳美", "m_chen"),)
    assert submissions["m_chen"].time.isoformat() == "2026-03-01T23:58:10"
