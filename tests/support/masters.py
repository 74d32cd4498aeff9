"""Writes small synthetic masters in nbgrader's and Otter's formats, and submissions from their handouts."""

import json
import textwrap


def cell(kind, source, shows=None, **nbgrader):
    made = {"cell_type": kind, "source": textwrap.dedent(source).strip("\n"), "metadata": {}}
    if nbgrader:
        made["metadata"]["nbgrader"] = nbgrader
    if kind == "code":
        output = {
            "output_type": "execute_result",
            "execution_count": 1,
            "metadata": {},
            "data": {"text/plain": shows},
        }
        made |= {"execution_count": None, "outputs": [output] if shows else []}
    return made


def text(source, **nbgrader):
    return cell("markdown", source, **nbgrader)


def code(source, shows=None, **nbgrader):
    return cell("code", source, shows, **nbgrader)


def answer(name, source):
    return code(source, solution=True, grade_id=name)


def graded(name, points, source):
    return code(source, grade=True, locked=True, grade_id=name, points=points)


def notebook(*cells, language="python"):
    kernel = {"name": "kernel", "display_name": "Kernel", "language": language}
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 2}
    ).encode()


def otter_question(config, solution, *tests, prompt="Answer this."):
    def block(name, *cells):
        return [cell("raw", f"# BEGIN {name}"), *cells, cell("raw", f"# END {name}")] if cells else []

    return [
        cell("raw", f"# BEGIN QUESTION\n{config}"),
        text(prompt),
        *block("SOLUTION", *filter(None, [solution])),
        *block("TESTS", *tests),
        cell("raw", "# END QUESTION"),
    ]


def filled(cells, **sources):
    """Gives the cells of an nbgrader master, with other text in those whose id is given. None deletes one."""
    ids = [old["metadata"].get("nbgrader", {}).get("grade_id", "").replace("-", "_") for old in cells]
    assert sources.keys() <= set(ids)
    changed = (old | {"source": sources.get(name, old["source"])} for name, old in zip(ids, cells))
    return [new for new in changed if new["source"] is not None]
