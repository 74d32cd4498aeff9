"""Stores the miniature course with its bundle, two synthetic uploads and their results, in the current format."""

import sys
import tempfile
import zipfile
from pathlib import Path

from fenshu.grading.bundle import FORMAT

SUPPORT = Path(__file__).parents[1] / "tests" / "support"
sys.path.insert(0, str(SUPPORT))

import mini  # noqa: E402
from running import copy_of_mini_course, fenshu  # noqa: E402


def write_archive(folder: Path, target: Path) -> None:
    """Zips the folder without what a release builds, and makes the paths in its files relative."""
    with zipfile.ZipFile(target, "x", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and {"dist", "__pycache__"}.isdisjoint(name.parts):
                archive.writestr(name.as_posix(), path.read_bytes().replace(f"{folder}/".encode(), b""))


def without_grader(bundle: Path) -> bytes:
    with zipfile.ZipFile(bundle) as archive:
        names = [name for name in archive.namelist() if not name.startswith("grader/")]
        return mini.zipped({name: archive.read(name) for name in names})


def main() -> None:
    target = SUPPORT / "stored" / f"format-{FORMAT}.zip"
    if target.exists():
        sys.exit(f"{target.name} exists. Delete it first, but only if no release has had this format.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        course = copy_of_mini_course(folder)
        fenshu("release", cwd=course)
        (folder / "autograder.zip").write_bytes(without_grader(course / "dist/mini/autograder.zip"))
        (folder / "uploads").mkdir()
        (folder / "uploads/right.ipynb").write_bytes(mini.notebook(mini.RIGHT))
        (folder / "uploads/wrong.ipynb").write_bytes(mini.notebook(mini.WRONG))
        fenshu("grade", "autograder.zip", "uploads", "--out", "grades", cwd=folder)
        write_archive(folder, target)


if __name__ == "__main__":
    main()
