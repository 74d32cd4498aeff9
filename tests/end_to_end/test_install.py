"""fenshu as a new user gets it: installed into a clean environment, away from the checkout."""

import csv
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from fenshu.sandbox.host.sandbox import has_landlock
from running import BIN, ROOT, run

SOURCES = {
    "autograder/fenshu": "fenshu",
    "student/fenshu_student": "fenshu_student",
    "assignments": "fenshu/starter/assignments",
    "solutions": "fenshu/starter/solutions",
}
LITTER = (
    "autograder/fenshu/__pycache__/cli.cpython-311.pyc",
    "solutions/pixels/__pycache__/reference.cpython-311.pyc",
    "assignments/pixels/.ipynb_checkpoints/lesson-checkpoint.md",
    "assignments/pixels/.ruff_cache/entry",
)
RIGHT = 'def center_columns(X):\n    return X - X.mean(axis=0)\n\nconcept_shift = "B"\n'
READS = """
try:
    open({path!r}).read()
    concept_shift = "B"
except PermissionError:
    concept_shift = "A"
"""
needs_landlock = pytest.mark.skipif(not has_landlock(), reason="`fenshu grade` needs Landlock")


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def sources_in(folder):
    return {name for name in files_in(folder) if "__pycache__" not in name and "/." not in f"/{name}"}


def uv(*arguments, cwd):
    """Setting up `.venv` leaves every package in uv's cache. The index is asked only if that was emptied."""
    if run(BIN / "uv", "--offline", *arguments, cwd=cwd, check=False).returncode:
        run(BIN / "uv", *arguments, cwd=cwd)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The working tree as a repository of its own, with the litter that use leaves."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for name in LITTER:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("litter")
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        run(*git, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, cwd=checkout)
    (path,) = folder.glob("*.whl")
    return path


class Installed:
    def __init__(self, folder, requirement):
        self.folder, self.course, self.bin = folder, folder / "course", folder / "environment" / "bin"
        uv("venv", "--python", sys.executable, "environment", cwd=folder)
        pins = ("--constraints", ROOT / "requirements" / "development.txt")
        uv("pip", "install", "--python", self.bin / "python", *pins, requirement, cwd=folder)
        where = self.run("python", "-c", "import fenshu; print(fenshu.__path__[0])", cwd=folder)
        self.package = Path(where.strip())

    def run(self, program, *arguments, cwd=None):
        clean = {"PATH": f"{self.bin}:/usr/bin:/bin", "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
        return run(self.bin / program, *arguments, cwd=cwd or self.course, **clean).stdout

    def totals(self, name, uploads, *flags):
        (self.folder / name).mkdir()
        for file, text in uploads.items():
            (self.folder / name / file).write_text(text, encoding="utf-8")
        out = self.folder / f"{name}-grades"
        self.run("fenshu", "grade", "small", self.folder / name, "--out", out, "--jobs", 1, *flags)
        assert (out / "report.html").is_file()
        with (out / "grades.csv").open(encoding="utf-8-sig") as file:
            return {row["submission"]: float(row["total"]) for row in csv.DictReader(file)}


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, checkout, wheel, tmp_path_factory):
    requirement = wheel if request.param == "wheel" else f"git+{checkout.as_uri()}"
    installed = Installed(tmp_path_factory.mktemp("installed"), requirement)
    installed.run("fenshu", "init", "course", cwd=installed.folder)
    installed.run("fenshu", "new", "small")
    installed.run("fenshu", "release", "small")
    return installed


def test_the_wheel_holds_every_source_and_no_cache(checkout, wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {
        f"{to}/{name}" for source, to in SOURCES.items() for name in sources_in(checkout / source)
    }
    assert packed >= {
        "fenshu/release/package/templates/setup.sh",
        "fenshu/report/templates/report.html.j2",
        "fenshu/course/new_assignment/checks.py.txt",
        "fenshu/starter/assignments/transforms/lesson.zh-TW.md",
        "fenshu/starter/solutions/pixels/reference.py",
        "fenshu/starter/solutions/training/test_digits.csv",
    }


def test_init_copies_the_starter_course_from_the_installed_package(installed, checkout):
    assert installed.package.is_relative_to(installed.folder)
    for part in ("assignments", "solutions"):
        copied = {name for name in files_in(installed.course / part) if not name.startswith("small/")}
        assert copied == sources_in(checkout / part)


def test_a_new_assignment_verifies(installed):
    assert "small: proved." in installed.run("fenshu", "verify", "small")


@needs_landlock
def test_a_release_grades_a_class(installed):
    dist = installed.course / "dist" / "small"
    uploads = {
        "solution.ipynb": (dist / "solution/small.ipynb").read_text(encoding="utf-8"),
        "blank.ipynb": (dist / "student/en/small.ipynb").read_text(encoding="utf-8"),
        "slip.py": RIGHT.replace('"B"', '"C"'),
    }
    assert installed.totals("class", uploads) == {"solution": 4, "blank": 0, "slip": 3}


@needs_landlock
def test_a_submission_cannot_read_the_installed_solutions(installed):
    secret = installed.package / "starter/solutions/pixels/reference.py"
    uploads = {"reader.py": RIGHT.replace('concept_shift = "B"', READS.format(path=str(secret)))}
    assert installed.totals("open", uploads, "--no-wall") == {"reader": 4}
    assert installed.totals("sandboxed", uploads) == {"reader": 3}
