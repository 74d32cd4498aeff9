"""Takes over what an Otter master's assignment config says, and lists the rest."""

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
        config = (yaml.safe_load(_read(origin, folder / config["config_file"])) or {}) | config
    requirements = config.get("requirements") or (
        "requirements.txt" if (folder / "requirements.txt").is_file() else []
    )
    lines = (
        _read(origin, folder / requirements).split("\n") if isinstance(requirements, str) else requirements
    )
    draft.requirements += filter(None, (re.sub(r"(^|\s)#.*", "", str(line)).strip() for line in lines))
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
    left = {key: setting for key, setting in config.items() if key not in (*_TAKEN_OVER, *_ALWAYS)}
    left |= {key: setting for key, setting in generate.items() if key not in ("seed", "seed_variable")}
    if isinstance(maximum := left.get("points_possible"), int | float) and 0 < maximum < math.inf:
        draft.points_possible = left.pop("points_possible")
    for key in (key for key, setting in left.items() if setting):
        remedy = _REMEDIES.get(key, "fenshu has no such setting, so do without it")
        draft.note(origin, f"the setting `{key}` does not carry over. {remedy}.")
    has_doctests = _section(config, "tests").get("ok_format", True)
    if not variable or "student_value" not in seed:
        return OtterConfig(has_doctests)
    return OtterConfig(
        has_doctests,
        (rf"(?m)^(\s*){re.escape(variable)}\s*=(?!=).*", rf"\g<1>{variable} = {seed['student_value']}"),
    )


def _section(config: dict[str, Any], key: str) -> dict[str, Any]:
    return config[key] if isinstance(config.get(key), dict) else {}


def _read(origin: Origin, path: Path) -> str:
    if not path.is_file():
        raise Refused(origin, f"its config names `{path.name}`, which is not beside it. Put that file there.")
    return path.read_text(encoding="utf-8-sig")
