"""Serves the review on this machine alone, until it is stopped."""

import os
import secrets
import signal
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

import waitress

from fenshu.batch.amend import write_files
from fenshu.errors import UserError
from fenshu.gradebook.folder_state import load_state
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.review.app import make_app
from fenshu.review.live_gradebook import LiveGradebook


def serve(out: Path, port: int, opens_browser: bool) -> None:
    out_paths = ResultPaths(out)
    if not load_state(out_paths).is_current:
        write_files(out)
    gradebook, token = LiveGradebook(out_paths), secrets.token_urlsafe(24)
    with gradebook.opened():  # This reports a mistake in the staff's files, and loads the first page's data.
        pass
    try:
        server = waitress.create_server(make_app(gradebook, token), host="127.0.0.1", port=port, threads=8)
    except OSError as error:
        raise UserError(f"Port {port} cannot be used: {error.strerror}. Choose another --port.") from None
    address = f"http://127.0.0.1:{server.effective_port}/{token}/"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(
            f"Review: {address}\nAnyone on this machine with that address can change marks. Ctrl-C stops.",
            flush=True,
        )
        if opens_browser and sys.stdout.isatty():
            _open_browser(out_paths.private / "review.html", address)
        server.run()
    server.close()
    with gradebook.opened() as view:
        is_behind = gradebook.are_files_behind(view)
    if is_behind:
        try:
            write_files(out)
        except UserError as error:
            raise UserError(
                f"{error} Your marks are saved, and the next `fenshu grade` applies them."
            ) from None


def _open_browser(page: Path, address: str) -> None:
    """The address goes through a private file, since other users can read the browser's command line."""
    page.unlink(missing_ok=True)
    with open(os.open(page, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="ascii") as file:
        file.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">')
    webbrowser.open(page.resolve().as_uri())
