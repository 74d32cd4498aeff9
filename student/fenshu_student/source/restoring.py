"""Puts an imported lesson's tests back where they stood, whatever the student did to their cells."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from fenshu_student.source.cell import Cell, Landmark, Piece
from fenshu_student.source.landmarks import checked_in, gap, plain, recognised, resembling
from fenshu_student.source.program import Program
from fenshu_student.source.writing import MARKER, pieces_of

CHECK = 'grader.check("{}")'
# Each of the old tool's notebooks had a kernel of its own.
_NEW_KERNEL = "get_ipython().reset(new_session=False)"
_OTTERS_GRADER = re.compile(r"^grader *= *otter\.Notebook\(.*\) *$", re.MULTILINE)
_IMPORT_OF_OTTER = re.compile(r"^import otter *$", re.MULTILINE)
_OUR_GRADER = 'grader = __import__("fenshu_student").Grader("")'
_OLD_PLACEHOLDERS = re.compile(r"YOUR ANSWER HERE|_?Type your answer here, replacing this text\._?")
_NO_WORK = re.compile(r"^(#.*|import otter|grader(\.\w+| = otter\.Notebook)\([^()]*\))$", re.MULTILINE)
_END_OF_QUESTION = "<!-- END QUESTION -->"


def place_of_test(question: str) -> str:
    """Names the cell that runs a question's public tests again, since later cells may use what they define."""
    return f"the test {question}"


def restored(program: Program) -> Program:
    """Returns the program unchanged unless its lesson was imported."""
    if not program.lesson.landmarks:
        return program
    pieces = program.pieces or pieces_of(program)
    if any(piece.notebook for piece in pieces):
        notebooks = [
            _Notebook(program, list(landmarks), [piece for piece in pieces if piece.notebook == name])
            for name, landmarks in groupby(program.lesson.landmarks, lambda landmark: landmark.notebook)
        ]
    else:
        notebooks = [_Notebook(program, program.lesson.landmarks, pieces)]
    cells = [cell for notebook in notebooks for cell in (Cell("lesson", _NEW_KERNEL), *notebook.cells())][1:]
    if before := program.lesson.before_each_cell:
        cells = [part for cell in cells for part in (Cell("lesson", before), cell)]
    return replace(
        program,
        cells=tuple(cells),
        written={name: own for notebook in notebooks for name, own in notebook.written.items()},
        untouched=frozenset(name for notebook in notebooks for name in notebook.untouched()),
        is_blank=not program.modules and all(notebook.is_blank for notebook in notebooks),
    )


class _Notebook:
    def __init__(self, program: Program, landmarks: Sequence[Landmark], pieces: Sequence[Piece]) -> None:
        self._landmarks, self._pieces = landmarks, pieces
        self._sure = recognised(landmarks, pieces)
        self._found = self._sure | resembling(landmarks, pieces, self._sure)
        lesson = program.lesson
        texts = *lesson.texts, *lesson.cells, *(landmark.text for landmark in landmarks)
        self._given = set(map(plain, texts))
        self._spans = {
            landmark.name: self._span(number)
            for number, landmark in enumerate(landmarks)
            if landmark.role == "written"
        }
        self._exercises = dict(self._exercise_of_each_test())
        by_hand = {
            landmark.name: self._exercises.get(landmark, range(len(pieces)))
            for landmark in landmarks
            if landmark.by_hand
        }
        self.written = {name: tuple(self._own(span)) for name, span in (self._spans | by_hand).items()}

    def cells(self) -> Iterator[Cell]:
        texts = {at: _without_otter(piece.text) for at, piece in enumerate(self._pieces) if piece.is_code}
        below: dict[int, list[Cell]] = defaultdict(list)
        for number, landmark in enumerate(self._landmarks):
            at, check = self._sure.get(number), Cell("lesson", CHECK.format(landmark.name))
            if landmark.role == "code" and at in texts and self._pieces[at].tag:
                texts[at] = landmark.text  # A read-only cell gets its text back, as in nbgrader.
            elif landmark.role == "written" and (span := self._spans[landmark.name]):
                below[span[-1]].append(check)
            elif landmark.role == "test":
                checked = [] if at is None else checked_in(self._pieces[at])
                if at is not None and not checked:
                    texts.pop(at, None)
                at = self._position(number)
                if landmark.name not in checked:
                    below[at].append(check)
                if landmark.text:
                    below[at].append(Cell(place_of_test(landmark.name), landmark.text))
        yield from below[-1]
        for at, piece in enumerate(self._pieces):
            if at in texts:
                yield Cell(piece.place, texts[at])
            yield from below[at]

    @property
    def is_blank(self) -> bool:
        """Says whether it has skeletons to fill in, and no code of the student's own."""
        tests = {at for number, at in self._sure.items() if self._landmarks[number].role == "test"}
        code = (
            piece.text
            for at, piece in enumerate(self._pieces)
            if piece.is_code and not (at in tests and piece.tag) and plain(_NO_WORK.sub("", piece.text))
        )
        return bool(self._exercises) and all(plain(text) in self._given for text in code)

    def untouched(self) -> Iterator[str]:
        """Yields the tests above which every skeleton of their exercise is still blank, with no other code beside it."""
        for test, exercise in self._exercises.items():
            code = {plain(self._pieces[at].text) for at in exercise if self._pieces[at].is_code}
            if code <= self._given:
                yield test.name

    def _exercise_of_each_test(self) -> Iterator[tuple[Landmark, list[int]]]:
        """Yields the pieces that stand in or beside the nearest skeletons above it, if there are any."""
        exercise: set[int] | None = None
        is_past_a_test = True
        for number, landmark in enumerate(self._landmarks):
            if landmark.role == "answer":
                exercise = set() if exercise is None or is_past_a_test else exercise
                exercise.update(gap(self._found, number, number, len(self._pieces)))
                if number in self._sure:
                    exercise.add(self._sure[number])
                is_past_a_test = False
            elif landmark.role == "test" and exercise is not None:
                is_past_a_test = True
                yield landmark, sorted(exercise)

    def _position(self, number: int) -> int:
        """Gives the piece below which a test runs.

        If its cell is gone, that is the last one before what followed it.
        """
        return self._found.get(number, gap(self._found, number, number, len(self._pieces)).stop - 1)

    def _span(self, number: int) -> list[int]:
        """Lists the pieces that may hold a written answer."""
        name, count = self._landmarks[number].name, len(self._pieces)
        own = [at for at, landmark in enumerate(self._landmarks) if landmark.name == name]
        if starts := sorted(self._sure[member] for member in own if member in self._sure):
            others = [at for other, at in self._found.items() if other not in own and at > starts[-1]]
            span = [*starts[:-1], *range(starts[-1], min(others, default=count))]
        else:
            span = [*gap(self._found, number, own[-1], count)]
            prompt = self._found.get(number - 1)
            if prompt is not None and number - 1 not in self._sure:
                # The student may have typed into the prompt's own cell.
                typed, given = plain(self._pieces[prompt].text), plain(self._landmarks[number - 1].text)
                if len(typed.split()) > len(given.split()):
                    span.insert(0, prompt)
        if not any(self._landmarks[member].was for member in own):
            span += range(max(span, default=count) + 1, self._end_of_given(own[-1]))
        # Our own handout ends the answer with a check. What follows may be another question's skeleton.
        checks = [at for at in span if name in checked_in(self._pieces[at])]
        if checks and any(MARKER.format(name) in self._pieces[at].text for at in span):
            span = [at for at in span if at <= checks[-1]]
        return [*takewhile(lambda at: at == span[0] or not _ends_a_question(self._pieces[at]), span)]

    def _end_of_given(self, number: int) -> int:
        """Finds the end of the given cells below a landmark. An answer with no cell of its own may be among them."""
        roles = [landmark.role for landmark in self._landmarks[number + 1 :]]
        count = len([*takewhile(lambda role: role in ("code", "markdown"), roles)])
        if count < len(roles):  # What stands just above the next exercise may belong to it.
            return max(self._found.get(number + step, -1) for step in range(count + 1)) + 1
        return len(self._pieces)

    def _own(self, span: Sequence[int]) -> Iterator[Piece]:
        for piece in (self._pieces[at] for at in span):
            text = _OLD_PLACEHOLDERS.sub("", piece.text)
            if piece.pictures or (plain(text) and self._given.isdisjoint({plain(piece.text), plain(text)})):
                yield piece._replace(text=text)


def _ends_a_question(piece: Piece) -> bool:
    return piece.text.lstrip().startswith(_END_OF_QUESTION)


def _without_otter(code: str) -> str:
    if "otter" not in code:
        return code
    return _OTTERS_GRADER.sub(_OUR_GRADER, _IMPORT_OF_OTTER.sub("", code))
