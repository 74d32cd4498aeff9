"""The folder that students get."""

import json
from collections.abc import Sequence

from fenshu.course.assignment import Assignment
from fenshu.release.archives import Tree, student_package
from fenshu.release.environment_files import colab_installs, handout_requirements
from fenshu.release.notebooks import notebook_bytes
from fenshu.release.packages import Packages
from fenshu.release.rendering import render
from fenshu.sandbox.inert import INERT_PACKAGES
from fenshu_student.checks import FORMAT, Checks, FunctionChecks, ShortAnswerChecks, dump_checks
from fenshu_student.language import pick
from fenshu_student.public import MANIFEST


def handout_tree(
    assignment: Assignment, checks: Sequence[Checks], packages: Packages, language: str, solved: bool = False
) -> Tree:
    settings = assignment.settings
    manifest = {
        "format": FORMAT,
        "language": language,
        "questions": list(assignment.questions),
        "shipped": list(assignment.files),
        "importable": [
            "numpy",
            "fenshu_student",
            *packages.pins.modules,
            *INERT_PACKAGES,
        ],
    }
    readme = "README.zh-TW.txt" if language == "zh-TW" else "README.en.txt"
    tree = {
        **assignment.files,
        **student_package(),
        f"{assignment.id}.ipynb": notebook_bytes(assignment, language, solved),
        "README.txt": render(
            readme,
            id=assignment.id,
            title=pick(settings.title, language),
            python=packages.pins.python,
            colab_installs=colab_installs(settings.wanted),
        ),
        "requirements.txt": handout_requirements(packages.pins, settings.wanted),
        f"tests/{MANIFEST}": json.dumps(manifest, indent=1).encode(),
    }
    if assignment.judges:
        tree["tests/data/judges.py"] = assignment.judges.encode()
    for each in checks:
        public = (
            each.public_part()
            if isinstance(each, FunctionChecks)
            else ShortAnswerChecks(each.id, each.points, each.form)
        )
        tree[f"tests/data/{each.id}.bin"] = dump_checks(public)
        tree[f"tests/{each.id}.py"] = render("public_test.py.jinja", id=each.id)
    return tree
