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
        made |= {"execution_count": None, "outputs": [output] * bool(shows)}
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
        return [cell("raw", f"# BEGIN {name}"), *cells, cell("raw", f"# END {name}")] * bool(cells)

    return [
        cell("raw", f"# BEGIN QUESTION\n{config}"),
        text(prompt),
        *block("SOLUTION", *filter(None, [solution])),
        *block("TESTS", *tests),
        cell("raw", "# END QUESTION"),
    ]


def filled(cells, **sources):
    """The cells of an nbgrader master, with other text in those whose id is given. None deletes one."""
    ids = [each["metadata"].get("nbgrader", {}).get("grade_id", "").replace("-", "_") for each in cells]
    assert sources.keys() <= set(ids)
    changed = (each | {"source": sources.get(name, each["source"])} for name, each in zip(ids, cells))
    return [each for each in changed if each["source"] is not None]
