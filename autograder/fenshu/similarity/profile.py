"""All that is compared of one upload."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import msgspec
import numpy as np

from fenshu.grading.bundle import Bundle
from fenshu.grading.result import QuestionResult, Result
from fenshu.intake.files import File
from fenshu.intake.refusal import Rejected
from fenshu.intake.upload import read_upload
from fenshu.similarity.fingerprints import Fingerprinter
from fenshu.similarity.own_code import Given, OwnCode, is_method
from fenshu_student.source.statements import Statement, first_line_of

MAX_CODE = 50_000
"""The characters that are compared for one question."""


class Excerpt(msgspec.Struct, array_like=True, gc=False):
    place: str
    first_line: int
    text: str


class Answer(msgspec.Struct, array_like=True, gc=False):
    excerpts: list[Excerpt]
    packed: bytes
    """Pairs of 64-bit integers: a fingerprint, and its line among those of all the excerpts."""
    wrong: str
    """Equal for answers that are wrong in the same way, and empty for a right one."""

    @property
    def fingerprints(self) -> np.ndarray:
        return np.frombuffer(self.packed, "<i8")[::2]

    @property
    def lines(self) -> np.ndarray:
        return np.frombuffer(self.packed, "<i8")[1::2]


Profile = dict[str, Answer]
"""By question. It leaves out blank and written answers."""


class Profiler:
    def __init__(self, bundle: Bundle) -> None:
        self._asked, self._folder = bundle.asked, bundle.folder / "given"
        self.questions = bundle.asked.questions

    def profile(self, files: Iterable[File], result: Result) -> Profile:
        try:
            code = OwnCode(read_upload(files, self._asked).program, self.questions, self._given)
        except Rejected:
            return {}
        results = {question.id: question for question in result.questions}
        profile = {}
        for question in self.questions:
            known = results.get(question)
            if known and (known.written or known.finding.outcome == "unattempted"):
                continue
            fingerprinter = Fingerprinter(self._names, code.imports, code.helpers)
            if answer := self._answer(code.behind(question), fingerprinter, _wrong(known)):
                profile[question] = answer
        return profile

    def _answer(
        self, statements: Sequence[Statement], fingerprinter: Fingerprinter, wrong: str
    ) -> Answer | None:
        excerpts, found, count, room = [], set(), 0, MAX_CODE
        for statement in statements:
            text, node = statement.text, statement.node
            if node and len(text.source) <= room:
                room -= len(text.source)
                shift = count - first_line_of(node)
                read = fingerprinter.read(node, is_method(statement))
                found |= {(mark, line + shift) for mark, line in read if mark not in self._given_fingerprints}
                excerpts.append(Excerpt(_storable(text.place), text.first_line, _storable(text.source)))
                count += text.source.count("\n") + 1
        return Answer(excerpts, np.array(list(found), "<i8").tobytes(), wrong) if found else None

    @cached_property
    def _given(self) -> Given:
        return Given(self._asked.lesson, self._folder)

    @cached_property
    def _names(self) -> set[str]:
        return {*self._given.names, *self._asked.questions}

    @cached_property
    def _given_fingerprints(self) -> set[int]:
        """A skeleton may hold code, and the student writes in the midst of it."""
        found: set[int] = set()
        for cell in self._given.cells:
            fingerprinter = Fingerprinter(self._names, self._given.imports, ())
            for statement in cell:
                if statement.node:
                    found.update(mark for mark, _ in fingerprinter.read(statement.node, is_method(statement)))
        return found


def _wrong(question: QuestionResult | None) -> str:
    return (question.finding.mistake or question.behaviour) if question else ""


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
