"""Makes a Program of one notebook or script, with what it uses of the lesson and of the other files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fenshu.intake.documents import Document
from fenshu.intake.program import Program
from fenshu.intake.statements import Splitter, Statement


@dataclass(frozen=True)
class Handout:
    """What intake needs to know of the assignment."""

    id: str
    questions: tuple[str, ...]
    cells: tuple[str, ...] = ()
    """The code that the lesson gives, skeletons excepted."""
    files: frozenset[str] = frozenset()
    """Digests of the files that ship beside the notebook."""

    @cached_property
    def untouched(self) -> frozenset[str]:
        return frozenset(cell.strip() for cell in self.cells)

    @cached_property
    def statements(self) -> list[Statement]:
        splitter = Splitter()
        return [statement for cell in self.cells for statement in splitter.split("lesson", cell)]


def assemble(
    document: Document, handout: Handout, scripts: Sequence[Document], splitter: Splitter
) -> Program:
    """`scripts` are the other files of the upload, which the document may import."""
    cells = [cell for cell in document.cells if cell.source.strip() not in handout.untouched]
    sources: dict[str, str] = {}
    for cell in cells:
        sources[cell.place] = sources.get(cell.place, "") + cell.source
    own = [statement for cell in cells for statement in splitter.split(*cell)]
    offered = {
        name: (script.cells[0].place, "".join(cell.source for cell in script.cells))
        for script in scripts
        for name in _module_names(script, document)
    }
    offered |= {name: (f"{name}.py", text) for name, text in splitter.written_files.items()}
    modules: dict[str, tuple[Statement, ...]] = {}
    by_last_part = defaultdict(list)
    for name in offered:
        by_last_part[name.split(".")[-1]].append(name)
    pending = list(own) if offered else []
    while pending:
        mentioned = {part for name in pending.pop().reads for part in name.split(".")}
        for name in [name for part in sorted(mentioned) for name in by_last_part.pop(part, ())]:
            place, text = offered[name]
            sources[place] = text
            modules[name] = tuple(splitter.split(place, text))
            pending += modules[name]
    questions = set(handout.questions)
    answered = Program(tuple(own), handout.questions, modules=modules).answers
    answered_names = questions & {
        name for statement in answered if statement.code for name in statement.binds
    }
    # A spare copy of a skeleton must not wipe out the answer above it.
    own = [each for each in own if not (each.binds & answered_names and each.is_placeholder)]
    statements = (*_from_lesson(own, handout), *own)
    return Program(statements, handout.questions, sources, modules, document.language)


def _from_lesson(own: list[Statement], handout: Handout) -> list[Statement]:
    """Only what the student's code uses of the lesson's, whether or not its cell is still there."""
    bound = {name for statement in own for name in statement.binds} | set(handout.questions)
    taken: set[Statement] = set()
    users = [each for each in own if each.is_definition] + [*Program(tuple(own), handout.questions).needed]
    while users:
        reads = set().union(*(user.reads for user in users))
        found = [
            given
            for given in handout.statements
            if given not in taken
            for name in given.binds & reads
            if given.is_import
            or (name not in bound and any(name in u.reads and name in u.variables for u in users))
        ]
        taken.update(found)
        users = found
    return [
        given for given in handout.statements if given in taken or "np" in given.binds and given.is_import
    ]


def _module_names(script: Document, importer: Document) -> list[str]:
    folder = importer.name.rpartition("/")[0] + "/"
    # A course site or a browser numbers a second copy: helpers-1.py, helpers (1).py.
    path = re.sub(r"(-\d+| ?\(\d+\))?\.py(\.txt)?$", "", script.name.removeprefix(folder))
    parts = path.removesuffix("/__init__").split("/")
    names = [parts[-1], ".".join(parts)]
    return [name for name in names if all(part.isidentifier() for part in name.split("."))]
