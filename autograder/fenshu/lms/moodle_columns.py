"""Finds the columns of Moodle's worksheet. Its headings are in the teacher's language, so this goes by its cells."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

from fenshu.gradebook.tables import plain, read_number

IDENTIFIER = re.compile(r"([^\W\d][^\d,;\t]*)([0-9]+)")
"""The word for a participant, and their id."""

_CLOCK = re.compile(r"\d\s?[:.h]\s?\d\d")

Columns = Sequence[Sequence[str]]


def identifier_column(columns: Columns) -> int | None:
    """Finds the column in which most cells are one word and a number, as in `Participant 11`."""

    def rank(at: int) -> tuple[int, bool, int]:
        found = {match.groups() for match in map(IDENTIFIER.fullmatch, columns[at]) if match}
        words = Counter(word for word, _ in found)
        word, count = words.most_common(1)[0] if words else ("", 0)
        # If the column is not the first, its longer word sets it apart from user names such as `s1024`.
        return count, at == 0, len(word)

    best = max(range(len(columns)), key=rank)
    return best if rank(best)[0] else None


def grade_columns(header: Sequence[str], columns: Columns) -> tuple[int, int] | None:
    """Finds the columns of the grade, which is empty or a number, and of its maximum, which is one number for all."""
    numbers = [{read_number(cell) if cell else "" for cell in set(cells)} for cells in columns]
    grades = [at for at, values in enumerate(numbers) if None not in values]
    maxima = [at for at in grades if len(numbers[at]) == 1 and all(numbers[at])]

    def rank(pair: tuple[int, int]) -> tuple[int, bool, bool]:
        grade, maximum = pair
        # "Grade" is also a part of "Maximum grade", "Grade can be changed" and "Last modified (grade)".
        mentions = sum(_mentions(heading, header[grade]) for heading in header)
        return mentions, _mentions(header[maximum], header[grade]), maximum == grade + 1

    pairs = [(grade, maximum) for grade in grades for maximum in maxima if grade != maximum]
    best = max(reversed(pairs), key=rank, default=None)
    if best is None:
        return None
    mentions, is_named_alike, is_adjacent = rank(best)
    is_only_maximum = {*maxima} <= {*best}
    return best if is_named_alike or is_adjacent or (mentions and is_only_maximum) else None


def time_column(header: Sequence[str], columns: Columns, grade: int) -> int | None:
    """Finds the column of "Last modified (submission)". Its heading starts like that of "Last modified (grade)"."""
    dated = [at for at, cells in enumerate(columns) if any(cells) and all(map(is_time, filter(None, cells)))]
    pairs = itertools.combinations(dated, 2)
    pair = max(pairs, key=lambda pair: _shared_start(*(header[at] for at in pair)), default=dated)
    left = [at for at in pair if not _mentions(header[at], header[grade]) and {*columns[at]} - {"-", ""}]
    # Where neither the headings nor the cells tell, only Moodle's own order can.
    return left[0] if len(left) == 1 or (left and grade + 2 < left[0]) else None


def date_columns(columns: Columns) -> list[int]:
    """Finds the columns with a time or a `-` in every row. What people typed, such as comments, has gaps."""
    return [at for at, cells in enumerate(columns) if all(map(is_time, cells))]


def due_columns(header: Sequence[str], columns: Columns, grade: int) -> list[int]:
    """Finds the column of "Due date", which is there if anyone has an override. Gives several if it cannot tell."""
    if named := [at for at, heading in enumerate(header) if plain(heading) == "due date"]:
        return named
    submitted = time_column(header, columns, grade)
    if submitted is None:
        return []
    dated = {at for at, cells in enumerate(columns) if all(map(is_time, filter(None, cells)))}
    filled = {at for at in dated if {*columns[at]} - {"-", ""}}
    if grade < submitted:
        # Moodle puts the opening, due and cut-off dates side by side before the grade, even if they are empty.
        for at in range(1, grade - 1):
            if (three := {at - 1, at, at + 1}) <= dated and three & filled:
                return [at] if at in filled else []
    others = [at for at in date_columns(columns) if at != submitted]
    # "Last modified (grade)" is the one whose heading starts most like that of the submission's time.
    others.sort(key=lambda at: (_shared_start(header[at], header[submitted]), at))
    return [at for at in others[:-1] if at in filled and _is_mostly_one_date(columns[at])]


def is_time(cell: str) -> bool:
    """Moodle writes `-` where there is none."""
    return cell == "-" or bool(len(cell) < 100 and _CLOCK.search(cell) and read_number(cell) is None)


def _is_mostly_one_date(cells: Sequence[str]) -> bool:
    """Half the class at least shares a due date. A status that tells of an extension has a colon before its date."""
    ((usual, count),) = Counter(cells).most_common(1)
    return 2 * count >= len(cells) and not re.search(r"\D[:：]", usual)


def _mentions(heading: str, word: str) -> bool:
    return plain(word) not in ("", plain(heading)) and plain(word) in plain(heading)


def _shared_start(one: str, other: str) -> int:
    return next((at for at, (mine, theirs) in enumerate(zip(one, other)) if mine != theirs), len(one))
