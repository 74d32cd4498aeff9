"""Fills the marked regions of docs/reference.md from the code. Each entry is a docstring's first paragraph."""

import ast
import dataclasses
import inspect
import json
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
import msgspec

from fenshu import cli, course
from fenshu.course.late import Late
from fenshu.course.settings import LimitSettings, Settings
from fenshu_student.feedback import general_diagnoses
from fenshu_student.replay.limits import Limits

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
_REGION = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def summary(text: str | None, subject: str) -> str:
    if not text:
        raise click.ClickException(f"{subject} has no description. Give it a docstring, or a `help`.")
    return " ".join(inspect.cleandoc(text).split("\n\n")[0].split())


def field_docstrings(owner: Any) -> dict[str, str]:
    """Python discards the string below a field, so this reads it from the source of the class and its bases."""
    found = {}
    for base in reversed(getattr(owner, "__mro__", ())):
        if base.__module__.startswith("fenshu"):
            for field, below in pairwise(ast.parse(inspect.getsource(base)).body[0].body):
                if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                    found[field.target.id] = below.value.value
    return found


def command_lines(command: click.Command, path: str) -> Iterator[str]:
    context = click.Context(command)
    usage, option_lines = [path], []
    for parameter in command.params:
        if not isinstance(parameter, click.Option):
            usage.append(parameter.make_metavar(context))
        elif not parameter.hidden:
            flags = parameter.get_help_record(context)[0]
            option_lines.append(f"  - `{flags}`: {summary(parameter.help, f'`{path} {flags}`')}")
            if parameter.required:
                usage.append(flags)
    yield f"- `{' '.join(usage)}`: {summary(command.help, f'`{path}`')}"
    yield from option_lines
    for name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from command_lines(inner, f"{path} {name}")


def setting_lines(table: type[msgspec.Struct], described_by: type) -> Iterator[str]:
    docstrings = field_docstrings(described_by)
    for field in msgspec.structs.fields(table):
        if field.required:
            key = f"`{field.name}` (required)"
        elif field.default is None or isinstance(field.default, msgspec.Struct):
            key = f"`{field.name}`"
        else:
            key = f"`{field.name}={_literal(field.default, is_toml=True)}`"
        yield f"- {key}: {summary(docstrings.get(field.name), f'The setting `{field.name}`')}"


def api_lines(declared: Any) -> Iterator[str]:
    """A keyword is described by the docstring below its field, or by being named in its owner's docstring."""
    name, docstrings = declared.__name__, field_docstrings(declared)
    # A dataclass without a docstring gets its signature as one.
    about = summary(ast.get_docstring(ast.parse(inspect.getsource(declared)).body[0]), f"`{name}`")
    named = re.findall(r"\w+", " ".join(re.findall("`(.+?)`", about)))
    # What a public base class lists is not listed again.
    listed = [base for base in getattr(declared, "__bases__", ()) if base.__name__ in course.__all__]
    inherited = {parameter.name for base in listed for parameter in _parameters(base)}
    positional, keywords, lines = [], [], []
    for parameter in _parameters(declared):
        shown = _with_default(parameter)
        if parameter.kind is not parameter.KEYWORD_ONLY:
            positional.append(shown)
            shown = parameter.name
        elif parameter.name not in docstrings:
            keywords.append(shown)
        if parameter.name not in inherited and (parameter.name in docstrings or parameter.name not in named):
            lines.append(
                f"- `{shown}`: {summary(docstrings.get(parameter.name), f'`{parameter.name}` of {name}')}"
            )
    if len(positional) + len(keywords) < len(_parameters(declared)):
        keywords.append("...")
    if keywords and not any(shown.startswith("*") for shown in positional):
        positional.append("*")
    yield from (f"### {name}", "", f"`{name}({', '.join(positional + keywords)})`: {about}", "")
    if lines:
        yield from (*lines, "")


def _parameters(declared: Any) -> list[inspect.Parameter]:
    factories = {}
    if dataclasses.is_dataclass(declared):
        factories = {field.name: field.default_factory for field in dataclasses.fields(declared)}
    signature = inspect.signature(declared.__init__ if inspect.isclass(declared) else declared)
    return [
        parameter.replace(default=factories[name]()) if callable(factories.get(name)) else parameter
        for name, parameter in signature.parameters.items()
        if name not in ("self", "place")
    ]


def _with_default(parameter: inspect.Parameter) -> str:
    if parameter.default is parameter.empty:
        return f"*{parameter.name}" if parameter.kind is parameter.VAR_POSITIONAL else parameter.name
    return f"{parameter.name}={_literal(parameter.default)}"


def _literal(value: Any, is_toml: bool = False) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    if is_toml or isinstance(value, str):
        return json.dumps(value)
    if inspect.isclass(value):
        return value.__name__
    if dataclasses.is_dataclass(value) and value == type(value)():
        return f"{type(value).__name__}()"
    return repr(value)


def filled(page: str) -> str:
    regions = {
        "commands": command_lines(cli.main, "fenshu"),
        "settings": setting_lines(Settings, Settings),
        "limits": setting_lines(LimitSettings, Limits),
        "late": setting_lines(Late, Late),
        "api": (line for name in course.__all__ for line in api_lines(getattr(course, name))),
        "diagnoses": [", ".join(f"`{name}`" for name in general_diagnoses.IDS)],
    }
    marked = [region[2] for region in _REGION.finditer(page)]
    if sorted(marked) != sorted(regions):
        raise click.ClickException(f"The page must mark each of these regions once: {', '.join(regions)}.")
    return _REGION.sub(
        lambda region: "\n".join([region[1], *regions[region[2]]]).rstrip() + "\n\n" + region[3], page
    )


@click.command(help=__doc__)
def main() -> None:
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
