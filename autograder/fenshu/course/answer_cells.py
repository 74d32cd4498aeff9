"""The cells of `reference.py` that fill a lesson's answer cells. Each begins with a line `# %% name`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from jupytext.magics import comment_magic, uncomment_magic

HEADING = re.compile(r"^# %% ([\w.]+) *$", re.MULTILINE)


class Answer(NamedTuple):
    code: str
    first_line: int


def answers_in(reference: str) -> dict[str, Answer]:
    headings = list(HEADING.finditer(reference))
    ends = [*(heading.start() for heading in headings[1:]), len(reference)]
    return {
        heading[1]: Answer(
            "\n".join(uncomment_magic(reference[heading.end() + 1 : end].rstrip().split("\n"))),
            reference.count("\n", 0, heading.end()) + 2,
        )
        for heading, end in zip(headings, ends)
    }


def above_the_answers(reference: str) -> str:
    return HEADING.split(reference)[0]


def as_text(answers: Mapping[str, str]) -> str:
    """Magics become comments, as in Jupytext's scripts, so that the file stays Python."""
    cells = ("\n".join([f"# %% {name}", *comment_magic(code.split("\n"))]) for name, code in answers.items())
    return "\n\n\n".join(cells)
