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
        self._borrowed = [
            statement for cell in self._written(self._own) for statement in splitter.split(cell)
        ]
        unused = [other for other in documents if other is not document]
        pending = [*self._own, *self._borrowed]
        while pending and unused:
            loading = " ".join(statement.text.source for statement in pending if _loads_code(statement))
            words = set(re.findall(r"\w+", loading))
            found = [other for other in unused if _stem(other) in words]
            unused = [other for other in unused if _stem(other) not in words]
            # A file that names no question cannot answer any, and need not be parsed.
            relevant = (other for other in found if mentions_a_question(other, questions))
            pending = [statement for other in relevant for statement in self._statements(other)]
            self.used += found
            self._borrowed += pending

    @cached_property
    def answered(self) -> set[str]:
        """Lists the questions that it defines, or takes from a file that does."""
        taken = {name for statement in self._own if _loads_code(statement) for name in statement.binds}
        offered = self._defined(self._borrowed)
        return self._defined(self._own) | (offered if "*" in taken else offered & taken)

    @property
    def has_skeletons(self) -> bool:
        return any(statement.binds & self._questions for statement in self._own)

    def answer_code(self) -> tuple[str, ...]:
        """Gives the same for two copies that differ only in comments, outputs and scratch work."""
        statements = [*self._own, *self._borrowed]
        needed = Dependencies(statements, self._questions).needed
        kept = (statement for statement in statements if statement in needed and _is_work(statement))
        return tuple(dict.fromkeys(map(_dump, kept)))

    def _defined(self, statements: list[Statement]) -> set[str]:
        answers = (statement for statement in statements if statement.binds & self._questions)
        return self._questions & {name for answer in answers if _is_work(answer) for name in answer.binds}

    def _statements(self, document: Document) -> list[Statement]:
        return [statement for cell in document.cells for statement in self._splitter.split(cell)]

    def _written(self, statements: list[Statement]) -> Iterator[Cell]:
        """Yields the files that `%%writefile` cells write."""
        for statement in statements:
            if (magic := statement.magic) and magic.name in ("writefile", "file"):
                yield Cell(magic.line, magic.body or "")


def choose_work(worked: list[Work]) -> Work:
    """Chooses the document that holds all the work, and refuses the upload if none does."""
    used = {document.name for work in worked for document in work.used}

    def rank(work: Work) -> tuple[bool, bool, bool]:
        """A notebook ranks above a script, a script above a text file, and any above one that another uses."""
        document = work.document
        is_code = document.is_notebook or ".py" in document.name.rpartition("/")[2]
        return document.name not in used, document.is_notebook, is_code

    best, *others = sorted(worked, key=lambda work: (len(work.answered), rank(work)), reverse=True)
    for other in others:
        if other.document in best.used or other.document.cells == best.document.cells:
            continue
        ours, theirs = best.answer_code(), other.answer_code()
        is_copy = theirs == ours or (other.answered < best.answered and set(theirs) <= set(ours))
        if not other.answered <= best.answered or (rank(other) == rank(best) and not is_copy):
            raise Rejected("ambiguous", names=f"{best.document.name}, {other.document.name}")
    return best


def mentions_a_question(document: Document, questions: Sequence[str]) -> bool:
    return any(question in cell.source for cell in document.cells for question in questions)


def _is_work(statement: Statement) -> bool:
    return not (statement.is_import or statement.is_placeholder)


def _loads_code(statement: Statement) -> bool:
    return statement.is_import or "*" in statement.binds or "import " in statement.text.source


def _stem(document: Document) -> str:
    *folders, name = document.name.split("/")
    stem = re.sub(r"(-\d+| ?\(\d+\))?\..*", "", name)
    return folders[-1] if stem == "__init__" and folders else re.split(r"\W", stem)[-1]


def _dump(statement: Statement) -> str:
    try:
        return ast.dump(statement.node) if statement.node else statement.text.source
    except (RecursionError, ValueError):  # Python refuses to write out a huge integer.
        return statement.text.source
