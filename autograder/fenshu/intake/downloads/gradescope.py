"""Gradescope: a folder `submission_<id>` each, and the submitters in `submission_metadata.yml`."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import IO
from zipfile import BadZipFile

import yaml

from fenshu.intake.downloads.entries import Entry, without_clashes
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Ignored, Student, Submission
from fenshu.intake.downloads.times import time_if_certain

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_[0-9]+")
_FIELDS = {":name": "name", ":sid": "id", ":email": "email"}


def read_gradescope(entries: list[Entry]) -> Layout | None:
    metadata = next((entry for entry in entries if entry.name == _METADATA and entry.kind == "file"), None)
    folders = {
        entry.name: entry for entry in entries if entry.kind == "folder" and _FOLDER.fullmatch(entry.name)
    }
    if metadata is None or not folders:
        return None
    ignored = []
    try:
        with metadata.open() as stream:
            submitters, times = _metadata(stream)
    except (yaml.YAMLError, BadZipFile, OSError, RuntimeError, zlib.error):
        submitters, times = {}, {}
        ignored.append(Ignored(metadata.place, "damaged, so the students' names and ids are missing"))
    for name in sorted(submitters.keys() - folders.keys()):
        ignored.append(Ignored(metadata.place.parent / name, f"named in {_METADATA}, but has no folder"))
    submissions = [
        Submission(
            name,
            entry.place,
            without_clashes(entry.parts()),
            submitters.get(name, ()),
            "gradescope",
            time=times.get(name),
        )
        for name, entry in folders.items()
    ]
    strays = [entry for entry in entries if entry is not metadata and folders.get(entry.name) is not entry]
    return Layout(submissions, ignored, strays)


def _metadata(stream: IO[bytes]) -> tuple[dict[str, tuple[Student, ...]], dict[str, datetime | None]]:
    """Reads who handed in each folder, and when."""
    times = {}
    fields: dict[str, dict[str, dict[str, str]]] = {}
    for path, text in _scalars(stream):
        match path:
            case [folder, ":submitters", position, field] if field in _FIELDS:
                fields.setdefault(folder, {}).setdefault(position, {})[_FIELDS[field]] = text
            case [folder, ":created_at"]:
                times[folder] = time_if_certain(text)
    submitters = {
        folder: tuple(Student(**person) for person in people.values()) for folder, people in fields.items()
    }
    return submitters, times


def _scalars(stream: IO[bytes]) -> Iterator[tuple[list[str], str]]:
    """Yields each value as written, so `007` stays `007`, after the keys and positions that lead to it.

    The file also holds every earlier result of every student, too much to load whole.
    """
    path: list[str] = []
    counts: list[int] = []
    in_mapping: list[bool] = []
    anchored: dict[str | None, str] = {}
    for event in yaml.parse(_OneDocument(stream), yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            del path[-1], counts[-1], in_mapping[-1]
        if not isinstance(event, yaml.NodeEvent):
            continue
        text = anchored.get(event.anchor, "")
        if isinstance(event, yaml.ScalarEvent):
            text = anchored[event.anchor] = event.value
        is_key = bool(path) and in_mapping[-1] and counts[-1] % 2 == 0
        if path:
            if is_key:
                path[-1] = text
            elif not in_mapping[-1]:
                path[-1] = str(counts[-1])
            counts[-1] += 1
        if isinstance(event, yaml.CollectionStartEvent):
            path.append("")
            counts.append(0)
            in_mapping.append(isinstance(event, yaml.MappingStartEvent))
        elif not is_key:
            yield path, text


class _OneDocument:
    """Hides the `...` lines of a stream, since a YAML parser would stop at the first."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        return b"".join(b"\n" if line.rstrip() == b"..." else line for line in self._stream.readlines(size))
