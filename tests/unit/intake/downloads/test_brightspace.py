"""Brightspace's download. Every name here is synthetic."""

from class_downloads import contents, found


def test_brightspace(download):
    files = {
        "101-77 - Mei Chen - Mar 1, 2026 1159 PM - pixels - final.ipynb": "a",
        "101-77 - Mei Chen - Mar 1, 2026 1159 PM - helper.py": "b",
        "102-77 - Ana Lopez-Diaz - 2 March, 2026 905 AM/pixels.ipynb": "c",
        "103-77 - Luc Roy- 2 mars 2026 14 h 05 - pixels.ipynb": "d",
        "index.html": "",
    }
    submissions, ignored = found(download(files))
    assert contents(submissions) == {
        "Mei Chen_101": {"pixels - final.ipynb": "a", "helper.py": "b"},
        "Ana Lopez-Diaz_102": {"pixels.ipynb": "c"},
        "Luc Roy_103": {"pixels.ipynb": "d"},
    }
    times = [str(submission.time) for submission in submissions.values()]
    assert times == ["2026-03-02 09:05:00", "2026-03-02 14:05:00", "2026-03-01 23:59:00"]
    assert list(ignored) == ["index.html"]
