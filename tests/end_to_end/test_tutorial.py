"""Follows docs/tutorial.md as a reader would, and holds docs/reference.md to the code."""

import csv
import inspect
import re
import shlex

import click
import nbformat
import pytest
from nbclient import NotebookClient

from fenshu import cli, course
from fenshu.course.groups import titles
from fenshu.course.settings import LimitSettings, Settings
from fenshu_student.feedback import general_diagnoses
from running import ROOT, run

BLOCK = re.compile(r"^(?:`(?P<file>[^`\n]+)`:\n\n)?(`{3,})(?P<kind>\w+)\n(?P<text>.*?)^\2$", re.M | re.S)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def type_commands(transcript, folder):
    for step in transcript.split("$ ")[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("cd "):
            folder /= command[3:]
            continue
        done = run(*shlex.split(command), cwd=folder, check=False)
        assert shown in done.stdout + done.stderr, command
        assert done.returncode == shown.startswith("Error"), done.stdout + done.stderr
    return folder


def apply_diff(diff, path):
    before, after = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
    text = path.read_text(encoding="utf-8")
    assert text.count(before) == 1
    path.write_text(text.replace(before, after), encoding="utf-8")


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The course folder after the last step. Every command has printed what the page shows."""
    folder = tmp_path_factory.mktemp("tutorial")
    for block in BLOCK.finditer(page("tutorial.md")):
        if block["kind"] == "console":
            folder = type_commands(block["text"], folder)
        elif block["kind"] == "diff":
            apply_diff(block["text"], folder / block["file"])
        else:
            (folder / block["file"]).write_text(block["text"], encoding="utf-8")
    return folder


def test_the_solution_gets_everything_and_the_wrong_gradient_costs_once(followed):
    with (followed / "grades" / "findings.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    lost = [
        (row["submission"], row["question"], row["mistake"]) for row in rows if row["score"] != row["max"]
    ]
    assert len(rows) == 10
    assert lost == [("trial", "gradient", "forgets_sigmoid")]
    feedback = (followed / "grades" / "submissions" / "trial" / "feedback.html").read_text(encoding="utf-8")
    assert "What turns a score into a probability?" in feedback


def test_the_lesson_runs_and_bears_out_its_short_answer(followed):
    folder = followed / "dist" / "descent" / "solution"
    notebook = nbformat.read(folder / "descent.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", ()))
    gaps = [float(gap) for gap in re.findall(r"^0\.0*1 (\S+)$", printed, re.M)]
    assert [gaps[0] / gaps[1], gaps[1] / gaps[2]] == pytest.approx([100, 100], rel=0.05)
    before, after = map(float, re.search(r"before: (\S+) after: (\S+)", printed).groups())
    assert after < before / 2


def section(heading):
    found = re.search(rf"^#+ `?{re.escape(heading)}`?\n(.*?)(?=^#+ |\Z)", page("reference.md"), re.M | re.S)
    assert found, f"docs/reference.md has no section {heading}"
    return found[1]


def rows(heading):
    """The table rows of a section, by the code in their first cell."""
    return dict(re.findall(r"^\| `([^`]+)` \|(.*)$", section(heading), re.M))


def test_the_reference_has_every_command_and_option():
    usages = {usage.split()[1]: usage for usage in rows("Commands") if usage.startswith("fenshu ")}
    assert usages.keys() == cli.main.commands.keys()
    for command in (cli.main, *cli.main.commands.values()):
        for option in (parameter for parameter in command.params if isinstance(parameter, click.Option)):
            assert max(option.opts, key=len) in section("Commands")


def test_the_reference_has_every_setting():
    assert rows("assignment.toml").keys() == {*Settings.__struct_fields__}
    assert rows("[limits]").keys() == {*LimitSettings.__struct_fields__}
    for key, row in rows("[limits]").items():
        assert row.startswith(f" `{getattr(LimitSettings(), key):g}` |")


@pytest.mark.parametrize("name", course.__all__)
def test_the_reference_has_every_keyword_with_its_default(name):
    declared = getattr(course, name)
    parameters = inspect.signature(declared.__init__ if inspect.isclass(declared) else declared).parameters
    documented = rows(name)
    inherited = rows("Question") if name in ("Forward", "Backward") else {}
    assert {key.lstrip("*") for key in documented | inherited} == parameters.keys() - {"self", "place"}
    for key, row in documented.items():
        default = parameters[key.lstrip("*")].default
        if default is None or isinstance(default, str | int | float | tuple):
            assert eval(row.split("`")[1]) == default


def test_the_reference_has_every_general_diagnosis_and_supplied_group():
    assert tuple(rows("General diagnoses")) == general_diagnoses.IDS
    assert rows("Supplied groups").keys() == titles.phrases.keys() - {"public"}
