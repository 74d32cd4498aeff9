"""The folder that students get."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from fenshu.course.assignment import Assignment
from fenshu.release.package.archives import Tree, student_package
from fenshu.release.package.environment_files import colab_installs, handout_requirements, start_lines
from fenshu.release.package.modules import files_beside_notebook
from fenshu.release.package.notebooks import given_lesson, notebook_bytes
from fenshu.release.package.packages import Packages
from fenshu.release.package.rendering import render
from fenshu_student.cases.checks import Checks
from fenshu_student.language import pick, spoken
from fenshu_student.notebook.handout import FORMAT, MANIFEST, digest
from fenshu_student.questions.storage import dump_checks


def handout_tree(
    assignment: Assignment, checks: Sequence[Checks], packages: Packages, language: str, solved: bool = False
) -> Tree:
    settings = assignment.settings
    lesson = given_lesson(assignment, checks)
    files = files_beside_notebook(assignment, language, solved)
    manifest = {
        "format": FORMAT,
        "language": language,
        "questions": list(assignment.questions),
        "shipped": {name: digest(data) for name, data in files.items()},
        "importable": packages.pins.modules,
        "preload": packages.preload,
        "limits": asdict(settings.limits.for_running()),
        "lesson_cells": lesson.cells,
        "demonstrations": sorted(lesson.demonstrations),
        "lesson_texts": sorted(lesson.texts),
        "landmarks": lesson.landmarks,
        "before_each_cell": lesson.before_each_cell,
        "homes": lesson.homes,
    }
    readme = f"README.{spoken(language)}.txt"
    tree = {
        **files,
        **student_package(),
        f"{assignment.id}.ipynb": notebook_bytes(assignment, checks, language, solved),
        "README.txt": render(
            readme,
            id=assignment.id,
            modules=list(assignment.modules),
            title=pick(settings.title, language),
            python=packages.pins.python,
            start=start_lines(packages.pins, f"{assignment.id}.ipynb"),
            has_torch="torch" in packages.pins.versions(),
            colab_installs=colab_installs(settings.wanted),
        ),
        "requirements.txt": handout_requirements(packages.pins, settings.wanted),
        f"tests/{MANIFEST}": json.dumps(manifest, indent=1).encode(),
    }
    if assignment.judges:
        tree["tests/data/judges.py"] = assignment.judges.encode()
    for question in checks:
        tree[f"tests/data/{question.id}.bin"] = dump_checks(question.public_part())
        tree[f"tests/{question.id}.py"] = render("public_test.py.jinja", id=question.id)
    return tree
