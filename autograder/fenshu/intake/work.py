"""Of several notebooks and scripts in one upload, chooses the one to run. It reads them, and runs none."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from fenshu.intake.documents import Document
from fenshu.intake.refusal import Rejected
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement


class Work:
    """One document, with the others that it imports or runs."""

    def __init__(
        self, document: Document, documents: Sequence[Document], questions: Sequence[str], splitter: Splitter
    ) -> None:
        self.document, self._questions, self._splitter = document, set(questions), splitter
        self._own = self._statements(document)
        self.used: list[Document] = []
        self._borrowed = [each for written in self._written(self._own) for each in splitter.split(written)]
        unused = [each for each in documents if each is not document]
        pending = [*self._own, *self._borrowed]
        while pending and unused:
            words = set(
                re.findall(r"\w+", " ".join(each.text.source for each in pending if _loads_code(each)))
            )
            found = [each for each in unused if _stem(each) in words]
            unused = [each for each in unused if _stem(each) not in words]
            # One that names no question cannot answer any, and need not be parsed.
            telling = (
                each
                for each in found
                if any(name in cell.source for cell in each.cells for name in questions)
            )
            pending = [statement for each in telling for statement in self._statements(each)]
            self.used += found
            self._borrowed += pending

    @cached_property
    def answered(self) -> set[str]:
        """Lists the questions that it defines, or takes from a file that does."""
        taken = {name for each in self._own if _loads_code(each) for name in each.binds}
        offered = self._defined(self._borrowed)
        return self._defined(self._own) | (offered if "*" in taken else offered & taken)

    @property
    def has_skeletons(self) -> bool:
        return any(each.binds & self._questions for each in self._own)

    def essence(self) -> tuple[str, ...]:
        """Gives the same for two copies that differ only in comments, outputs and scratch work."""
        statements = [*self._own, *self._borrowed]
        needed = Dependencies(statements, self._questions).needed
        kept = (each for each in statements if each in needed and not (each.is_import or each.is_placeholder))
        return tuple(dict.fromkeys(map(_dump, kept)))

    def _defined(self, statements: list[Statement]) -> set[str]:
        answers = (each for each in statements if each.binds & self._questions)
        return self._questions & {
            name for each in answers if not (each.is_import or each.is_placeholder) for name in each.binds
        }

    def _statements(self, document: Document) -> list[Statement]:
        return [each for cell in document.cells for each in self._splitter.split(cell)]

    def _written(self, statements: list[Statement]) -> Iterator[Cell]:
        magics = (
            each.magic for each in statements if each.magic and each.magic.name in ("writefile", "file")
        )
        return (Cell(magic.line, magic.body or "") for magic in magics)


def the_one(worked: list[Work]) -> Work:
    """Gives the document that holds all the work, if one does."""
    used = {each.name for work in worked for each in work.used}

    def kind(work: Work) -> tuple[bool, bool, bool]:
        """A notebook ranks above a script, a script above a text file, and any above one that another uses."""
        document = work.document
        is_code = document.is_notebook or ".py" in document.name.rpartition("/")[2]
        return document.name not in used, document.is_notebook, is_code

    best, *others = sorted(worked, key=lambda work: (len(work.answered), kind(work)), reverse=True)
    for other in (
        each
        for each in others
        if each.document not in best.used and each.document.cells != best.document.cells
    ):
        ours, theirs = best.essence(), other.essence()
        is_copy = theirs == ours or (other.answered < best.answered and set(theirs) <= set(ours))
        if not other.answered <= best.answered or (kind(other) == kind(best) and not is_copy):
            raise Rejected("ambiguous", names=f"{best.document.name}, {other.document.name}")
    return best


def _loads_code(statement: Statement) -> bool:
    return statement.is_import or "*" in statement.binds or "import " in statement.text.source


def _stem(document: Document) -> str:
    *folders, name = document.name.split("/")
    stem = re.sub(r"(-\d+| ?\(\d+\))?\..*", "", name)
    return folders[-1] if stem == "__init__" and folders else re.split(r"\W", stem)[-1]


def _dump(statement: Statement) -> str:
    try:
        return ast.dump(statement.node) if statement.node else statement.text.source
    except RecursionError:
        return statement.text.source
