"""Grades one upload in the release's environment, from whichever Python asks."""

import subprocess
import sys
from pathlib import Path

import msgspec

import fenshu
import fenshu_student
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.grading.result import Result
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import files_at
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.replay.interpreter import command, own_variables


def grade_one(bundle: Bundle, upload: Path, isolation: str, build: bool) -> Result:
    """With `build`, an environment that this machine lacks is fetched."""
    python = bundle.equipment.python(build)
    if python.notice:
        print(python.notice, file=sys.stderr)
    if python.executable == sys.executable:
        with Sandbox(bundle.equipment, isolation, meanwhile=bundle.get_ready) as sandbox:
            return grade_upload(files_at(upload), bundle, sandbox)
    words = command(
        python.executable, [fenshu, fenshu_student], __name__, str(bundle.folder), str(upload), isolation
    )
    done = subprocess.run(words, capture_output=True, cwd=bundle.folder, env=own_variables(python.executable))
    if done.returncode:
        raise UserError(done.stderr.decode(errors="replace"))
    return msgspec.json.decode(done.stdout, type=Result)


def main(source: str, upload: str, isolation: str) -> None:
    output, sys.stdout = sys.stdout.buffer, sys.stderr  # A judge may print.
    try:
        output.write(
            msgspec.json.encode(grade_one(Bundle(Path(source)), Path(upload), isolation, build=False))
        )
    except UserError as error:
        sys.exit(str(error))
