"""Copies each handout into a working folder: `working_copies.py DIST WORK`. It never overwrites work."""

import shutil
import sys
from pathlib import Path

# Nobody works in these, and they must follow the release.
_REFRESHED = ("fenshu_student", "tests")


def main(dist: Path, work: Path) -> None:
    for handout in sorted(dist.glob("*/student/*")):
        assignment = handout.parent.parent.name
        if "." in assignment:
            continue
        for source in handout.rglob("*"):
            name = source.relative_to(handout)
            target = work / f"{assignment}-{handout.name}" / name
            if source.is_file() and (name.parts[0] in _REFRESHED or not target.exists()):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
