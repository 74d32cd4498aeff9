"""A submission as it is run: its cells, the files around them, and the lesson that it began as."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fenshu_student.source.cell import Cell, Landmark, Piece, Prose
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement

PLOTTING_WORDS = ("matplotlib", "pylab")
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

    @cached_property
    def statements(self) -> list[tuple[Statement, bool]]:
        """Each with whether it is part of a demonstration."""
        splitter = Splitter()
        cells = ((Cell("lesson", cell), cell in self.demonstrations) for cell in self.cells)
        return [(each, is_shown) for cell, is_shown in cells for each in splitter.split(cell)]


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

    def is_demonstration(self, cell: Cell) -> bool:
        return cell.source.strip() in self.lesson.demonstrations

    @cached_property
    def statements(self) -> list[Statement]:
        return [each for cell in self.cells for each in self.splitter.split(cell)]

    @cached_property
    def counts(self) -> dict[Cell, int]:
        run = (cell for cell in self.cells if cell.source.strip())
        return dict.fromkeys(self.cells, 0) | {cell: count for count, cell in enumerate(run, 1)}

    @cached_property
    def plots(self) -> bool:
        return self.mentions(*PLOTTING_WORDS)

    def mentions(self, *words: str) -> bool:
        """Says whether any of the words occurs in its cells or its own scripts."""
        scripts = (self.files[path].decode("latin-1") for path in self.modules.values())
        cells = (cell.source for cell in self.cells if not self.is_demonstration(cell))
        return any(word in text for text in (*cells, *scripts) for word in words)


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
