"""Grades one upload with `fenshu grade`, Gradescope's `run_autograder` and stock `otter run`."""

import json
import os

from gradescope_layout import lay_out, run_autograder
from running import BIN, fenshu, run


def all_three(bundle, folder, name, data):
    upload = folder / "uploads" / name
    upload.parent.mkdir()
    upload.write_bytes(data)
    fenshu("grade", bundle, upload, "--out", folder / "out")
    (ours,) = (folder / "out").glob("submissions/*/results.json")
    gradescope = run_autograder(
        lay_out(folder / "autograder", bundle, name, data), landlock=os.geteuid() != 0
    )
    run(BIN / "otter", "run", "-a", bundle, "-o", folder, upload, cwd=folder)
    return (
        json.loads(ours.read_text(encoding="utf-8")),
        gradescope,
        json.loads((folder / "results.json").read_text()),
    )


def scores(results):
    return {test["name"]: (test["score"], test["max_score"]) for test in results["tests"] if "score" in test}
