import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import shutil
from contextlib import suppress

import pytest
from filelock import FileLock, Timeout
from hypothesis import settings

from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from running import ROOT, copy_of_mini_course, fenshu

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """All the processes of one run of the tests have this folder in common."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


def release_once(course, name, shared_folder, patience=-1):
    with FileLock(shared_folder / f"{name}.lock", timeout=patience):
        if not (done := shared_folder / f"{name}.released").exists():
            fenshu("release", name, cwd=course)
            done.touch()
    return course / "dist" / name


@pytest.fixture(scope="session")
def mini_dist(shared_folder, tmp_path_factory):
    """Each process gets a copy of the one release, with the course around it."""
    with FileLock(shared_folder / "course.lock"):
        if not (shared_folder / "course").exists():
            copy_of_mini_course(shared_folder)
    release_once(shared_folder / "course", "mini", shared_folder)
    return (
        shutil.copytree(shared_folder / "course", tmp_path_factory.mktemp("mini") / "course")
        / "dist"
        / "mini"
    )


@pytest.fixture(scope="session")
def mini_bundle(mini_dist):
    return mini_dist / "autograder.zip"


@pytest.fixture(scope="session")
def dist(shared_folder):
    """Releases the project's own course. Each process first takes the assignments that no other is busy with."""
    for patience in (0, -1):
        for path in sorted((ROOT / "assignments").iterdir()):
            with suppress(Timeout):
                release_once(ROOT, path.name, shared_folder, patience)
    return ROOT / "dist"


@pytest.fixture(scope="session")
def training_dist(shared_folder):
    return release_once(ROOT, "training", shared_folder)


@pytest.fixture(scope="module")
def grade(mini_bundle):
    """Grades one upload to the miniature assignment, in the sandbox."""
    with Bundle.unpacked(mini_bundle) as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

        def grade_one(data, name="work.py"):
            file = File(name, data.encode() if isinstance(data, str) else data)
            result = grade_upload([file], bundle, sandbox)
            assert result.status != "grader_fault", result.traceback
            return result

        grade_one.bundle = bundle
        yield grade_one
