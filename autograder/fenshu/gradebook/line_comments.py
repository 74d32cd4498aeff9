"""A marker's comment on one line of a student's code."""

import msgspec

from fenshu.gradebook.records import KeptUpload, short_digest


class Anchor(msgspec.Struct, frozen=True):
    """A line of the code that is shown for an answer."""

    files: str
    """The id of the upload."""
    code: str
    """The digest of all the code that was shown, as in `Mark.answer`."""
    position: int
    line: str

    @classmethod
    def at(cls, files: str, code: str, position: int) -> "Anchor":
        return cls(files, short_digest(code), position, lines_of(code)[position].strip())

    def position_in(self, code: str) -> int | None:
        """An equal line may mean something else in other code, so only unchanged code keeps its comments."""
        return self.position if short_digest(code) == self.code else None


class LineComment(msgspec.Struct, frozen=True):
    question: str
    anchor: Anchor
    text: str
    marker: str

    def holds_for(self, upload: KeptUpload) -> bool:
        """Says whether the student may read it. A line from another upload may be someone else's code."""
        mark = upload.scores.marks.get(self.question) if upload.scores else None
        return self.anchor.files == upload.files or (mark is not None and mark.answer == self.anchor.code)


def lines_of(code: str) -> list[str]:
    return [line.rstrip() for line in code.rstrip().split("\n")]
