"""Where an answer is written, if it is not simply what its id names in the notebook."""

from collections.abc import Iterable
from typing import NamedTuple

REFERENCE = "reference.py"
"""The file that holds our answers to the notebook's questions."""
OURS = "_fenshu_"
"""The prefix of our private methods in the second run, which keeps them apart from the student's."""

CACHE = "<cache>"
"""It stands for a forward pass's cache, which never leaves the student's code."""


class Home(NamedTuple):
    question: str
    """Its id: the name of a function or a class, or `Class.method`."""
    file: str = ""
    """The module's path within the handout. It is empty for the notebook."""
    gives_cache: bool = False
    """Whether it is a forward pass, whose cache is never judged."""
    forward: str = ""
    """For a backward pass: the question whose cache it takes."""


def holder_of(question: str) -> str:
    """Gives the top-level name that holds an answer, which for a method is its class."""
    return question.partition(".")[0]


def method_of(question: str) -> str:
    return question.partition(".")[2]


def module_name(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".")


def files_of(homes: Iterable[Home]) -> dict[str, list[str]]:
    """Gives the questions that each module answers."""
    files: dict[str, list[str]] = {}
    for home in homes:
        if home.file:
            files.setdefault(home.file, []).append(home.question)
    return files
