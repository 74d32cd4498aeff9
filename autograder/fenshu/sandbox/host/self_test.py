"""Proves the sandbox before any submission runs: a worker tries what a submission must not manage."""

import os
from collections.abc import Iterable
from pathlib import Path

from fenshu_student.cases.observation import Raised
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.workers import Workers
from fenshu_student.source.cell import Cell
from fenshu_student.source.plan import plain_plan
from fenshu_student.source.program import Program

_PROBE = """
import errno, os, socket

def manages(attempt):
    try:
        attempt()
    except (OSError, ImportError):
        return False
    return True

def run_a_program():
    try:
        os.execv("/", ["/"])
    except OSError as error:
        if error.errno == errno.EPERM:  # Anything else means that the kernel went on to look at the file.
            raise

breaches = [f"a worker can read {path}" for path in SECRETS if manages(lambda: open(path, "rb").close())]
breaches += [what for what, attempt in {
    "a worker can write outside its private folder": lambda: open(OUTSIDE, "a").close(),
    "a worker can open a socket": lambda: socket.socket().close(),
    "a worker can signal the grader": lambda: os.kill(GRADER, 0),
    "a worker can run another program": run_a_program,
    "a worker can leave its process group": lambda: os.setpgid(0, 0),
    "a worker can make a link": lambda: os.symlink("/", "link"),
}.items() if manages(attempt)]
if not all(manages(lambda: __import__(name)) for name in ("colorsys", "cmath", "numpy.polynomial")):
    breaches.append("a worker cannot import Python's or NumPy's modules; make them readable by every user")
if not manages(lambda: open(os.path.join(os.environ["TMPDIR"], "probe"), "w").close()):
    breaches.append("a worker cannot write in its private folder; set TMPDIR to another folder")
raise RuntimeError(breaches[0] if breaches else "none")
"""


class Breach(Exception):
    pass


def prove(workers: Workers, isolation: str, test_file: Path, secrets: Iterable[Path]) -> None:
    test_file.write_text("A worker must not be able to read this.")
    # Under Landlock it is open to all, so that nothing but the allow-list keeps it closed.
    test_file.chmod(0o666 if isolation == "landlock" else 0o600)
    closed = [*map(str, (test_file, *secrets)), f"/proc/{os.getpid()}/mem"]
    if isolation == "landlock":
        # The starter course's solutions are installed with this file. The variables of a grader in a
        # container are no secret: gVisor shows them to every user, so `run_autograder` clears them.
        closed += [__file__, f"/proc/{os.getpid()}/environ"]
    source = f"SECRETS, OUTSIDE, GRADER = {closed!r}, {str(test_file)!r}, {os.getpid()}\n{_PROBE}"
    program = Program((Cell("self-test", source),))
    workers.furnish(program)
    playback = Playback(workers, plain_plan(program), Deadline.after(600), 1)
    playback.shell_at(1)
    report = playback.troubles.get(0)
    if not isinstance(report, Raised) or report.kind != "RuntimeError":
        raise Breach(f"the self-test did not finish: {report}")
    if report.message != "none":
        raise Breach(report.message)
