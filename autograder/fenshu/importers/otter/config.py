"""Takes over what an Otter master's assignment config says, and lists the rest."""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from fenshu.importers.draft import Draft, Origin, Refused

_TAKEN_OVER = (
    "config_file",
    "requirements",
    "files",
    "student_files",
    "autograder_files",
    "seed",
    "generate",
    "python_version",
    "tests",
)
# The handout and the release always do what these ask for.
_ALWAYS = (
    "name",
    "init_cell",
    "check_all_cell",
    "run_tests",
    "show_question_points",
    "runs_on",
    "strip_solutions_from_all_cells",
)
_REMEDIES = {
    "solutions_pdf": "Print the release's solution notebook",
    "template_pdf": "Print the handout's notebook",
    "pdf": "Written answers are marked from the notebook, with no PDF",
    "export_cell": "The handout ends with its own export; put any instructions in the lesson",
    "environment": "List its packages under `packages` in assignment.toml",
    "plugins": "fenshu runs no plugins; apply their effect to grades.csv",
    "points_possible": "Set `points_possible` in assignment.toml to a number above 0",
    "score_threshold": "Apply it to grades.csv",
}


class OtterConfig(NamedTuple):
    has_doctests: bool = True
    for_students: tuple[str, str] | None = None
    """This is the pattern of the line that sets the seed, and the line that students get in its place."""


def settings_in(origin: Origin, text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        config = None
    if not isinstance(config, dict):
        raise Refused(origin, "its settings are not YAML of the form `key: value`. Correct them.")
    return config


def read_config(origin: Origin, config: dict[str, Any], draft: Draft) -> OtterConfig:
    folder = origin.path.parent
    if config.get("config_file"):
        path = folder / config["config_file"]
        config = settings_in(Origin(path), _read(origin, path)) | config
    draft.requirements += _requirements(origin, config)
    draft.listed_files += (
        folder / name for key in ("files", "student_files") for name in config.get(key) or ()
    )
    for_grader = (folder / name for name in config.get("autograder_files") or ())
    draft.graders_files += (path for path in for_grader if path not in draft.listed_files)
    if version := re.match(r"3\.\d+", str(config.get("python_version", ""))):
        draft.python = version[0]
    generate, seed = _section(config, "generate"), _section(config, "seed")
    variable = seed.get("variable") or generate.get("seed_variable")
    value = seed.get("autograder_value", generate.get("seed"))
    if value is not None:
        seeding = f'__import__("numpy").random.seed({value}); __import__("random").seed({value})'
        draft.before_each_cell = f"{variable} = {value}" if variable else seeding
    _note_other_settings(origin, config, draft)
    has_doctests = _section(config, "tests").get("ok_format", True)
    if not variable or "student_value" not in seed:
        return OtterConfig(has_doctests)
    return OtterConfig(
        has_doctests,
        (rf"(?m)^(\s*){re.escape(variable)}\s*=(?!=).*", rf"\g<1>{variable} = {seed['student_value']}"),
    )


def _requirements(origin: Origin, config: dict[str, Any]) -> list[str]:
    """Gives the lines without comments. The config lists them or names their file, or else Otter's default holds."""
    folder, lines = origin.path.parent, config.get("requirements")
    if not lines and (folder / "requirements.txt").is_file():
        lines = "requirements.txt"
    if isinstance(lines, str):
        lines = _read(origin, folder / lines).splitlines()
    bare = (re.sub(r"(^|\s)#.*", "", str(line)).strip() for line in lines or ())
    return [line for line in bare if line]


def _note_other_settings(origin: Origin, config: dict[str, Any], draft: Draft) -> None:
    """Notes each setting that does not carry over. `points_possible` does, if it is a number above 0."""
    generate = _section(config, "generate")
    others = {key: setting for key, setting in config.items() if key not in (*_TAKEN_OVER, *_ALWAYS)}
    others |= {key: setting for key, setting in generate.items() if key not in ("seed", "seed_variable")}
    for key, setting in others.items():
        if key == "points_possible" and isinstance(setting, int | float) and 0 < setting < math.inf:
            draft.points_possible = setting
        elif setting:
            remedy = _REMEDIES.get(key, "fenshu has no such setting, so do without it")
            draft.note(origin, f"the setting `{key}` does not carry over. {remedy}.")


def _section(config: dict[str, Any], key: str) -> dict[str, Any]:
    return config[key] if isinstance(config.get(key), dict) else {}


def _read(origin: Origin, path: Path) -> str:
    if not path.is_file():
        raise Refused(origin, f"its config names `{path.name}`, which is not beside it. Put that file there.")
    # In Windows PowerShell, `pip freeze > requirements.txt` writes UTF-16.
    data = path.read_bytes()
    return data.decode(json.detect_encoding(data), "replace")
