"""The time limit that a browser uses, which has no threads."""

import pytest

from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import BASE
from running import ROOT, run

SCRIPT = """
import sys
if not hasattr(sys, "monitoring"):
    sys.exit(print("too old"))
from fenshu_student import time_limit as module
from fenshu_student.time_limit import TimeIsUp, time_limit
module.IN_BROWSER, module.threading.Thread = True, None

def plain():
    while True: pass

def swallowing():
    while True:
        try:
            while True: pass
        except: pass

def recursive(depth=80):
    return depth and recursive(depth - 1) + recursive(depth - 1)

def within_a_longer_limit():
    with time_limit(1000):
        plain()

for endless in (plain, swallowing, recursive, within_a_longer_limit):
    try:
        with time_limit(0.02):
            endless()
    except TimeIsUp:
        print(endless.__name__)
with time_limit(1000):
    print(sum(number for number in range(5)))
print(sys.gettrace(), [*filter(None, map(sys.monitoring.get_tool, range(6)))])
"""


def test_every_kind_of_endless_code_is_stopped_and_nothing_is_left_behind():
    python = python_for(BASE).executable
    printed = run(python, "-c", SCRIPT, timeout=60, PYTHONPATH=str(ROOT / "student")).stdout
    if "too old" in printed:
        pytest.skip("sys.monitoring needs Python 3.12")
    assert printed.split() == [
        "plain",
        "swallowing",
        "recursive",
        "within_a_longer_limit",
        "10",
        "None",
        "[]",
    ]
