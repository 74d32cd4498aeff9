"""A student's session in real JupyterLab, from the first keystroke to the grade."""

import csv
import json
import os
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

from kernels import unzip_handout
from running import BIN, fenshu

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 180

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    # Otherwise only the cells in view are in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@contextmanager
def jupyterlab(folder, home):
    """Serves `folder` on loopback, with all of Jupyter's own files under `home`. Yields a file's address."""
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
    ]
    environment = os.environ | places | {"IPYTHONDIR": str(home / "ipython"), "JUPYTER_TOKEN": token}
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        # The server writes this page after its address file is complete.
        while not (home / "runtime" / f"jpserver-{server.pid}-open.html").exists():
            assert server.poll() is None and time.monotonic() < deadline, (home / "server.log").read_text()
            time.sleep(0.1)
        address = json.loads((home / "runtime" / f"jpserver-{server.pid}.json").read_text())["url"]
        yield lambda name: f"{address}lab/tree/{name}?reset&token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE)


@pytest.fixture
def page():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        browser.close()


class Notebook:
    """The open notebook. A cell is known by a piece of the code that the handout gave it."""

    def __init__(self, page, path):
        self.page = page
        self._sources = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
        expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(len(self._sources))

    def run(self, code, typed=None):
        """Runs the cell, after typing over it if asked, and returns its output area."""
        (index,) = [index for index, source in enumerate(self._sources) if code in source]
        cell = self.page.locator(".jp-Notebook .jp-CodeCell").nth(index)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.text_content()
        editor = cell.locator(".cm-content")
        cell.scroll_into_view_if_needed()
        # A click may miss while the page is still being laid out.
        for _ in range(20):
            editor.click()
            if editor.evaluate("editor => editor === document.activeElement"):
                break
        expect(cell).to_have_class(re.compile("jp-mod-active"))
        if typed:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.type(typed)
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(prompt).not_to_have_text(before)
        expect(prompt).not_to_contain_text("*")
        return cell.locator(".jp-OutputArea").first

    def rename(self, old, new):
        self.page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text=old).click(button="right")
        self.page.get_by_role("menuitem", name="Rename Notebook").click()
        self.page.locator(".jp-Dialog input").fill(new)
        self.page.locator(".jp-Dialog").get_by_role("button", name="Rename").click()
        expect(self.page.locator(".lm-DockPanel-tabBar")).to_contain_text(new)


def test_a_student_answers_explores_renames_exports_unsaved_and_is_graded(dist, tmp_path, page):
    handout = unzip_handout(dist / "pixels" / "pixels-en.zip", tmp_path / "work")
    untouched = handout.read_bytes()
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
        receipt = notebook.run("grader.export()")
        expect(receipt).to_contain_text("It holds my answers.ipynb")
        expect(receipt).to_contain_text("concept_photo_numbers 1440000")
        expect(receipt.get_by_role("alert")).to_contain_text("concept_hard_images, l2_distance")
        with page.expect_download() as download:
            receipt.get_by_role("link", name="Download pixels-submission.zip").click()
        upload = tmp_path / download.value.suggested_filename
        download.value.save_as(upload)
        assert handout.with_name("my answers.ipynb").read_bytes() == untouched

        page.keyboard.press("ControlOrMeta+s")
        expect(page.locator(".lm-DockPanel-tabBar .jp-mod-dirty")).to_have_count(0)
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
