"""A student works in real JupyterLab, from the first keystroke to the grade."""

import csv
import json
import os
import random
import re
import secrets
import shutil
import subprocess
import time
import zipfile
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from authoring import released
from kernels import unzip_handout
from running import BIN, fenshu

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
TIMEOUT_SECONDS = 180

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    # Otherwise only the cells in view are in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@contextmanager
def jupyterlab(folder, home):
    """Serves `folder` on loopback, with all of Jupyter's own files under `home`. Yields a URL maker."""
    for name, values in SETTINGS.items():
        path = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex()
    places = {f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")}
    command = [
        BIN / "jupyter-lab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    environment = os.environ | places | {"IPYTHONDIR": str(home / "ipython"), "JUPYTER_TOKEN": token}
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        # The server writes this page after its address file is complete.
        while not (home / "runtime" / f"jpserver-{server.pid}-open.html").exists():
            assert server.poll() is None and time.monotonic() < deadline, (home / "server.log").read_text()
            time.sleep(0.1)
        address = json.loads((home / "runtime" / f"jpserver-{server.pid}.json").read_text())["url"]
        yield lambda name: f"{address}lab/tree/{name}?reset&token={token}"
    finally:
        server.terminate()
        server.wait(TIMEOUT_SECONDS)


@pytest.fixture
def page():
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        yield page
        browser.close()


class Notebook:
    """Drives the open notebook. A cell is found by a piece of the text that it had when it was opened."""

    def __init__(self, page, path):
        self.page = page
        self._sources = [cell.source for cell in nbformat.read(path, 4).cells]
        expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(len(self._sources))
        # Until JupyterLab has restored its layout and read its shortcuts, a key may be lost.
        page.evaluate("jupyterapp.restored.then(() => null)")
        page.wait_for_function(
            "jupyterapp.commands.keyBindings.some(key => key.command === 'notebook:run-cell')"
        )
        # The toolbar shows "idle" even before there is a kernel, when a cell would not run.
        page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )

    def cell(self, text):
        (index,) = [index for index, source in enumerate(self._sources) if text in source]
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def edit(self, text, typed=None):
        """Puts the cursor in the cell, and types over it if asked."""
        cell = self.cell(text)
        editor = cell.locator(".cm-content")
        cell.scroll_into_view_if_needed()
        # A click may miss while the page is still being laid out.
        for _ in range(20):
            if editor.is_visible():
                editor.click()
            else:
                cell.dblclick()
            if editor.evaluate("editor => editor === document.activeElement"):
                break
        expect(cell).to_have_class(re.compile("jp-mod-active"))
        if typed:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.type(typed)

    def start(self, code, typed=None):
        """Starts the cell, and returns its output area."""
        prompt = self.cell(code).locator(".jp-InputPrompt")
        before = prompt.text_content()
        self.edit(code, typed)
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(prompt).not_to_have_text(before)
        return self.cell(code).locator(".jp-OutputArea").first

    def run(self, code, typed=None):
        output = self.start(code, typed)
        expect(self.cell(code).locator(".jp-InputPrompt")).not_to_contain_text("*")
        return output

    def export(self):
        """Runs the export, which saves by itself. JupyterLab ends every save by making a checkpoint."""
        with self.page.expect_response(
            lambda response: "/checkpoints" in response.url and response.request.method == "POST"
        ):
            return self.run("grader.export()")

    def save(self):
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")

    def on_screen(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.model.toString()").encode()

    def rename(self, old, new):
        self.page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text=old).click(button="right")
        self.page.get_by_role("menuitem", name="Rename Notebook").click()
        self.page.locator(".jp-Dialog input").fill(new)
        self.page.locator(".jp-Dialog").get_by_role("button", name="Rename").click()
        expect(self.page.locator(".lm-DockPanel-tabBar")).to_contain_text(new)


def test_a_student_answers_explores_renames_exports_and_is_graded(dist, tmp_path, page):
    handout = unzip_handout(dist / "pixels" / "pixels-en.zip", tmp_path / "work")
    with jupyterlab(handout.parent, tmp_path / "jupyter") as address_of:
        page.goto(address_of(handout.name))
        notebook = Notebook(page, handout)
        notebook.run("Grader(")
        expect(page.locator(".jp-MarkdownOutput img").first).to_have_js_property("naturalWidth", 660)
        notebook.run("def l1_distance")
        expect(notebook.run('check("l1_distance")')).to_contain_text("Not attempted")
        expect(notebook.run("probes.moved_cat")).to_contain_text("Finish l1_distance first")

        notebook.run("def l1_distance", "def l1_distance(a, b):\nreturn np.abs(a - b).sum()")
        expect(notebook.run('check("l1_distance")')).to_contain_text("uint8")
        notebook.run("def l1_distance", "def l1_distance(a, b):\nreturn np.abs(a.astype(float) - b).sum()")
        expect(notebook.run('check("l1_distance")')).to_contain_text("not yet the grade")

        probe = notebook.run("probes.moved_cat")
        expect(probe).to_contain_text("The nearest neighbour is the cat")
        picture = probe.locator("img").first
        unmoved = picture.get_attribute("src")
        probe.get_by_role("slider").first.press("ArrowRight")
        expect(probe).to_contain_text("The nearest neighbour is the dog")
        expect(probe).to_contain_text("5,640")
        expect(picture).not_to_have_attribute("src", unmoved)

        expect(probe.locator(".fenshu-still")).to_be_hidden()

        notebook.run("concept_photo_numbers = None", "concept_photo_numbers = 800 * 600 * 3")
        notebook.run("concept_chance = None", "concept_chance = 50")
        notebook.rename(handout.name, "my answers.ipynb")
        receipt = notebook.export()
        expect(receipt).to_contain_text("It holds my answers.ipynb")
        expect(receipt).to_contain_text("concept_photo_numbers 1440000")
        expect(receipt.get_by_role("alert")).to_contain_text("concept_hard_images, l2_distance")
        with page.expect_download() as download:
            receipt.get_by_role("link", name="Download pixels-submission.zip").click()
        upload = tmp_path / download.value.suggested_filename
        download.value.save_as(upload)

        notebook.save()
        # A copy gets a kernel of its own, as the notebook would on the next day.
        shutil.copy(handout.with_name("my answers.ipynb"), handout.with_name("tomorrow.ipynb"))
        page.goto(address_of("tomorrow.ipynb"))
        expect(page.locator(".fenshu-still")).to_be_visible()
        expect(page.locator(".fenshu-still")).to_contain_text("Run this cell again")
        expect(page.get_by_text("model not found")).to_be_hidden()

        notebook = Notebook(page, handout.with_name("tomorrow.ipynb"))
        notebook.run("Grader(")
        notebook.run("def l1_distance")
        probe = notebook.run("probes.moved_cat")
        expect(probe.get_by_role("slider").first).to_be_visible()
        page.get_by_title("Restart the kernel", exact=True).first.click()
        page.locator(".jp-Dialog").get_by_role("button", name="Confirm Kernel Restart").click()
        expect(probe.locator(".fenshu-still")).to_be_visible()
        expect(probe.get_by_role("slider").first).to_be_hidden()
        notebook.run("Grader(")  # The server cannot be stopped while its kernel is starting.

    assert zipfile.ZipFile(upload).namelist() == ["pixels.ipynb"]
    fenshu("grade", dist / "pixels" / "autograder.zip", upload, "--out", tmp_path / "grades")
    with (tmp_path / "grades" / "findings.csv").open(encoding="utf-8-sig") as file:
        findings = [row for row in csv.DictReader(file) if row["outcome"] != "unattempted"]
    assert {row["question"]: (row["outcome"], float(row["score"])) for row in findings} == {
        "concept_photo_numbers": ("passed", 2),
        "concept_chance": ("wrong", 0),
        "l1_distance": ("passed", 6),
    }
    with (tmp_path / "grades" / "grades.csv").open(encoding="utf-8-sig") as file:
        (grade,) = csv.DictReader(file)
    assert (grade["status"], float(grade["total"])) == ("graded", 8)


LESSON = [
    "def fit(gradient, steps):\n    w = 0.0\n    for _ in range(steps):\n        w -= 0.1 * gradient(w)\n    return w"
]
REFERENCE = """
def slope(w):
    "The derivative of (w - 3) ** 2."
    return 2 * (w - 3)

weight = fit(slope, steps=200)
count = 12
"""
CHECKS = """
from fenshu.course import *
slope = Question(points=4, inputs={"w": Scalar(-9, 9)})
weight = Value(points=2)
count = Number(points=1)
why = Written(points=3, rubric={"Names the minimum": 3})
"""
SLOPE, WEIGHT, COUNT, WHY = "def slope", "weight = None", "count = None", "*Write your answer here.*"
# The right answer to each question comes first.
ANSWERS = {
    SLOPE: ["def slope(w): return 2 * w - 6", "def slope(w): return 2 * w + 6", "def slope(w): return w +"],
    WEIGHT: ["weight = fit(slope, steps=200)", "weight = fit(slope, steps=20)", "weight = None"],
    COUNT: ["count = 12", "count = 13", "# count = 12"],
    WHY: ["It stops where <b>slope</b> is $0$.", "Old prose.", "Older prose."],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return released(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS, LESSON)


class Student:
    """Works on the small lab, and keeps every export beside what the screen showed at the time."""

    def __init__(self, page, path):
        self.notebook, self.path = Notebook(page, path), path
        self.zip = path.with_name("lab-submission.zip")
        self.uploads = {}
        self._file_count = 0
        self.notebook.run("Grader(")
        self.notebook.run("def fit")

    def answer(self, cell, version, runs=True):
        if runs and cell != WHY:
            self.notebook.run(cell, ANSWERS[cell][version])
        else:
            self.notebook.edit(cell, ANSWERS[cell][version])

    def back_up(self):
        shutil.copy(self.path, self._new_path())

    def rename(self):
        """Renames the open notebook, and leaves a backup under its old name."""
        old, self.path = self.path, self._new_path()
        self.notebook.rename(old.name, self.path.name)
        shutil.copy(self.path, old)

    def act_at_random(self, rng):
        action = rng.choice(["run", "run", "run", "edit", "edit", "save", "back up", "rename"])
        if action in ("run", "edit"):
            self.answer(rng.choice(list(ANSWERS)), rng.choice([0, 0, 1, 2]), runs=action == "run")
        elif action == "save":
            self.notebook.save()
        elif action == "back up":
            self.back_up()
        else:
            self.rename()

    def export(self, name):
        screen = self.notebook.on_screen()
        receipt = self.notebook.export()
        self.keep(name, screen, receipt)
        return receipt

    def keep(self, name, screen, receipt):
        expect(receipt).to_contain_text(f"It holds {self.path.name}.")
        assert cells_of(zipfile.ZipFile(self.zip).read("lab.ipynb")) == cells_of(screen), name
        self.uploads[name] = screen, self.zip.read_bytes()

    def _new_path(self):
        self._file_count += 1
        return self.path.with_name(f"lab ({self._file_count}).ipynb")


def cells_of(notebook):
    return [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(notebook)["cells"]]


def graded(lab, uploads, folder):
    """Grades every screen and its export, and returns each upload's marks by question."""
    (folder / "uploads").mkdir()
    for name, (screen, export) in uploads.items():
        (folder / "uploads" / f"{name}-screen.ipynb").write_bytes(screen)
        (folder / "uploads" / f"{name}-zip.zip").write_bytes(export)
    fenshu("grade", lab / "autograder.zip", folder / "uploads", "--out", folder / "grades", "--jobs", 1)
    marks = {}
    with (folder / "grades" / "findings.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            mark = float(row["score"]) if row["score"] else row["outcome"]
            marks.setdefault(row["submission"], {})[row["question"]] = mark
    return marks


@pytest.fixture
def student(lab, tmp_path, page):
    handout = unzip_handout(lab / "lab-en.zip", tmp_path / "work")
    with jupyterlab(handout.parent, tmp_path / "jupyter") as address_of:
        page.goto(address_of(handout.name))
        yield Student(page, handout)


def test_after_any_history_the_zip_and_the_screen_have_the_same_cells_and_marks(student, lab, tmp_path):
    student.answer(SLOPE, 1)
    student.answer(WEIGHT, 0)
    student.answer(COUNT, 0)
    student.answer(WHY, 1)
    student.answer(SLOPE, 0)
    student.notebook.save()
    student.export("fixed-after-training")

    student.answer(COUNT, 1)
    student.answer(COUNT, 0, runs=False)
    student.answer(WEIGHT, 1)
    student.answer(WEIGHT, 0, runs=False)
    student.export("discarded-attempts")

    student.rename()
    student.answer(WHY, 0)
    student.back_up()
    receipt = student.export("new-prose-beside-backups")
    expect(receipt).to_contain_text(f"why “{ANSWERS[WHY][0]}”")
    stated = list(student.uploads)

    for seed in range(4):
        rng = random.Random(seed)
        for _ in range(6):
            student.act_at_random(rng)
        student.export(f"history-{seed}")

    marks = graded(lab, student.uploads, tmp_path)
    for name in student.uploads:
        assert marks[f"{name}-zip"] == marks[f"{name}-screen"], name
    for name in stated:
        assert marks[f"{name}-zip"] == {"slope": 4, "weight": 2, "count": 1, "why": "pending"}, name
    assert len({str(mark) for mark in marks.values()}) > 1


def test_where_the_page_cannot_save_the_export_waits_for_the_student_or_for_stop(student, page):
    # As in an editor that runs no script from an output, only a real key press saves.
    page.evaluate("addEventListener('keydown', event => event.isTrusted || event.stopPropagation(), true)")
    output = student.notebook.start("grader.export()")
    expect(output).to_contain_text("Save the notebook now")
    student.back_up()
    student.answer(COUNT, 0, runs=False)
    screen = student.notebook.on_screen()
    page.keyboard.press("ControlOrMeta+s")
    student.keep("saved by hand", screen, output)
    expect(output).not_to_contain_text("Save the notebook now")

    expect(student.notebook.cell("grader.export()").locator(".jp-InputPrompt")).not_to_contain_text("*")
    output = student.notebook.start("grader.export()")
    expect(output).to_contain_text("Save the notebook now")
    page.get_by_title("Interrupt the kernel").first.click()
    expect(output).to_contain_text("The export was stopped")
    assert not student.zip.exists()
