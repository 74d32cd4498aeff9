"""The entry point for a bundle's `run_autograder`: `python -m fenshu.on_gradescope /autograder`."""

import gc
import json
import os
import sys
from pathlib import Path

from fenshu.grading.bundle import Bundle
from fenshu.grading.late_on_gradescope import days_late_on_gradescope
from fenshu.one_upload import grade_one
from fenshu.report.gradescope import marking_guide, results_json, staff_text, with_late_cost, with_scale
from fenshu.sandbox.host.sandbox import has_landlock


def main(root: Path) -> int:
    """Writes no results without a total, since only missing results are documented to show as an error, not as 0."""
    is_root = os.geteuid() == 0
    if is_root:
        _close_to_other_users(root)
    isolation = "users" if is_root and not has_landlock() else "landlock"
    bundle = Bundle(root / "source")
    result = grade_one(bundle, root / "submission", isolation, build=False)
    if result.status != "rejected" and result.automatic_total is None:
        print(staff_text(result))
        return 1
    draft = root / "results" / "results.json.part"
    if guide := marking_guide(result, bundle.scale):
        print(guide)
    results = with_scale(results_json(result), result, bundle.scale)
    if rule := bundle.late:
        days = days_late_on_gradescope(rule, root / "submission_metadata.json")
        results = with_late_cost(results, result, days, rule.cost(days, bundle.scale.maximum))
    draft.write_text(json.dumps(results, indent=1), encoding="ascii")
    draft.replace(draft.with_suffix(""))
    return 0


def _close_to_other_users(root: Path) -> None:
    """This covers the bundle, the upload, the results, and the metadata with its earlier results."""
    for path in (root, *root.iterdir()):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o700)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.freeze()  # The imported modules are never freed, so the garbage collector need not scan them.
    sys.exit(main(Path(sys.argv[1]).resolve()))
