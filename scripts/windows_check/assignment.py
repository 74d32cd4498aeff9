"""An author's edits to the assignment that `fenshu new demo` writes."""

from pathlib import Path

_SETTINGS = """format = 1
title = "第一次作業"
languages = ["zh-TW"]
files = ["data"]

[limits]
seconds = 2
cell_seconds = 15
total_seconds = 280

[late]
due = 2026-03-01T23:59:00
zone = "Asia/Taipei"
percent_per_day = 10
"""
_CHECKS = "\nreading_sum = Value(points=2)\n\nwhy = Written(points=1)\n"
# The sum needs 64 bits, and a C `long` on Windows has 32.
_READINGS = "2000000000\n2000000000\n7\n"
_REFERENCE = '\nreading_sum = np.loadtxt("data/讀數 1.txt", dtype=int).sum()\n'
_LESSON = """
## 總和

把 `data/讀數 1.txt` 裡的數加起來。

```python question="reading_sum"
```

## 為什麼

為什麼平移不會改變結果？

```python question="why"
```
"""


def edit(course: Path) -> None:
    asked, secret = course / "assignments" / "demo", course / "solutions" / "demo"
    lesson = (asked / "lesson.en.md").rename(asked / "lesson.zh-TW.md")
    checks = _read(asked / "checks.py").replace("Example, Question", "Example, Question, Value, Written")
    texts = {
        asked / "assignment.toml": _SETTINGS,
        asked / "checks.py": checks + _CHECKS,
        lesson: _read(lesson) + _LESSON,
        secret / "reference.py": _read(secret / "reference.py") + _REFERENCE,
    }
    for path, text in texts.items():
        # Notepad may save a byte-order mark too.
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    (asked / "data").mkdir()
    (asked / "data" / "讀數 1.txt").write_text(_READINGS, encoding="utf-8", newline="\r\n")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
