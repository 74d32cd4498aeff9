"""The entry point for `otter run`: a plugin that keeps the upload out of Otter's kernel.

That kernel starts in the submission's folder, where it would import an uploaded `otter.py`, and Otter
unpickles any `.OTTER_LOG` that it finds there. So the upload is moved away and graded in the sandbox,
and the kernel gets an empty notebook, in which the bundle's test files read the result.
"""

import os
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from otter.plugins import AbstractOtterPlugin

from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.grading.result import Result
from fenshu.one_upload import grade_one
from fenshu.report.gradescope import final_text, staff_text
from fenshu_student.cases.case import PUBLIC

_RESULT = Path("../results/fenshu.json")
_EMPTY_NOTEBOOK = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


class Plugin(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        submission = Path(self.submission_path)
        folder, upload = submission.parent, submission.parent.with_name("upload")
        upload.mkdir()
        for path in list(folder.iterdir()):
            if path.name != "tests":  # Otter has just replaced this with the bundle's.
                path.rename(upload / path.name)
        submission.write_text(_EMPTY_NOTEBOOK if submission.suffix == ".ipynb" else "")
        if not (upload / "__init__.py").stat().st_size:
            (upload / "__init__.py").unlink()  # Otter's own.
        isolation = "none" if os.environ.get("FENSHU_NO_WALL") == "1" else "landlock"
        self.result = grade_one(Bundle(folder.with_name("source")), upload.resolve(), isolation, build=True)
        if self.result.status != "rejected" and self.result.automatic_total is None:
            # Otter would show a missing mark as 0.
            raise UserError(staff_text(self.result))
        (folder / _RESULT).write_bytes(msgspec.json.encode(self.result))

    def before_execution(self, submission: Any) -> Any:
        # Otter has read the empty stand-in. Under a name such as otter.py it would hide a real module.
        Path(self.submission_path).unlink()
        return submission

    def after_grading(self, results: Any) -> None:
        if self.result.message:
            results.set_output(self.result.message.replace("&", "&amp;").replace("<", "&lt;"))
        for question in self.result.questions:
            if question.id in results.test_files and not question.written:
                # Otter adds up the groups; the charge for a changed argument and the rounding are ours.
                results.update_score(question.id, question.score)


def assert_group(question: str, group: str) -> None:
    """Each hidden Otter test calls this."""
    result = _result()
    if result.status == "rejected":
        raise AssertionError(result.message)
    marked = next(answer for answer in result.questions if answer.id == question)
    if group == PUBLIC:
        if marked.public.outcome != "passed":
            raise AssertionError(marked.public.text())
    elif marked.finding.outcome != "passed":
        failed = [hidden.id for hidden in marked.groups[1:] if not hidden.passed]
        if not failed and marked.groups:
            failed = [marked.groups[-1].id]
        # Only the first group that failed tells the finding.
        if not failed or group == failed[0]:
            raise AssertionError(final_text(marked))
        if group in failed:
            raise AssertionError("✗")


@cache
def _result() -> Result:
    return msgspec.json.decode(_RESULT.read_bytes(), type=Result)
