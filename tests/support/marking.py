"""What a marker does in the review, in a real browser."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from playwright.sync_api import expect

from fenshu.review.live_gradebook import alias


@contextmanager
def forwarded(address):
    """Gives the review's address under another host name and port, as `ssh -L` does."""
    url = urlsplit(address)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection((url.hostname, url.port)) as review:
                other_end = {self.request: review, review: self.request}
                while True:
                    source = select.select(list(other_end), [], [])[0][0]
                    if not (data := source.recv(1 << 16)):
                        return
                    other_end[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://localhost:{server.server_address[1]}{url.path}"
        finally:
            server.shutdown()


class Marker:
    """One person with a browser of their own. Set `address` to take them to another review."""

    def __init__(self, browser, address, name):
        self.address, self.page = address, browser.new_context().new_page()
        self.page.goto(address)
        self.page.get_by_label("Your name").fill(name)
        self._follow(self.page.get_by_role("button", name="Use this name"))

    @property
    def answer(self):
        """The text of the written answer that is open, or None if the review has given them none."""
        written = self.page.locator(".columns .written")
        return written.inner_text().strip() if written.count() else None

    def start(self, question):
        self.page.goto(self.address)
        self._follow(self.page.get_by_role("link", name=question, exact=True))

    def give(self, score, comment=""):
        """Marks the written answer that is open, and moves to the next."""
        self.page.locator("[name=comment]").fill(comment)
        self.page.locator("[name=score]").fill(score)
        self._follow(self.page.get_by_role("button", name="Save, and next"))

    def open_student(self, key):
        self.page.goto(f"{self.address}student/{alias(key)}")

    def comment_on(self, question, line, text):
        """Comments on the line that holds `line`, on the student's page that is open."""
        self.page.locator(f"#q-{question} [data-position]", has_text=line).get_by_role("button").click()
        self._finish_comment(text)

    def change_comment(self, old, new):
        """An empty text removes the comment."""
        self.page.locator(".line-comment", has_text=old).get_by_role("button", name="Edit").click()
        self._finish_comment(new)

    def update_files(self):
        self.page.goto(self.address)
        self._follow(self.page.get_by_role("button", name="Update the files"))

    def _finish_comment(self, text):
        editor = self.page.get_by_label("Comment on this line")
        editor.fill(text)
        self.page.get_by_role("button", name="Save comment" if text else "Remove").click()
        expect(editor).to_have_count(0)

    def _follow(self, control):
        with self.page.expect_navigation():
            control.click()


def comments_on_lines(page):
    """Pairs the first comment of each line with that line, as a feedback page shows them."""
    pairs = page.locator(".code > :not(.line-comment) + .line-comment").evaluate_all(
        "comments => comments.map(comment => [comment.previousSibling.textContent.trim(), comment.textContent])"
    )
    return [tuple(pair) for pair in pairs]
