"""The author's code runs on the release's Python, with the versions in the course's lock file."""

import shutil

from fenshu.environment.lock import FILE
from running import ROOT, fenshu

SEES_THE_RELEASE = """
import importlib.util, pathlib, sys
import pandas
assert (sys.version_info[:2], pandas.__version__) == ((3, 13), "2.2.3")
assert not importlib.util.find_spec("pytest")
pathlib.Path("../../shared.txt").read_bytes()
"""


def test_the_authors_code_sees_the_releases_packages_and_not_fenshus(tmp_path):
    fenshu("init", "--empty", tmp_path)
    fenshu("new", "lab", cwd=tmp_path)
    folder = tmp_path / "assignments/lab"
    settings, checks = folder / "assignment.toml", folder / "checks.py"
    settings.write_text(
        'title = "Lab"\npackages = ["pandas"]\nnotebook_packages = ["matplotlib", "ipywidgets"]\n'
    )
    shutil.copy(ROOT / "assignments/training" / FILE, folder)
    checks.write_text(checks.read_text(encoding="utf-8") + SEES_THE_RELEASE, encoding="utf-8")
    (tmp_path / "shared.txt").touch()

    done = fenshu("release", cwd=tmp_path)
    assert "released into" in done.stdout and "Choosing" not in done.stderr
    assert "up to date" in fenshu("release", cwd=tmp_path).stdout

    (tmp_path / "shared.txt").unlink()
    done = fenshu("release", cwd=tmp_path, check=False)
    assert done.returncode == 1 and "checks.py:" in done.stderr and "Traceback" not in done.stderr
