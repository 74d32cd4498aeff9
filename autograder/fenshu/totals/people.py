"""Works out which rows of the gradebooks and the roster are one person, and which are in doubt."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from fenshu.totals.gradebooks import Work
from fenshu.totals.identity import LMS_IDS, Identity, comparable

_MIN_PART_OF_NAME = 3
_MIN_ID_IN_FILE_NAME = 5

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Row:
    """A line of the roster, or one student of a submission."""

    place: str
    identity: Identity
    work: Work | None = None
    is_settled: bool = False
    """The instructor has said who this is."""

    @property
    def source(self) -> str:
        """The assignment, or nothing for the roster."""
        return self.work.assignment if self.work else ""


@dataclass(frozen=True, eq=False)
class Person:
    rows: Sequence[Row]

    @cached_property
    def sources(self) -> set[str]:
        return {row.source for row in self.rows}

    @cached_property
    def unique_in(self) -> set[Path | None]:
        """Their gradebooks, and None for the roster. Each lists a person once, unless its rows are plain files."""
        return {row.work.folder if row.work else None for row in self.rows if not row.identity.file_name}

    @cached_property
    def spellings(self) -> set[str]:
        return {spelling for row in self.rows for spelling in row.identity.spellings}

    @cached_property
    def words(self) -> set[str]:
        return {word for row in self.rows for word in row.identity.words}

    @cached_property
    def ids(self) -> dict[str, set[str]]:
        ids = defaultdict(set)
        for row in self.rows:
            for kind, id in row.identity.ids.items():
                ids[kind].add(comparable(id))
        return dict(ids)

    @property
    def is_on_roster(self) -> bool:
        return "" in self.sources

    def is_known_as(self, text: str) -> bool:
        """Says whether the text is one of their ids, or their whole name."""
        has_id = any(comparable(text) in ids for ids in self.ids.values())
        return has_id or not self.spellings.isdisjoint(Identity(text).spellings)

    def differences(self, other: "Person") -> set[str]:
        """Lists the kinds of id that both have, and that do not agree."""
        return {kind for kind in self.ids.keys() & other.ids.keys() if not self.ids[kind] & other.ids[kind]}

    def is_surely_not(self, other: "Person") -> bool:
        # One address or one number may have been changed or mistyped.
        differences = self.differences(other)
        return (
            len(differences) > 1
            or not differences.isdisjoint(LMS_IDS)
            or bool(self.unique_in & other.unique_in)
        )


class Doubt(NamedTuple):
    reason: str
    rows: Sequence[Row]


def find_people(rows: Sequence[Row]) -> tuple[list[Person], list[Doubt]]:
    """Joins rows by their ids, and then by a whole name that nothing contradicts."""
    school_ids = {id for row in rows for kind, id in _ids(row) if kind not in LMS_IDS}
    by_id = [Person(group) for group in _linked(rows, lambda row: _clues(row, school_ids))]
    doubts = [
        Doubt("These share an id, but cannot all count for one student", person.rows)
        for person in by_id
        if len(person.sources) < len(person.rows)
        or any(len(person.ids.get(kind, ())) > 1 for kind in LMS_IDS)
    ]
    doubts += [
        Doubt("These share an id, but neither a name nor an email", person.rows)
        for person in by_id
        if _may_have_mistyped_id(person)
    ]
    people = []
    for namesakes in _linked(by_id, lambda person: person.spellings):
        together = [row for person in namesakes for row in person.rows]
        if not any(a.sources & b.sources or a.differences(b) for a, b in _pairs(namesakes)):
            people.append(Person(together))
            continue
        people += namesakes
        if not all(a.is_surely_not(b) for a, b in _pairs(namesakes)):
            doubts.append(Doubt("These share a name, and no id says who is who", together))
    if not doubts and len({row.source for row in rows}) > 1:
        doubts = list(_unknown(people)) or list(_alike(people))
    return people, doubts


def _may_have_mistyped_id(person: Person) -> bool:
    named = [row.identity for row in person.rows if row.identity.words and "email" in row.identity.ids]
    return not any(row.is_settled for row in person.rows) and any(
        comparable(a.ids["email"]) != comparable(b.ids["email"]) and {*a.words}.isdisjoint(b.words)
        for a, b in itertools.combinations(named, 2)
    )


def _pairs(people: Sequence[Person]) -> Iterator[tuple[Person, Person]]:
    return itertools.combinations(people, 2)


def _ids(row: Row) -> list[tuple[str, str]]:
    return [(kind, comparable(id)) for kind, id in row.identity.ids.items()]


def _clues(row: Row, school_ids: set[str]) -> Iterator[Hashable]:
    """Two rows that share a clue are one person."""
    identity = row.identity
    for kind, id in _ids(row):
        yield (kind, id) if kind in LMS_IDS else id
        # The ids of a typed roster may be the LMS's. They may also be equal by chance, so the name must agree.
        if kind in LMS_IDS:
            yield from ((kind, id, spelling) for spelling in {"", *identity.spellings})
        elif kind == "number" and not row.work and identity.ids.keys().isdisjoint(LMS_IDS):
            yield from itertools.product(LMS_IDS, [id], identity.spellings or [""])
    if identity.file_name:
        parts = [word for word in identity.words if re.search(r"\d", word)]
        long_parts = [part for part in parts if len(part) >= _MIN_ID_IN_FILE_NAME]
        yield from school_ids.intersection(map(comparable, [identity.file_name, *long_parts]))
        # An emailed notebook is renamed to its student's key, such as `chenmei_101`.
        if len(identity.words) > 1:
            *name, id = identity.words
            yield from ((kind, id, "".join(name)) for kind in LMS_IDS)


def _linked(items: Sequence[Item], clues: Callable[[Item], Iterable[Hashable]]) -> list[list[Item]]:
    """Groups the items that a chain of shared clues connects, and keeps their order."""
    leaders = list(range(len(items)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    first: dict[Hashable, int] = {}
    for at, item in enumerate(items):
        for clue in clues(item):
            leaders[leader(at)] = leader(first.setdefault(clue, at))
    groups = defaultdict(list)
    for at, item in enumerate(items):
        groups[leader(at)].append(item)
    return list(groups.values())


def _unknown(people: Sequence[Person]) -> Iterator[Doubt]:
    """Finds anonymous work, and assignments whose rows seem to bear the names of groups."""
    has_roster = any(person.is_on_roster for person in people)
    by_source = defaultdict(list)
    for person in people:
        for row in person.rows:
            if row.work:
                by_source[row.source].append((row, person))
    for rows in by_source.values():
        if nameless := [row for row, _ in rows if not row.identity.handle]:
            yield Doubt("Nothing says for certain whose these are", nameless)
        strange = []
        for row, person in rows:
            if row.is_settled or row.identity.ids or not row.identity.handle:
                continue
            stands_elsewhere = person.is_on_roster if has_roster else len(person.rows) > 1
            if not stands_elsewhere:
                strange.append(row)
        # Without a roster, a name that stands nowhere else is strange only if others are absent here.
        absent = len(people) - len(rows)
        if len(strange) > max(1, len(rows) / 2) and absent >= (1 if has_roster else len(strange)):
            yield Doubt("Most names in this assignment fit no student. They may be groups' names", strange)
        if absent and (renamed := [row for row, person in rows if _may_be_a_group(row, person)]):
            reason = "Canvas has another name for these ids elsewhere. They may be groups, whose other members would get 0"
            yield Doubt(reason, renamed)


def _may_be_a_group(row: Row, person: Person) -> bool:
    """Canvas's zip gives a group's name with one member's id. A student who changes their name keeps part of it."""
    if row.is_settled or "canvas" not in row.identity.ids:
        return False
    own = _ends(row.identity.spellings)
    others = [other for other in person.rows if other.identity.name and not other.is_settled]
    # The roster has no group's name, so it decides where it can.
    others = [other for other in others if not other.work] or others
    return any(own.isdisjoint(_ends(other.identity.spellings)) for other in others)


def _ends(names: Iterable[str]) -> set[str]:
    return {end for name in names for end in (name[:_MIN_PART_OF_NAME], name[-_MIN_PART_OF_NAME:])}


def _alike(people: Sequence[Person]) -> Iterator[Doubt]:
    """Finds a name that may have been changed or shortened: part of it is shared, and no assignment is."""
    all_sources = {source for person in people for source in person.sources}
    with_gaps = [person for person in people if person.sources != all_sources]
    by_word = defaultdict(list)
    for person in with_gaps:
        for word in person.words:
            if len(word) > 1 and not word.isdigit():
                by_word[word].append(person)
    found = set()
    for person in with_gaps:
        for other in dict.fromkeys(other for part in _parts(person) for other in by_word.get(part, ())):
            if person.sources.isdisjoint(other.sources) and _may_be_one(person, other):
                if (other, person) not in found:
                    reason = "These may be one student. To join them, put the same student on their lines"
                    yield Doubt(reason, [*person.rows, *other.rows])
                found.add((person, other))


def _parts(person: Person) -> list[str]:
    """Lists the words of their names, and how each begins and ends, since a name may be written as one word."""
    parts = set(person.words)
    for word in person.words:
        for length in range(_MIN_PART_OF_NAME, len(word)):
            parts |= {word[:length], word[-length:]}
    addresses = person.ids.get("email", ())
    return sorted(parts | {address.partition("@")[0] for address in addresses})


def _may_be_one(person: Person, other: Person) -> bool:
    if person.is_surely_not(other) or person.differences(other):
        return False
    numbers = [{word for word in words if word.isdigit()} for words in (person.words, other.words)]
    if all(numbers) and numbers[0].isdisjoint(numbers[1]):
        return False
    unlisted = [candidate for candidate in (person, other) if not candidate.is_on_roster]
    return not any(row.is_settled for candidate in unlisted for row in candidate.rows)
