"""`otter_warm.py BUNDLE OUT SECONDS NOTEBOOK...`, in Otter's environment. The import and one grading go untimed."""

import json
import signal
import sys
import time
from pathlib import Path
from typing import NoReturn

import psutil
from otter.api import grade_submission

bundle, out, max_seconds, *notebooks = sys.argv[1:]


def give_up(*_: object) -> NoReturn:
    """Otter has no time limit outside its containers."""
    for kernel in psutil.Process().children(recursive=True):
        kernel.kill()
    raise TimeoutError


def total(path: str) -> float:
    signal.alarm(int(max_seconds))
    try:
        return grade_submission(path, bundle, quiet=True).total
    except TimeoutError:
        return 0
    finally:
        signal.alarm(0)


signal.signal(signal.SIGALRM, give_up)
total(notebooks[0])
start = time.perf_counter()
totals = {Path(path).stem: total(path) for path in notebooks}
Path(out).write_text(json.dumps({"seconds": time.perf_counter() - start, "totals": totals}))
