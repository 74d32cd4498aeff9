"""Serves a site on loopback, and drives its JupyterLab in a Chromium that can reach nothing else."""

import json
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, expect, sync_playwright

TIMEOUT_SECONDS = 180
_OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
]


class _Host(SimpleHTTPRequestHandler):
    """Like many hosts, it lets a browser keep each file for a day."""

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def visit(address: str, folder: Path) -> Iterator[Page]:
    """Each visit is a new browser process, with the profile that is kept in `folder`."""
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            folder / "profile",
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=_OFFLINE,
            viewport={"width": 1280, "height": 900},
        )
        page = browser.new_page()
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        try:
            page.goto(address)
            yield page
        finally:
            page.screenshot(path=folder / "last.png")
            browser.close()


class Notebook:
    """Drives the open notebook. A cell is found by a piece of the text that it has in the handout."""

    def __init__(self, page: Page, handout: Path) -> None:
        self.page = page
        self._sources = ["".join(cell["source"]) for cell in json.loads(handout.read_bytes())["cells"]]
        self._cells = page.locator(".jp-NotebookPanel:visible .jp-Cell")
        # The tabs of the last visit open first, and the link's notebook after them.
        expect(self._cells.first).to_contain_text(self._sources[0].strip("# \n"))
        expect(page.locator(".jp-Notebook-ExecutionIndicator:visible")).to_have_attribute(
            "data-status", "idle"
        )

    def cell(self, text: str) -> Locator:
        return self._cells.nth(next(at for at, source in enumerate(self._sources) if text in source))

    def edit(self, text: str, typed: str = "") -> None:
        cell = self.cell(text)
        cell.scroll_into_view_if_needed()
        editor = cell.locator(".cm-content")
        # A click may miss while the page is still being laid out.
        for _ in range(20):
            if editor.is_visible():
                editor.click()
            else:
                cell.dblclick()
            if editor.evaluate("editor => editor === document.activeElement"):
                break
        if typed:
            type_over(self.page, typed)

    def run(self, text: str, typed: str = "") -> str:
        """Runs the cell, after typing over it if asked, and gives its output."""
        prompt = self.cell(text).locator(".jp-InputPrompt")
        self.edit(text, typed)
        self.page.evaluate("prompt => prompt.textContent = ''", prompt.element_handle())
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(prompt).to_have_text(re.compile(r"\[\d+\]"))
        return self.output(text)

    def output(self, text: str) -> str:
        return "\n".join(self.cell(text).locator(".jp-OutputArea-output").all_inner_texts())

    def choose(self, menu: str, item: str) -> None:
        self.page.locator(".lm-MenuBar-itemLabel", has_text=menu).click()
        self.page.locator(".lm-Menu-itemLabel", has_text=item).click()


def type_over(page: Page, text: str) -> None:
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
