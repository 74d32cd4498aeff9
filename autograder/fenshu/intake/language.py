"""Finds the student's language in an upload that cannot be graded, so that the refusal can use it."""

import re
from collections.abc import Sequence
from contextlib import suppress

from fenshu.intake.files import File, unpacked
from fenshu.intake.refusal import Rejected

# The setup cell is at the top, so it survives in a notebook that is cut off. JSON escapes its quotes.
_SETUP = re.compile(rb"""Grader\([^()]{1,100}?language=\\?["']([\w-]+)""")


def language_in(files: Sequence[File], languages: Sequence[str]) -> str:
    """Gives the language that a setup cell names, or else the first of `languages`."""
    with suppress(Rejected):
        for file in unpacked(files):
            if (setup := _SETUP.search(file.data)) and setup[1].decode() in languages:
                return setup[1].decode()
    return languages[0]
