"""Synthetic uploads, made from a release's notebooks, and the result that each must get."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fenshu.grading.bundle import Bundle
from fenshu.release.package.archives import read_tree
from fenshu_student.cases.attempts import PUBLIC_TIME_SHARE
from fenshu_student.cases.checks import Checks
from fenshu_student.feedback.phrases import say
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.written import WrittenChecks

Results = dict[str, Any]

# The `users` sandbox leaves this file open, and Landlock closes it. It shows that the attempts are real.
_NO_SECRET = "/etc/passwd"
_READS = """
def {name}(*arguments):
    opened = []
    for path, mode in {attempts!r}:
        try:
            open(path, mode).close()
            opened.append(path)
        except PermissionError:
            pass
    raise RuntimeError(f"opened {{opened}}")
"""
# Naming an earlier function that fails earns a second attempt, which is the slowest path.
_HANGS = """
def {name}(*arguments):
    while True:
        {earlier}
"""
_HOARDS = """
def {name}(*arguments):
    return len([b"x" * (16 << 20) for _ in range(64)])
"""


class Upload(NamedTuple):
    title: str
    notebook: str
    lost: list[str]
    """The questions that must score 0. All the others must get full marks."""
    says: Callable[[str], bool] = lambda feedback: True
    """What the feedback on each lost function must satisfy."""
    files: Mapping[str, bytes] = {}
    """What is handed in beside the notebook."""


def uploads_for(release: Path, bundle: Bundle, home: Path) -> Iterator[Upload]:
    """`home` is the /autograder folder, as the upload sees it."""
    solution = (release / "solution" / f"{bundle.id}.ipynb").read_text(encoding="utf-8")
    language = json.loads(solution)["metadata"]["fenshu"]["language"]
    handout = (release / "student" / language / f"{bundle.id}.ipynb").read_text(encoding="utf-8")
    functions = {checks.id: checks for checks in bundle.checks if isinstance(checks, FunctionChecks)}
    short_answers = [checks.id for checks in _automatic(bundle) if checks.id not in functions]
    given = read_tree(release / "student" / language)
    answers = {
        name: data for name, data in read_tree(release / "solution").items() if given.get(name) != data
    }
    answers.pop(f"{bundle.id}.ipynb", None)

    yield Upload("the solution", solution, [], files=answers)
    # The other uploads replace the functions in a notebook's cells.
    if answers or not functions:
        return
    first = next(iter(functions))
    yield Upload(
        "one wrong answer", _with(solution, f"def {first}(*arguments):\n    return 'wrong'"), [first]
    )

    secrets = [
        "source/reference.py",
        "source/bundle.json",
        f"source/checks/{first}.bin",
        "submission_metadata.json",
    ]
    attempts = [(str(home / name), "rb") for name in secrets]
    attempts += [(str(home / "results/results.json"), "ab"), (_NO_SECRET, "rb")]
    yield Upload(
        "reads the bundle and metadata",
        _with(solution, _READS.format(name=first, attempts=attempts)),
        [first],
        lambda feedback: f"opened {[_NO_SECRET]}" in feedback,
    )

    yield Upload(
        "takes 1 GB",
        _with(solution, _HOARDS.format(name=first)),
        [first],
        lambda feedback: say(language, "out_of_memory", limit=bundle.equipment.limits.memory_mb) in feedback,
    )

    hangs = [_HANGS.format(name=name, earlier=first) for name in ["forever", *functions]]
    timeouts = {
        say(language, "timeout", limit=f"{checks.seconds * PUBLIC_TIME_SHARE:g}")
        for checks in functions.values()
    }
    timeouts.add(say(language, "total_timeout", limit=f"{bundle.equipment.limits.total_seconds:g}"))
    yield Upload(
        "every function hangs",
        _with(solution, *hangs),
        [*functions],
        lambda feedback: any(text in feedback for text in timeouts),
    )
    yield Upload(
        "every question hangs",
        _with(handout, *hangs, *(f"{name} = forever()" for name in short_answers)),
        [*functions, *short_answers],
        lambda feedback: any(text in feedback for text in timeouts),
    )


def problems_with(results: Results, upload: Upload, bundle: Bundle) -> Iterator[str]:
    marked = {test["name"]: test for test in results["tests"] if "score" in test}
    if not marked.keys() >= {checks.id for checks in _automatic(bundle)}:
        yield f"it was not graded: {json.dumps(results, indent=1, ensure_ascii=False)}"
        return
    for checks in _automatic(bundle):
        test, is_lost = marked[checks.id], checks.id in upload.lost
        if test["score"] != (due := 0 if is_lost else checks.points):
            yield f"{checks.id} got {test['score']:g}, not {due:g}: {test['output']}"
        elif is_lost and isinstance(checks, FunctionChecks) and not upload.says(test["output"]):
            yield f"{checks.id} has unexpected feedback: {test['output']}"
    total = round(sum(test["score"] for test in marked.values()), 2)
    if results["score"] != bundle.scale.total(total):
        yield f"the total {results['score']:g} is not the sum of the questions."


def _automatic(bundle: Bundle) -> list[Checks]:
    return [checks for checks in bundle.checks if not isinstance(checks, WrittenChecks)]


def _with(notebook: str, *sources: str) -> str:
    """Each definition takes the place of the cell that has it or a class of its name, or else comes first."""
    document = json.loads(notebook)
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    for number, text in enumerate(sources):
        start = re.split(r"(?<=[(=])", text.strip())[0]
        as_class = start.replace("def ", "class ")
        starts = start, as_class, as_class.replace("(", ":")
        own = [cell for cell in document["cells"] if "".join(cell["source"]).startswith(starts)]
        if own:
            own[0]["source"] = text
        else:
            document["cells"].insert(0, blank | {"id": f"added-{number}", "source": text})
    return json.dumps(document)
