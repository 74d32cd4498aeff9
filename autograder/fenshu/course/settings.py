"""Reads `assignment.toml`, and the other TOML that authors write."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomli
from msgspec.structs import replace

from fenshu.course.author_errors import AuthorError, SourceLine, line_with, suggestion
from fenshu.course.late import Late
from fenshu.environment import pytorch
from fenshu.environment.pins import BASE
from fenshu_student.replay import limits as defaults

FORMAT = 1

Language = Annotated[str, msgspec.Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]+)*$")]


Seconds = Annotated[float, msgspec.Meta(gt=0, le=3600)]


class LimitSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seconds: Seconds = defaults.Limits.seconds
    cell_seconds: Seconds = defaults.Limits.cell_seconds
    memory_mb: Annotated[int, msgspec.Meta(ge=64, le=1 << 20)] = defaults.Limits.memory_mb
    total_seconds: Annotated[float, msgspec.Meta(gt=0, le=86400)] = defaults.Limits.total_seconds

    def for_running(self) -> defaults.Limits:
        return defaults.Limits(**msgspec.structs.asdict(self))


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str | Annotated[dict[str, str], msgspec.Meta(min_length=1)]
    """A string, or a table with one for each language."""
    format: int = FORMAT
    """The version of this file's format."""
    languages: Annotated[tuple[Language, ...], msgspec.Meta(min_length=1)] = ("en",)
    """Each has a lesson and a handout. The first is the default."""
    files: tuple[str, ...] = ()
    """Files and folders to ship beside the notebook, except hidden ones."""
    python: str = BASE.python
    """The Python of the handout and the grader."""
    packages: tuple[str, ...] = ()
    """Further packages that answers may import, as pip requirements."""
    notebook_packages: tuple[str, ...] = ()
    """Packages that only the lesson imports."""
    limits: LimitSettings = LimitSettings()
    """A table of limits on time and memory."""
    seed: str | int = ""
    """Another seed gives other cases."""
    points_possible: Annotated[float, msgspec.Meta(ge=0.01, le=1_000_000)] | None = None
    """The maximum to which the total is scaled. Lateness and staff's totals use this scale."""
    late: Late | None = None
    """A table of what lateness costs. Without it, nothing."""
    before_each_cell: str = ""
    """Code to run before every cell of an imported lesson, such as Otter's seeding."""
    second_run: bool = False
    """Gives imported tests the second run."""

    @property
    def wanted(self) -> tuple[str, ...]:
        """Gives every package that the author asks for."""
        return (*self.packages, *self.notebook_packages)


def read_text(path: Path, remedy: str = "Create it.") -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise AuthorError(SourceLine(path), f"this file is missing. {remedy}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AuthorError(SourceLine(path, line), "this is not UTF-8 text. Save the file as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(read_text(path))
    except tomli.TOMLDecodeError as error:
        found = error.doc[error.pos : error.pos + 1]
        # A word processor's quotes and spaces look just like the right ones.
        remedy = "Correct the TOML syntax."
        if not found.isascii():
            character = unicodedata.name(found, "character").lower()
            remedy = f"Type the {character} in column {error.colno} as plain ASCII, or put it in quotes."
        raise AuthorError(SourceLine(path, error.lineno), f"{error.msg}. {remedy}") from None


def key_place(path: Path, key: str) -> SourceLine:
    return line_with(path, read_text(path), rf"^[^#\n]*?(?<![\w-]){re.escape(key)}['\"]?\s*[=\]]")


def read_settings(path: Path) -> Settings:
    table = read_toml(path)
    if isinstance(table.get("format"), int) and table["format"] != FORMAT:
        remedy = "Upgrade fenshu, or correct it" if table["format"] > FORMAT else "Correct it"
        problem = f"this fenshu reads format {FORMAT}, not {table['format']!r}. {remedy}."
        raise AuthorError(key_place(path, "format"), problem)
    limits = table.get("limits")
    for keys, known in ((table, Settings), (limits if isinstance(limits, dict) else {}, LimitSettings)):
        for key in keys:
            if key not in known.__struct_fields__:
                remedy = suggestion(key, known.__struct_fields__)
                if key in Settings.__struct_fields__ + LimitSettings.__struct_fields__:
                    remedy = f"Move it {'above' if known is LimitSettings else 'under'} [limits]."
                raise AuthorError(key_place(path, key), f"unknown key `{key}`. {remedy}")
    if "title" not in table:
        raise AuthorError(SourceLine(path), 'there is no title. Add the line: title = "My assignment".')
    python = table.get("python", BASE.python)
    if not (isinstance(python, str) and re.fullmatch(r"3\.[1-9][0-9]", python)):
        problem = (
            f'`python` must be 3.10 or later, in quotes and in two parts. Write: python = "{BASE.python}".'
        )
        raise AuthorError(key_place(path, "python"), problem)
    try:
        settings = msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        key = re.search(r"(\w+)(\[[^`]*\])?`$", str(error))
        problem = str(error).replace("$.", "")
        raise AuthorError(
            key_place(path, key[1]) if key else SourceLine(path), f"{problem}. Correct that key."
        ) from None
    if pytorch.is_among(settings.wanted) and "memory_mb" not in (limits or {}):
        return replace(settings, limits=replace(settings.limits, memory_mb=pytorch.MEMORY_MB))
    return settings
