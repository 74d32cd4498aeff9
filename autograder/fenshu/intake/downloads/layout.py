"""What the reader of one system's download gives back."""

from typing import NamedTuple

from fenshu.intake.downloads.entries import Entry
from fenshu.intake.downloads.submission import Ignored, Submission


class Layout(NamedTuple):
    submissions: list[Submission]
    ignored: list[Ignored]
    strays: list[Entry]
    """Strays are entries that the system did not name, such as a notebook added by hand."""
