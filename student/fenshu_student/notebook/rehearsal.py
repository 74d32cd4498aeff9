"""Runs what an export holds as the grader will: in a new process, under its limits, among those files alone."""

import shutil
import sys
import tempfile
from pathlib import Path

from fenshu_student.notebook.handout import Handout
from fenshu_student.replay.first_run import Sitting, find_standings
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.setup import Setup, preloads
from fenshu_student.replay.spawned import SpawnedWorkers
from fenshu_student.source.program import Program


def rehearse(program: Program, handout: Handout) -> dict[str, Sitting]:
    with tempfile.TemporaryDirectory(prefix="fenshu-", ignore_cleanup_errors=True) as name:
        given, private = Path(name, "given"), Path(name, "private").resolve()
        for folder in (given, private):
            folder.mkdir()
        for file in (each for each in handout.shipped if (handout.folder / each).is_file()):
            (given / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(handout.folder / file, given / file)
        setup = Setup(
            str(private), handout.importable, preloads(program, handout.preload), handout.limits.memory_mb
        )
        folder_of_workers = Folder(private, Path(name, "kept"))
        with SpawnedWorkers(
            folder_of_workers, given, handout.limits, sys.executable, setup, _fonts()
        ) as workers:
            deadline = Deadline.after(handout.limits.total_seconds)
            standings = find_standings(program, list(handout.checks.values()), workers, deadline)
            return {standing.checks.id: standing.best for standing in standings}


def _fonts() -> dict[str, str]:
    """matplotlib would take seconds to list them again."""
    matplotlib = sys.modules.get("matplotlib")
    return {"MPLCONFIGDIR": matplotlib.get_cachedir()} if matplotlib else {}
