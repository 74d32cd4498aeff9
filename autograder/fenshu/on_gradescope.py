"""The way in from a bundle's `run_autograder`: `python -m fenshu.on_gradescope /autograder`."""

import json
import os
import sys
import traceback
from pathlib import Path

from fenshu.grading import fault, grade_upload
from fenshu.intake.files import files_at
from fenshu.judge.bundle import Bundle
from fenshu.report.gradescope import results_json
from fenshu.sandbox.sandbox import Sandbox, has_landlock


def main(root: Path) -> None:
    bundle = Bundle(root / "source")
    try:
        is_root = os.geteuid() == 0
        if is_root:
            _close_to_other_users(root)
        with Sandbox(
            bundle.environment, "users" if is_root and not has_landlock() else "landlock"
        ) as sandbox:
            result = grade_upload(files_at(root / "submission"), bundle, sandbox)
    except Exception:
        result = fault(bundle, traceback.format_exc())
    print(result.traceback, end="")
    draft = root / "results" / "results.json.part"
    draft.write_text(json.dumps(results_json(result), indent=1), encoding="ascii")
    draft.replace(draft.with_suffix(""))


def _close_to_other_users(root: Path) -> None:
    """Takes in the bundle, the upload, the results, and the metadata with its earlier results."""
    for path in (root, *root.iterdir()):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o700)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
