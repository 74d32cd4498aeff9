"""A student works on the sample assignment in Chromium on two days, and the site is corrected in between."""

import csv
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import sample_course
from lab import Notebook, serving, type_over, visit
from playwright.sync_api import Page, expect
from sample_course import ANSWERS, ID

_SETUP, _DATA, _EXPORT = "Grader(", "read_weights", "grader.export"
_ENDLESS = "def histogram(labels):\n while True:\n  try:\n   while True: pass\n  except: pass"
_SLIDER = "import ipywidgets; ipywidgets.IntSlider(7)"


def fenshu(course: Path, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "fenshu", *arguments], cwd=course, check=True)


def shows(output: str, *texts: str) -> None:
    assert "Traceback" not in output and all(text in output for text in texts), (
        f"expected {texts} in:\n{output}"
    )


def work(folder: Path) -> None:
    course = folder / "course"
    sample_course.write(course)
    fenshu(course, "release", "--site")
    handout = course / f"dist/{ID}/student/en/{ID}.ipynb"
    with serving(course) as host:
        address = f"{host}/dist/{ID}/site/"
        with visit(address, folder) as page:
            page.screenshot(path=folder / "entry.png")
            page.get_by_text("English").click()
            _first_day(Notebook(page, handout), folder)
        sample_course.write(course, weights="4,5,6")
        fenshu(course, "release", "--site")
        with visit(f"{address}open/en/", folder) as page:
            upload = _second_day(Notebook(page, handout), folder)
        with visit(f"{address}open/zh-TW/", folder) as page:
            notebook = Notebook(page, course / f"dist/{ID}/student/zh-TW/{ID}.ipynb")
            shows(notebook.run(_SETUP), "瀏覽器")
            shows(notebook.run('check("histogram")'), "○ histogram")
            shows(notebook.run(_EXPORT), "瀏覽器無法試跑")
            page.screenshot(path=folder / "chinese.png")
    _grade(course, upload, folder)


def _first_day(notebook: Notebook, folder: Path) -> None:
    page, started = notebook.page, time.monotonic()
    shows(notebook.run(_SETUP), "saved in this browser")
    print(f"The first cell took {time.monotonic() - started:.1f} s.")
    shows(notebook.run(_DATA), "2.0 (2, 3) 分數")
    page.screenshot(path=folder / "start.png")
    for answer, verdict in (
        (_ENDLESS, "stopped"),
        ("def histogram(labels): return np.bincount(labels)", "✗ histogram"),
        ("def histogram(labels): return np.add.reduceat(np.ones(9), labels)", "? histogram"),
    ):
        notebook.run("def histogram", answer)
        shows(notebook.run('check("histogram")'), verdict)
    page.screenshot(path=folder / "not-judged.png")
    shows(notebook.run("faces =", _SLIDER))
    expect(notebook.cell("faces =").locator(".widget-readout")).to_have_text("7")
    for cell, answer in ANSWERS.items():
        shows(notebook.run(cell, answer))
    for name in ("histogram", "arrangements", "squared_length", "rolls"):
        shows(notebook.run(f'check("{name}")'), f"✓ {name}")
    shows(notebook.run('check("centred")'), "○ centred")
    _write_module(page)
    shows(notebook.run('check("centred")'), "✓ centred")
    shows(notebook.run(_EXPORT), "Exported", "not run just once")
    # The student does not save this last change.
    notebook.edit("answer here", "Because the integers wrap round.")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(1)
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)


def _write_module(page: Page) -> None:
    for name in ("kit", "tools.py"):
        page.locator(".jp-DirListing-item", has_text=name).dblclick()
    page.locator(".jp-FileEditor .cm-content").click()
    type_over(page, sample_course.MODULE_ANSWER)
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.locator(".lm-TabBar-tab", has_text=f"{ID}.ipynb").click()


def _second_day(notebook: Notebook, folder: Path) -> Path:
    page, upload = notebook.page, folder / "uploads" / "student.zip"
    expect(notebook.cell("def rolls")).to_contain_text(ANSWERS["def rolls"])
    notebook.edit(_SETUP)
    notebook.choose("Kernel", "Restart Kernel and Clear Outputs of All Cells")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(notebook.cell(_SETUP).locator(".jp-OutputArea-output")).to_have_count(0)
    notebook.choose("Kernel", "Restart Kernel and Run All Cells")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    link = notebook.cell(_EXPORT).get_by_role("link")
    notebook.cell(_EXPORT).scroll_into_view_if_needed()
    expect(link).to_be_visible()
    receipt = notebook.output(_EXPORT)
    shows(receipt, "cannot rehearse", "kit/tools.py", "wrap round")
    assert "Warning" not in receipt, receipt
    with page.expect_download() as download:
        link.click()
    assert download.value.suggested_filename == f"{ID}-submission.zip", download.value.suggested_filename
    download.value.save_as(upload)
    page.screenshot(path=folder / "export.png")
    with zipfile.ZipFile(upload) as archive:
        assert sorted(archive.namelist()) == [f"{ID}.ipynb", "kit/tools.py"], archive.namelist()
    shows(notebook.run("faces =", "weighted"), "158")  # It rests on the corrected data.
    return upload


def _grade(course: Path, upload: Path, folder: Path) -> None:
    fenshu(course, "grade", ID, upload.parent, "--out", folder / "grades")
    with (folder / "grades/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    marks = [
        float(row[name])
        for name in (*(cell.split()[-1] for cell in ANSWERS if "def" in cell), "centred", "weighted", "faces")
    ]
    assert sum(marks) == sample_course.AUTOMATIC_POINTS, row
