"""Lets an author run a lesson's cells while it is open as a notebook."""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from fenshu.course.folder import Course
from fenshu.course.load import opened


def preview() -> None:
    """Gives the calling notebook NumPy, the reference's names, and a `grader` that is always ready."""
    folder = Path.cwd()
    with opened(Course.around(folder), folder.name) as assignment:
        names = {
            key: value for key, value in vars(assignment.reference.module).items() if not key.startswith("__")
        }
        language = assignment.settings.languages[0]
    grader = SimpleNamespace(ready=lambda *_: True, check=lambda *_: None, language=language, is_authors=True)
    sys._getframe(1).f_globals.update({"np": np, "grader": grader, **names})
