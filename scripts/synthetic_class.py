"""Writes a synthetic class: released handouts, filled in with the author's right and wrong answers."""

import ast
import json
import random
import re
from pathlib import Path

import click
from nbformat.v4 import new_code_cell

from fenshu.course.assignment import Assignment, Definition, Source, Variants
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.course.solution import SUPPORT
from fenshu.grading.bundle import Bundle
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.writing import PLACEHOLDERS

LOOPING_SHARE, TRIED_SHARE, PLOTTING_SHARE, ONE_ENDLESS_IN = 0.2, 0.3, 0.5, 50
_PLOT = """import matplotlib.pyplot as plt
xs = np.linspace(-3, 3, 100)
plt.plot(xs, np.maximum(xs, 0), label="scratch")
plt.legend()
plt.show()"""


def cell_for(source: Source, name: str, question: str, questions: set[str]) -> str | None:
    """Gives a function or a class under the question's name, after what it needs, or None if it uses another file."""
    providers = {}
    for node in source.tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            providers |= {alias.asname or alias.name: node for alias in node.names}
        elif isinstance(node, Definition | ast.Assign):
            providers[node.name if isinstance(node, Definition) else ast.unparse(node.targets[0])] = node
    function = ast.parse(ast.unparse(providers[name])).body[0]
    function.name, function.decorator_list = question, []
    needed = [function]
    for node in needed:
        for used in sorted({part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - {"np"}):
            helper = providers.get(used)
            if helper and (
                used == name
                or re.search("reference|mistakes", ast.unparse(helper))
                or getattr(helper, "decorator_list", 0)
            ):
                return None
            if helper and used not in questions and helper not in needed:
                needed.append(helper)
    return "\n\n\n".join(ast.unparse(node) for node in reversed(needed))


def variable_cell(assignment: Assignment, question: str) -> str:
    """Gives the reference's code for a variable, after the helpers that it needs."""
    helpers, own = assignment.solution[SUPPORT], assignment.solution[question]
    needed = Dependencies([*helpers, *own], [question]).needed
    statements = [*(helper for helper in helpers if helper in needed), *own]
    return "\n".join(statement.text.source for statement in statements)


def choices(assignment: Assignment, variants: Variants | None) -> dict[str, list[str]]:
    """Gives, for each question, the cells that these variants, or the reference, could fill it with."""
    found = {}
    for question in assignment.functions:
        sources = (
            {name: variants.source_of(name) for name in variants.of(question)}
            if variants
            else {question: assignment.reference}
        )
        cells = (
            cell_for(source, name, question, set(assignment.questions)) for name, source in sources.items()
        )
        found[question] = list(filter(None, cells))
    return found


def right_answer(rng: random.Random, reference: str, alternatives: list[str], loops: float) -> str:
    """A loop here is any `for`, `while` or `map` beyond those of the reference."""

    def count_loops(cell: str) -> int:
        return len(
            re.findall(
                r"\b(for \w.* in |while |map\(|vectorize|apply_along)", re.sub(r'(?s)""".*?"""', "", cell)
            )
        )

    looping = [cell for cell in alternatives if count_loops(cell) > count_loops(reference)]
    if looping and rng.random() < loops:
        return rng.choice(looping)
    return rng.choice([reference, *(cell for cell in alternatives if cell not in looping)])


def scratch_work(rng: random.Random, calls: dict[str, str]) -> dict[str, list[str]]:
    """Gives the cells to put below each question's check."""
    cells = {name: [call] if rng.random() < TRIED_SHARE else [] for name, call in calls.items()}
    plotted = rng.choice(list(cells))
    if rng.random() < PLOTTING_SHARE:
        cells[plotted].append(_PLOT)
    return cells


def filled(handout: bytes, answers: dict[str, str], scratch: dict[str, list[str]], writing: str) -> str:
    notebook, cells = json.loads(handout), []
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        cells.append(cell)
        if checked := re.fullmatch(r'grader\.check\("(\w+)"\)', text):
            cells += (new_code_cell(source, id=f"own-{len(cells)}") for source in scratch.get(checked[1], ()))
        for question, answer in answers.items():
            if cell["cell_type"] == "code" and re.match(rf"(def|class) {question}\b|{question} = None", text):
                cell["source"] = answer.splitlines(keepends=True)
        if text in PLACEHOLDERS["text"].values():
            cell["source"] = [writing]
        elif text in PLACEHOLDERS["figure"].values():
            cell["source"] = _PLOT.splitlines(keepends=True)
    return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False)


@click.command(help=__doc__)
@click.argument("name", metavar="ID")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--students", default=8, help="How many. Every third makes one or two mistakes.")
@click.option("--messy", is_flag=True, help="With answers in loops, scratch cells, plots and endless loops.")
@click.option("--with-blank", is_flag=True, help="Add an untouched handout and a cut-off upload.")
def main(name: str, out: Path, students: int, messy: bool, with_blank: bool) -> None:
    course = Course.around(Path.cwd())
    with opened(course, name) as assignment:
        right, other, wrong = (
            choices(assignment, variants) for variants in (None, assignment.alternatives, assignment.mistakes)
        )
        variables = {
            question: variable_cell(assignment, question)
            for question in assignment.questions
            if question not in assignment.functions and question not in assignment.written
        }
    with Bundle.unpacked(course.dist(name) / "autograder.zip") as bundle:
        calls = {checks.id: checks.call_text(0) for checks in bundle.checks if checks.id in right}
    handouts = [path.read_bytes() for path in sorted(course.dist(name).glob(f"student/*/{name}.ipynb"))]
    out.mkdir(parents=True, exist_ok=True)
    looping_share = LOOPING_SHARE if messy else 0
    for number in range(1, students + 1):
        rng = random.Random(number)
        answers = {
            question: right_answer(rng, right[question][0], other[question], looping_share)
            for question in right
        }
        if number % 3 == 0:
            open_to_error = [question for question in wrong if wrong[question]]
            answers |= {
                question: rng.choice(wrong[question])
                for question in rng.choices(open_to_error, k=rng.randint(1, 2))
            }
        scratch = scratch_work(rng, calls) if messy else {}
        if messy and number % ONE_ENDLESS_IN == 0:
            stuck = rng.choice(list(right))
            answers[stuck], scratch = f"def {stuck}(*arguments):\n    while True:\n        pass", {}
        # No two cells are alike, so that no cache can help a benchmark.
        answers = {
            question: f"{text}\n# synthetic student {number}"
            for question, text in (answers | variables).items()
        }
        writing = f"This is the written answer of synthetic student {number}."
        notebook = filled(handouts[number % len(handouts)], answers, scratch, writing)
        (out / f"synthetic-{number:04}.ipynb").write_text(notebook, encoding="utf-8")
    if with_blank:
        (out / "synthetic-blank.ipynb").write_bytes(handouts[0])
        (out / "synthetic-cut-off.ipynb").write_bytes(handouts[0][:5000])


if __name__ == "__main__":
    main()
