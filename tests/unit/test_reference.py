"""docs/reference.md says what the code says."""

import runpy
from dataclasses import dataclass

import click
import pytest

from fenshu.course import Array
from fenshu.course.groups import titles
from running import ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts/reference.py"))
PAGE = SCRIPT["PAGE"].read_text(encoding="utf-8")


def test_the_page_is_up_to_date():
    assert SCRIPT["filled"](PAGE) == PAGE, "Run `make reference`."


def test_every_supplied_group_is_named():
    section = PAGE.split("## Supplied groups")[1].split("\n#")[0]
    assert [name for name in titles.phrases if f"`{name}`" not in section] == ["public"]


def test_a_page_that_has_lost_a_region_is_refused():
    with pytest.raises(click.ClickException, match="each of these regions"):
        SCRIPT["filled"](PAGE.replace("<!-- generated: late -->", ""))


@dataclass(frozen=True)
class Sparse(Array):
    """An array that is mostly zeros."""

    density: float = 0.1


def test_a_keyword_without_a_description_is_refused():
    with pytest.raises(click.ClickException, match="`density` of Sparse has no description"):
        list(SCRIPT["api_lines"](Sparse))


def test_nested_commands_are_listed_and_each_option_needs_help():
    out = click.Option(["--out"], metavar="DIR", required=True, help="Where it goes.")
    pull = click.Command("pull", params=[click.Argument(["address"]), out], help="Fetch it.\n\nThe details.")
    main = click.Group(commands=[click.Group("lms", [pull], help="Talk to it.")], help="Grade.")
    assert list(SCRIPT["command_lines"](main, "fenshu")) == [
        "- `fenshu`: Grade.",
        "- `fenshu lms`: Talk to it.",
        "- `fenshu lms pull ADDRESS --out DIR`: Fetch it.",
        "  - `--out DIR`: Where it goes.",
    ]
    out.help = None
    with pytest.raises(click.ClickException, match="`fenshu lms pull --out DIR` has no description"):
        list(SCRIPT["command_lines"](main, "fenshu"))
