"""Writes, releases and grades a small assignment, as an author would."""

import csv
import json
import re
from contextlib import contextmanager
from typing import NamedTuple

from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from mini import notebook
from running import fenshu


class Graded(NamedTuple):
    status: str
    total: str
    lost: dict
    """The score of each question that lacks full marks, or None if it has no mark."""
    text: str
    printed: str


def written(folder, reference, checks, lesson=(), files=None, settings="", id="lab", **solutions):
    """`lesson` holds code cells and `?name` for a question. The other questions follow at the end."""
    asked, secret = folder / "assignments" / id, folder / "solutions" / id
    unplaced = (
        f"?{name}" for name in re.findall(r"(?m)^(\w+) = (?:Question|Number|Choice|Value|Written)\(", checks)
    )
    cells = dict.fromkeys([*lesson, *unplaced])
    blocks = (
        f'```python question="{cell[1:]}"\n```' if cell[0] == "?" else f"```python\n{cell}\n```"
        for cell in cells
    )
    texts = {
        asked / "assignment.toml": f'title = "Lab"\n{settings}\n',
        asked / "checks.py": checks,
        asked / "lesson.en.md": "\n\n".join(["# Lab", *blocks]) + "\n",
        secret / "reference.py": reference,
        **{asked / name: text for name, text in (files or {}).items()},
        **{
            secret / f"{name}.{'toml' if name == 'equivalents' else 'py'}": text
            for name, text in solutions.items()
        },
    }
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def released(folder, *sources, **more):
    fenshu("release", cwd=written(folder, *sources, **more))
    return folder / "dist/lab"


def grade_all(dist, folder, exit_code=0, variables=None, **uploads):
    (folder / "uploads").mkdir()
    for name, data in uploads.items():
        (folder / "uploads" / f"{name}.ipynb").write_bytes(data)
    command = "grade", dist / "autograder.zip", folder / "uploads", "--out", folder / "out", "--jobs", 1
    done = fenshu(*command, check=False, **variables or {})
    assert done.returncode == exit_code, done.stdout + done.stderr
    grades, findings = (_rows(folder / "out" / name) for name in ("grades.csv", "findings.csv"))
    results = {}
    for row in grades:
        own = (
            finding
            for finding in findings
            if finding["submission"] == row["submission"] and finding["score"] != finding["max"]
        )
        lost = {finding["question"]: float(finding["score"]) if finding["score"] else None for finding in own}
        tests = json.loads((folder / "out/submissions" / row["submission"] / "results.json").read_bytes())[
            "tests"
        ]
        text = "\n".join(f"{test['name']}: {test['output']}" for test in tests)
        results[row["submission"]] = Graded(
            row["status"], row["total"], lost, text, done.stdout + done.stderr
        )
    return results


def _rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@contextmanager
def grading(dist):
    """Gives a function that grades the handout with some of its answers filled in."""
    handout = json.loads((dist / "student/en/lab.ipynb").read_bytes())
    with Bundle.unpacked(dist / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

        def grade(rearranged=None, **answers):
            """`rearranged` takes the sources of the code cells, and gives those to upload in their place."""
            upload = filled_in(handout, **answers)
            if rearranged:
                code = (cell for cell in json.loads(upload)["cells"] if cell["cell_type"] == "code")
                upload = notebook(*rearranged(["".join(cell["source"]) for cell in code]))
            result = grade_upload([File("lab.ipynb", upload)], bundle, sandbox)
            assert result.status not in ("grader_fault", "rejected"), result.traceback + result.message
            return {question.id: question for question in result.questions}

        yield grade


def filled_in(handout, **answers):
    """Each answer replaces the cell above its question's check."""
    cells = [dict(cell) for cell in handout["cells"]]
    sources = ["".join(cell["source"]) for cell in cells]
    for name, answer in answers.items():
        cells[sources.index(f'grader.check("{name}")') - 1] |= (
            answer if isinstance(answer, dict) else {"source": answer}
        )
    return json.dumps(handout | {"cells": cells}).encode()


def refusal(folder, *sources, **more):
    done = fenshu("verify", cwd=written(folder, *sources, **more), check=False)
    assert done.returncode == 1, done.stdout + done.stderr
    return " ".join(done.stderr.split())
