"""Runs what an export holds as the grader will: in a new process, under its limits, among those files alone."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from fenshu_student.cases.checks import Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.notebook.handout import Handout
from fenshu_student.replay.first_run import FirstRun
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.launcher import Launcher
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.setup import Setup, preloads
from fenshu_student.replay.spawned import SpawnedWorkers
from fenshu_student.source.program import Program
from fenshu_student.source.restoring import restored


class Rehearsed(NamedTuple):
    finding: Finding
    """What the grader shows before grades are published."""
    reading: str
    """The answer itself, if it is short."""
    passes: list[Finding]
    """The findings of its passing attempts, which quote a short answer as it stands at its check and at the end."""


def rehearse(program: Program, handout: Handout, language: str) -> dict[str, Rehearsed]:
    with tempfile.TemporaryDirectory(prefix="fenshu-", ignore_cleanup_errors=True) as name:
        given, private = Path(name, "given"), Path(name, "private").resolve()
        for folder in (given, private):
            folder.mkdir()
        for file in (file for file in handout.shipped if (handout.folder / file).is_file()):
            (given / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(handout.folder / file, given / file)
        setup = Setup(
            str(private), handout.importable, preloads(program, handout.preload), handout.limits.memory_mb
        )
        folder_of_workers = Folder(private, Path(name, "kept"))
        launcher = Launcher(sys.executable, setup, _fonts())
        with SpawnedWorkers(folder_of_workers, given, handout.limits, launcher) as workers:
            first = FirstRun(restored(program), workers, Deadline.after(handout.limits.total_seconds))
            questions = [checks.for_program(first.program) for checks in handout.checks.values()]
            for checks in first.from_top_to_bottom(questions):
                first.public_at_check(checks)
            return {checks.id: _rehearsed(first, checks, language) for checks in questions}


def _rehearsed(first: FirstRun, checks: Checks, language: str) -> Rehearsed:
    visible = first.visible_attempt(checks)
    attempts = first.public_attempts(checks) if checks.is_set_by_its_cell else [visible]
    passes = [first.finding(attempt, language, final=False) for attempt in attempts if attempt.is_right]
    return Rehearsed(first.finding(visible, language, final=False), checks.reading(visible), passes)


def _fonts() -> dict[str, str]:
    """matplotlib would take seconds to list them again."""
    matplotlib = sys.modules.get("matplotlib")
    return {"MPLCONFIGDIR": matplotlib.get_cachedir()} if matplotlib else {}
