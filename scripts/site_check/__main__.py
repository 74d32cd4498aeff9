"""Tries `fenshu release --site` for real: python scripts/site_check FOLDER

FOLDER is made anew, and keeps the screenshots. The check needs Chromium, Node and the extra `site`.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from two_days import fenshu, work

HERE = Path(__file__).resolve().parent
STARTERS = ("pixels", "transforms")
_OURS = ".site-check"


def main(folder: Path) -> None:
    if not shutil.which("node"):
        sys.exit("This check needs Node. Install it, with npm.")
    if (folder / _OURS).exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    (folder / _OURS).touch()
    work(folder)
    print(f"The download got full marks. The screenshots are in {folder}.")
    project = HERE.parents[1]
    fenshu(project, "release", *STARTERS, "--site")
    for name in STARTERS:
        places = (project / "dist" / name / "site", project / "solutions" / name)
        subprocess.run(
            ["node", HERE / "in_node.mjs", *places, HERE / "alternatives_in_pyodide.py"], check=True
        )


if len(sys.argv) != 2:
    sys.exit(__doc__)
main(Path(sys.argv[1]).resolve())
