"""A release on several cores leaves nothing running, however it is stopped."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from authoring import written
from running import survivors

NAMES = ["double", "twice"]
REFERENCE = "\n".join(f'def {name}(x):\n    """Twice x."""\n    return 2 * x' for name in NAMES)
CHECKS = """
import multiprocessing, os, time
from fenshu.course import Question

def draw(rng, size):
    if multiprocessing.parent_process():
        os.write(1, b"drawing\\n")
        time.sleep(100)
    return (rng.uniform(0, 50),)

""" + "".join(f"{name} = Question(inputs=draw)\n" for name in NAMES)
ON_TWO_CORES = """
import os, signal
from fenshu.cli import main
from fenshu.release import in_parallel
in_parallel._MIN_FUNCTIONS_EACH = 1
os.sched_getaffinity = lambda _: {0, 1}
signal.signal(signal.SIGINT, signal.default_int_handler)
main(["release"])
"""
STOPS = {
    "Ctrl-C": lambda release: os.killpg(release.pid, signal.SIGINT),
    "kill": lambda release: release.terminate(),
}


@pytest.mark.parametrize("stop", STOPS)
def test_no_process_is_left(tmp_path, stop):
    course, command = written(tmp_path, REFERENCE, CHECKS), [sys.executable, "-c", ON_TWO_CORES]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, start_new_session=True) as release:
        assert [release.stdout.readline(), release.stdout.readline()] == [b"drawing\n"] * 2
        main = psutil.Process(release.pid)
        started = [main, *main.children(recursive=True)]
        STOPS[stop](release)
        assert not survivors(started)
    assert not (course / "dist/lab").exists()
