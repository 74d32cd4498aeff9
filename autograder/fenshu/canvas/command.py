"""The `fenshu canvas` commands. Every start of `fenshu` imports this file, so it imports little."""

import importlib.util
import os
from pathlib import Path

import click

from fenshu.errors import UserError

TOKEN_VARIABLE = "CANVAS_TOKEN"


@click.group()
def canvas() -> None:
    """Fetch submissions from Canvas, and send marks and feedback back, with the token in CANVAS_TOKEN.

    Canvas makes an access token under Account, Settings. It goes only to
    the ADDRESS on the command line, never to one that a folder holds.
    """


@canvas.command()
@click.argument("address")
@click.option(
    "--out",
    metavar="FOLDER",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to start or add to.",
)
def pull(address: str, out: Path) -> None:
    """Fetch an assignment's submissions into a folder, for `fenshu grade`.

    ADDRESS is that of the assignment's page. A later pull fetches only what is new. Exits with 1 if a file
    could not be fetched.
    """
    _require_canvasapi()
    from fenshu.canvas.pull import pull_class

    raise SystemExit(pull_class(address, out, _token()))


@canvas.command()
@click.argument("out", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("address")
@click.option("--yes", is_flag=True, help="Send without asking.")
@click.option(
    "--overwrite",
    metavar="SUBMISSION",
    multiple=True,
    help="Replace this student's mark in Canvas, whoever gave it.",
)
def push(out: Path, address: str, yes: bool, overwrite: tuple[str, ...]) -> None:
    """Send totals and feedback to Canvas. It first shows what would change, and asks.

    DIR is the --out of `fenshu grade`, into which a pulled folder was graded. ADDRESS is that of the
    assignment's page. Exits with 1 if Canvas refused a student, or changed them meanwhile.
    """
    _require_canvasapi()
    from fenshu.canvas.push import push_class

    raise SystemExit(push_class(out, address, _token(), overwrite, ask=not yes))


def _require_canvasapi() -> None:
    if importlib.util.find_spec("canvasapi") is None:
        raise UserError(
            "`fenshu canvas` needs the package canvasapi. Install fenshu with its extra `canvas`, or run "
            "`pip install canvasapi` where fenshu is installed."
        )


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        raise UserError(f"Set {TOKEN_VARIABLE} to an access token. Canvas makes one under Account, Settings.")
    # The HTTP library would quote such a token in its own error.
    if not all("!" <= character <= "~" for character in token):
        raise UserError(
            f"{TOKEN_VARIABLE} holds a space or another character that no token has. Copy it again."
        )
    return token
