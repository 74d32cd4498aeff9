"""Follows docs/tutorial.md as a reader would."""

import csv
import re
import shlex

import pytest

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


def test_the_forgotten_bias_costs_once_and_gets_its_hint(followed):
    with (followed / "grades" / "findings.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["question"], row["score"] == row["max"], row["mistake"]) for row in csv.DictReader(file)]
    assert rows == [("predict", False, "forgets_bias"), ("loss", True, "")]
    feedback = (followed / "grades" / "submissions" / "trial" / "feedback.html").read_text(encoding="utf-8")
    assert "What should a row of zeros predict?" in feedback


def test_every_file_that_the_page_names_is_there(followed):
    named = re.findall(r"`((?:dist|grades)/[^`]+)`", page("tutorial.md"))
    assert named
    assert [path for path in named if not (followed / path).is_file()] == []
