"""A submission as it is run: its cells, the files around them, and the lesson that it began as."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fenshu_student.source.cell import Cell, Landmark, Piece, Prose
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.homes import Home
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement

_PLOTTING_WORDS = ("matplotlib", "pylab")
# A course site or a browser numbers a second copy: helpers-1.py, helpers (1).py.
_SCRIPT = re.compile(r"(.*?)(?:-\d+| ?\(\d+\))?\.py(?:\.txt)?")


@dataclass(frozen=True)
class Lesson:
    cells: tuple[str, ...] = ()
    """The code that the handout gives, skeletons excepted."""
    demonstrations: frozenset[str] = frozenset()
    """Those of the cells that only show something. They are skipped while they are untouched."""
    texts: frozenset[str] = frozenset()
    """Its Markdown cells, if it has a written question or was imported."""
    landmarks: tuple[Landmark, ...] = ()
    """All its cells in order, if it was imported."""
    before_each_cell: str = ""
    homes: tuple[Home, ...] = ()

    @cached_property
    def in_modules(self) -> set[str]:
        """Lists the questions that are answered in a module."""
        return {home.question for home in self.homes if home.file}

    @cached_property
    def statements(self) -> list[tuple[Statement, bool]]:
        """Lists the statements of its cells, each with whether it is part of a demonstration."""
        splitter = Splitter()
        cells = ((Cell("lesson", cell), cell in self.demonstrations) for cell in self.cells)
        return [(statement, is_shown) for cell, is_shown in cells for statement in splitter.split(cell)]


@dataclass(frozen=True)
class Program:
    cells: tuple[Cell, ...]
    lesson: Lesson = Lesson()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The upload's other files, by relative path."""
    folder: str = ""
    """Where among those files the cells run."""
    modules: Mapping[str, str] = field(default_factory=dict)
    """The path of each of the student's own scripts, by the name that it was meant to be imported under."""
    language: str = ""
    splitter: Splitter = field(default_factory=Splitter, compare=False)
    prose: tuple[Prose, ...] = ()
    pieces: tuple[Piece, ...] = ()
    """For an imported lesson: all the cells, with what is known of their origin."""
    written: Mapping[str, tuple[Piece, ...]] = field(default_factory=dict)
    """The cells of each written answer, once an imported lesson is restored."""
    untouched: frozenset[str] = frozenset()
    """The tests of an imported lesson whose exercise is still blank."""
    is_blank: bool = False
    """Whether it is an imported lesson's handout, with nothing done in it."""
    is_script: bool = False
    edits_modules: bool = False
    """Whether its cells replace a module's answers, as the trials of a release do."""

    def is_demonstration(self, cell: Cell) -> bool:
        return cell.source.strip() in self.lesson.demonstrations

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for cell in self.cells for statement in self.splitter.split(cell)]

    def is_skipped(self, statement: Statement, cell: Cell) -> bool:
        return self.is_demonstration(cell) and statement not in self.needed_demonstrations

    @cached_property
    def needed_demonstrations(self) -> set[Statement]:
        """Demonstrations are skipped to save time, but not where they define a name that the other cells use."""
        shown, others = list[Statement](), list[Statement]()
        for cell in self.cells:
            for statement in self.splitter.split(cell):
                is_shown = statement.is_gate or (self.is_demonstration(cell) and not statement.checked)
                (shown if is_shown else others).append(statement)
        defined = {name for statement in shown for name in statement.binds}
        wanted = used_before_defined(others, defined)
        return Dependencies(shown, wanted).needed if wanted else set()

    @cached_property
    def counts(self) -> dict[Cell, int]:
        """Gives the number that each cell gets under Run All. An empty cell has 0."""
        run = (cell for cell in self.cells if cell.source.strip())
        return dict.fromkeys(self.cells, 0) | {cell: count for count, cell in enumerate(run, 1)}

    @cached_property
    def plots(self) -> bool:
        return self.mentions(*_PLOTTING_WORDS)

    def plots_in(self, answer: str) -> bool:
        """Says whether an answer, or anything that it is computed from, names matplotlib."""
        needed = Dependencies(self.statements, [answer]).needed if self.plots else ()
        return any(word in statement.text.source for statement in needed for word in _PLOTTING_WORDS)

    def mentions(self, *words: str) -> bool:
        """Says whether any of the words occurs in its cells or its own scripts."""
        scripts = (self.files[path].decode("latin-1") for path in self.modules.values())
        cells = (cell.source for cell in self.cells if not self.is_demonstration(cell))
        return any(word in text for text in (*cells, *scripts) for word in words)


def used_before_defined(statements: Iterable[Statement], names: Iterable[str]) -> set[str]:
    """Lists those of the names that a statement uses or checks before any has defined them."""
    undefined, found = set(names), set()
    for statement in statements:
        # Analysing a statement is slower than looking at its words.
        if not undefined.isdisjoint(re.findall(r"\w+", statement.text.source)):
            own = statement.binds if statement.is_definition else frozenset()
            found |= undefined & {*statement.reads, *statement.checked} - own
            if not statement.is_placeholder:
                undefined -= statement.binds
    return found


def module_names(paths: Iterable[str], folder: str) -> dict[str, str]:
    """Gives the names that each script may have been meant to be imported under. The nearest script gets a name."""
    names: dict[str, str] = {}
    for path in sorted(
        paths, key=lambda path: (not path.startswith(folder), path.count("/"), len(path), path)
    ):
        if script := _SCRIPT.fullmatch(path.removeprefix(folder).lstrip("/")):
            parts = script[1].removesuffix("/__init__").split("/")
            for name in (parts[-1], ".".join(parts)):
                if all(part.isidentifier() for part in name.split(".")):
                    names.setdefault(name, path)
    return names
