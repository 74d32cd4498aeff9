"""Proves the wall before any submission runs: a worker tries what a submission must not manage."""

import os
from typing import TYPE_CHECKING

from fenshu.sandbox import channel
from fenshu.sandbox.top_level import Step
from fenshu_student import codec

if TYPE_CHECKING:
    from fenshu.sandbox.sandbox import Sandbox

_PROBE = """
import os, socket

def manages(attempt):
    try:
        attempt()
    except (OSError, ImportError):
        return False
    return True

breaches = [f"a worker can read {path}" for path in SECRETS if manages(lambda: open(path, "rb").close())]
breaches += [what for what, attempt in {
    "a worker can write outside its scratch folder": lambda: open(OUTSIDE, "a").close(),
    "a worker can open a socket": lambda: socket.socket().close(),
    "a worker can signal the judge": lambda: os.kill(JUDGE, 0),
    "a worker can start a process": lambda: os.fork() or os._exit(0),
}.items() if manages(attempt)]
if not all(manages(lambda: __import__(name)) for name in ("colorsys", "cmath", "numpy.polynomial")):
    breaches.append("a worker cannot import Python's or NumPy's modules; make them readable by every user")
if not manages(lambda: open(os.path.join(os.environ["TMPDIR"], "probe"), "w").close()):
    breaches.append("a worker cannot write in its scratch folder; set TMPDIR to another folder")
breaches = breaches[:1]
"""


class Breach(Exception):
    pass


def prove(sandbox: "Sandbox") -> None:
    canary = sandbox.folder / "canary"
    canary.write_text("A worker must not be able to read this.")
    # Under Landlock it is open to all, so that nothing but the allow-list keeps it closed.
    canary.chmod(0o666 if sandbox.wall == "landlock" else 0o600)
    secrets = [str(path) for path in (canary, *sandbox.environment.secrets)] + [
        f"/proc/{os.getpid()}/environ"
    ]
    if sandbox.wall == "landlock":
        secrets.append(__file__)  # The starter course's solutions are installed with this file.
    source = f"SECRETS, OUTSIDE, JUDGE = {secrets!r}, {str(canary)!r}, {os.getpid()}\n{_PROBE}"
    worker = sandbox.launch()
    try:
        probe = Step(0, compile(source, "<canary>", "exec"), frozenset(), False)
        worker.request("load", {"__main__": [tuple(probe)]}, {}, (), set(), 0)
        worker.request("read", "breaches")
        while (frame := worker.receive())[0] != channel.ANSWERS:
            pass
    finally:
        worker.close()
    breaches = codec.loads(frame[1])
    if breaches != []:
        raise Breach(breaches[0] if isinstance(breaches, list) else "the canary check did not finish")
