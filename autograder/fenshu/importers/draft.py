"""An assignment on its way from the old tool's notebooks to our files."""

import keyword
import math
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from fenshu.course.consistency import TAKEN
from fenshu.errors import UserError

_DECLARATIONS = ("Question", "Test", "Tested", "Written", "Array", "List", "Scalar", "String")


class Origin(NamedTuple):
    path: Path
    cell: int = 0
    """Cells are counted from 1, and 0 stands for the file as a whole."""

    def __str__(self) -> str:
        return f"{self.path.name}, cell {self.cell}" if self.cell else self.path.name


class Refused(UserError):
    def __init__(self, origin: Origin, problem: str) -> None:
        super().__init__(f"{origin}: {problem} Nothing was imported.")


@dataclass
class DraftCell:
    origin: Origin
    is_code: bool
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)


class TestDraft(NamedTuple):
    code: str
    hidden: bool = False
    points: float | None = None
    shows: str | None = None
    hint: str = ""
    files: tuple[str, ...] = ()


@dataclass
class QuestionDraft:
    points: float
    tests: list[TestDraft] = field(default_factory=list)
    """A written answer has no tests."""
    options: tuple[str, ...] = ()
    """These are the keywords of `Tested` that are true."""
    model_answer: str = ""
    left_out: list[TestDraft] = field(default_factory=list)
    """The master fails these tests, so they go into checks.py as a comment."""

    @property
    def is_by_hand(self) -> bool:
        return not self.tests or "by_hand" in self.options


@dataclass
class Draft:
    functions: set[str]
    """These are the names of the masters' functions, which stay free for a `Question`."""
    cells: list[DraftCell] = field(default_factory=list)
    answers: dict[str, tuple[Origin, str]] = field(default_factory=dict)
    questions: dict[str, QuestionDraft] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    listed_files: list[Path] = field(default_factory=list)
    """The master itself says that students get these files."""
    secret_files: list[Path] = field(default_factory=list)
    """The old tool keeps these files from students."""
    graders_files: list[Path] = field(default_factory=list)
    """The old tool gives these files only to the tests."""
    markers: list[str] = field(default_factory=list)
    """These are the course's own markers for the start and the end of a secret region."""
    whole_folders: list[Path] = field(default_factory=list)
    """The old tool hands out everything in these folders."""
    before_each_cell: str = ""
    points_possible: float = 0
    """The old tool scales the tested questions' total to this."""
    python: str = ""
    packages: dict[str, str] = field(default_factory=dict)
    """This maps each package's name to its requirement."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Students get these files, each at its path beside the notebook."""
    test_files: dict[str, bytes] = field(default_factory=dict)
    """Only hidden tests get these files."""
    # Neither tool limits a notebook as closely as fenshu's defaults do.
    cell_seconds: int = 60
    memory_mb: int = 500

    def note(self, origin: Origin, text: str) -> None:
        """Adds a line to the import's notes. `text` says what did not carry over, and the remedy."""
        if (line := f"{origin}: {text}") not in self.notes:
            self.notes.append(line)

    def add_text(self, origin: Origin, text: str, attachments: Any = None) -> None:
        if text.strip():
            self.cells.append(DraftCell(origin, False, text, attachments=dict(attachments or {})))

    def add_raw(self, origin: Origin, text: str) -> None:
        self.note(
            origin,
            "a raw cell became a block of plain text. Rewrite it in the lesson if it should look otherwise.",
        )
        self.add_text(origin, f"````text\n{text}\n````")

    def add_code(self, origin: Origin, code: str, **metadata: str) -> None:
        self.cells.append(
            DraftCell(origin, True, code, {key: value for key, value in metadata.items() if value})
        )

    def add_answer(self, origin: Origin, name: str, skeleton: str, solution: str, was: str = "") -> None:
        """Adds an answer cell. A name that is already in use gets a number."""
        names = (f"{name}.{number}" if number > 1 else name for number in range(1, len(self.answers) + 2))
        name = next(numbered for numbered in names if numbered not in self.answers)
        self.answers[name] = origin, solution
        self.add_code(origin, skeleton, answer=name, was=was)

    def add_question(self, origin: Origin, name: str, question: QuestionDraft, was: str = "") -> None:
        if not math.isclose(question.points, round(question.points, 2)):
            self.note(
                origin, f"{question.points:g} points were rounded to hundredths. Adjust them in checks.py."
            )
        question.points = round(question.points, 2)
        self.questions[name] = question
        self.add_code(origin, "", question=name, was=was)

    def leave_to_a_person(self, name: str, why: str) -> None:
        if not self.questions[name].is_by_hand:
            self.questions[name].options += ("by_hand",)
            remedy = "Correct its tests or reference.py, and remove `by_hand` in checks.py."
            self.note(self.origin_of(name), f"{why}, so a person marks `{name}`. {remedy}")

    def solved(self, cell: DraftCell) -> str:
        """Gives a cell's code as the master has it."""
        return self.answers[cell.metadata["answer"]][1] if "answer" in cell.metadata else cell.text

    def origin_of(self, question: str) -> Origin:
        return next(cell.origin for cell in self.cells if cell.metadata.get("question") == question)

    def new_name(self, old: str, is_question: bool = True) -> str:
        """Gives an identifier that is like the old id, and not in use."""
        letters = unicodedata.normalize("NFKD", old).encode("ascii", "ignore").decode()
        name = re.sub(r"\W+", "_", letters).strip("_")[:60] or "question"
        name = f"q{name}" if name[0].isdigit() else name
        if is_question and (keyword.iskeyword(name) or name in (*TAKEN, *_DECLARATIONS, *self.functions)):
            name += "_test"
        # Each question has files, whose names may not differ by case alone.
        used = {taken.split(".")[0].lower() for taken in (*self.questions, *self.answers)}
        names = (f"{name}_{number}" if number > 1 else name for number in range(1, len(used) + 2))
        return next(numbered for numbered in names if numbered.lower() not in used)
