import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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
def mini_dist(tmp_path_factory):
    course = copy_of_mini_course(tmp_path_factory.mktemp("mini"))
    fenshu("release", cwd=course)
    return course / "dist" / "mini"


@pytest.fixture(scope="session")
def mini_bundle(mini_dist):
    return mini_dist / "autograder.zip"


def released_here(tmp_path_factory, *assignments):
    """Releasing the project's own course takes a while, so test processes share the one in dist/."""
    names = sorted(path.name for path in (ROOT / "assignments").iterdir())
    # Each process first takes those that no other is busy with.
    for patience in (0, -1):
        for name in names:
            with (
                suppress(Timeout),
                FileLock(tmp_path_factory.getbasetemp().parent / f"{name}.lock", timeout=patience),
            ):
                fenshu("release", name, cwd=ROOT)
    return ROOT / "dist"


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    return released_here(tmp_path_factory)


@pytest.fixture(scope="session")
def training_dist(tmp_path_factory):
    return released_here(tmp_path_factory, "training") / "training"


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
