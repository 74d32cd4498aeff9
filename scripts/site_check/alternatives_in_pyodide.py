"""Runs in Pyodide. The reference and every right alternative of an assignment must pass their public check."""

import sys
import time
from contextlib import redirect_stdout
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from fenshu_student import Grader
from fenshu_student.notebook.handout import this_handout

answers = []


def alternative(*, of: str) -> Any:
    return lambda function: answers.append((of, function)) or function


sys.dont_write_bytecode = True
sys.path.append("/solutions")
sys.modules["fenshu"] = sys.modules["fenshu.course"] = SimpleNamespace(alternative=alternative)
with redirect_stdout(None):  # Node has no drive, and the grader would say so.
    grader = Grader("")
reference = vars(import_module("reference"))
import_module("alternatives")
answers += [(name, reference[name]) for name, checks in this_handout().checks.items() if checks.is_called]
failed, slowest = 0, 0.0
for question, answer in answers:
    started = time.monotonic()
    finding = grader.check(question, reference | {question: answer}).finding
    slowest = max(slowest, time.monotonic() - started)
    if finding.outcome != "passed" or finding.mistake:
        failed += 1
        print(f"{answer.__name__}: {finding.text()}")
print(
    f"{len(answers) - failed} of {len(answers)} right answers pass in Pyodide. The slowest check took {slowest:.1f} s."
)
assert answers and not failed
