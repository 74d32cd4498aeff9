"""Every change of a mark, with its date, cause and marker."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import msgspec

from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import EXTRA, TOTAL, number
from fenshu.gradebook.result_paths import ResultPaths

VERSION = 2


class NotedComment(NamedTuple):
    """A comment on a line of code."""

    question: str
    line: str
    text: str
    marker: str


class Snapshot(msgspec.Struct, frozen=True, omit_defaults=True):
    """A student's marks at one time, and what they rested on."""

    grade: str
    """The total, or the status where there is none."""
    scores: dict[str, float | None]
    points: float | None = None
    upload: int | None = None
    staff: dict[str, tuple[float | None, str]] = {}
    """The score and the comment that staff gave, by question."""
    late_cost: float = 0
    reweighted: tuple[str, ...] = ()
    held: tuple[str, ...] = ()
    markers: dict[str, str] = {}
    line_comments: dict[str, NotedComment] = {}


ABSENT = Snapshot("absent", {})


class Change(NamedTuple):
    submission: str
    before: str
    after: str
    questions: tuple[str, ...]
    cause: str


class Event(NamedTuple):
    """One figure that changed: a question's score, the `total` or the `max`. Or a comment on a line."""

    time: datetime
    submission: str
    question: str
    before: str
    after: str
    cause: str
    comment: str
    marker: str


class _Entry(msgspec.Struct):
    version: int
    time: datetime
    key: str
    snapshot: Snapshot = msgspec.field(name="standing")
    by: str = ""
    """Who saved the change in the review, or ran the command that found it."""


def snapshot_of(grade: Grade) -> Snapshot:
    scores = {question: mark.score for question, mark in grade.marks.items()}
    return Snapshot(
        number(grade.total) or grade.status,
        scores | {EXTRA: grade.extra} if grade.extra else scores,
        grade.points,
        grade.upload.number,
        {question: (mark.score, mark.comment) for question, mark in grade.staff.items()},
        grade.late_cost,
        tuple(question for question, mark in grade.staff.items() if mark.is_reweighted),
        tuple(grade.held),
        {question: mark.marker for question, mark in grade.staff.items() if mark.marker},
        {
            id: NotedComment(comment.question, comment.anchor.line, comment.text, comment.marker)
            for id, comment in grade.line_comments.items()
        },
    )


def changes_between(before: Mapping[str, Snapshot], after: Mapping[str, Snapshot]) -> list[Change]:
    changes = []
    for key in sorted(before.keys() | after.keys(), key=lambda key: (key.casefold(), key)):
        old, new = before.get(key, ABSENT), after.get(key, ABSENT)
        if (old.grade, old.scores) != (new.grade, new.scores) or _has_new_maximum(old, new):
            questions = _changed(old, new) if old.scores and new.scores else []
            changes.append(Change(key, old.grade, new.grade, tuple(questions), _cause(old, new)))
    return changes


def note_snapshots(
    out_paths: ResultPaths, snapshots: Mapping[str, Snapshot], now: datetime, by: str = ""
) -> None:
    """Appends each snapshot that differs from its student's last. The caller holds the staff's lock."""
    only = next(iter(snapshots)) if len(snapshots) == 1 else None
    last = {entry.key: entry.snapshot for entry in _entries(out_paths, only)}
    new = [
        _Entry(VERSION, now, key, snapshot, by)
        for key, snapshot in snapshots.items()
        if snapshot != last.get(key, ABSENT)
    ]
    if new:
        with out_paths.history.open("ab") as file:
            # The line break ends whatever a kill has left of the last line.
            file.write(b"\n" + msgspec.json.Encoder().encode_lines(new))
            file.flush()
            os.fsync(file.fileno())


def events(out_paths: ResultPaths, only: str | None = None) -> Iterator[Event]:
    """Yields the events of one student or of all, the oldest first."""
    last: dict[str, Snapshot] = {}
    for entry in _entries(out_paths, only):
        old, new = last.get(entry.key, ABSENT), entry.snapshot
        last[entry.key] = new
        for question, before, after in _figures(old, new):
            given = new.staff.get(question)
            comment = given[1] if given and given != old.staff.get(question) else ""
            cause, marker = _cause(old, new, question), _marker(old, new, question, entry.by)
            yield Event(entry.time, entry.key, question, before, after, cause, comment, marker)
        for cause, (question, line, text, marker) in _comment_changes(old, new, entry.by):
            score = number(new.scores.get(question))
            yield Event(entry.time, entry.key, question, score, score, cause, f"`{line}`: {text}", marker)


def _comment_changes(old: Snapshot, new: Snapshot, by: str) -> Iterator[tuple[str, NotedComment]]:
    for id, comment in new.line_comments.items():
        if comment != old.line_comments.get(id):
            yield "line comment changed" if id in old.line_comments else "line comment", comment
    for id, comment in old.line_comments.items():
        if id not in new.line_comments and new != ABSENT:
            yield "line comment removed", comment._replace(marker=by)


def _marker(old: Snapshot, new: Snapshot, question: str, by: str) -> str:
    """Names those whose new marks changed the figure, or else whoever made the entry."""
    moves_total = question == TOTAL and old != ABSENT
    given = [
        id
        for id in _remarked(old, new)
        if (id == question or moves_total) and id in new.staff and id not in new.reweighted
    ]
    if not given:
        return by
    return "; ".join(dict.fromkeys(new.markers[id] for id in given if id in new.markers))


def _remarked(old: Snapshot, new: Snapshot) -> list[str]:
    """Lists the questions whose staff mark, comment or marker differs."""
    marked = {} if new == ABSENT else old.staff | new.staff
    return [
        id
        for id in marked
        if (old.staff.get(id), old.markers.get(id)) != (new.staff.get(id), new.markers.get(id))
    ]


def _figures(old: Snapshot, new: Snapshot) -> Iterable[tuple[str, str, str]]:
    remarked = _remarked(old, new)
    rescored = [] if ABSENT in (old, new) else _changed(old, new)
    for question in dict.fromkeys([*rescored, *remarked]):
        if question != TOTAL:
            yield question, number(old.scores.get(question)), number(new.scores.get(question))
    if _has_new_maximum(old, new):
        yield "max", number(old.points), number(new.points)
    if old.grade != new.grade or TOTAL in remarked:
        yield TOTAL, old.grade, new.grade


def _changed(old: Snapshot, new: Snapshot) -> list[str]:
    return [
        question
        for question in {**new.scores, **old.scores}
        if old.scores.get(question) != new.scores.get(question)
    ]


def _has_new_maximum(old: Snapshot, new: Snapshot) -> bool:
    return None not in (old.points, new.points) and old.points != new.points


def _cause(old: Snapshot, new: Snapshot, question: str = TOTAL) -> str:
    if old == ABSENT and question != TOTAL:
        return "staff mark"
    if ABSENT in (old, new):
        return "added" if old == ABSENT else "removed"
    causes, remarked = [], _remarked(old, new)
    graders_cause = "regrade" if old.upload == new.upload else f"upload {new.upload}"
    scored = {**old.scores, **new.scores}
    is_whole = question not in scored
    for id in [*scored, TOTAL] if is_whole else [question]:
        was, given = old.staff.get(id), new.staff.get(id)
        if was != given and id in new.reweighted:
            causes.append("rubric changed")
        elif id in remarked or (id in old.held and id not in new.held):
            causes.append("staff mark" if given else "staff mark removed")
        is_staffs = any(mark and mark[0] is not None for mark in (was, given))
        if not is_staffs and old.scores.get(id) != new.scores.get(id):
            causes.append(graders_cause)
    if is_whole and old.late_cost != new.late_cost:
        causes.append("lateness")
    if is_whole and _has_new_maximum(old, new):
        causes.append(f"maximum {number(old.points)} -> {number(new.points)}")
    return ", ".join(dict.fromkeys(causes)) or graders_cause


def _entries(out_paths: ResultPaths, only: str | None) -> Iterator[_Entry]:
    """Yields the entries of one student or of all. A line that a kill cut short is passed over."""
    decoder = msgspec.json.Decoder(_Entry)
    # Looking for the key in the bytes saves decoding everyone else's lines.
    wanted = b'"key":' + (msgspec.json.encode(only) if only else b"")
    with suppress(FileNotFoundError), out_paths.history.open("rb") as file:
        for line in file:
            if wanted in line:
                with suppress(msgspec.DecodeError, UnicodeError):
                    entry = decoder.decode(line)
                    if only in (None, entry.key):
                        yield entry
