"""The files of `autograder.zip`: a Gradescope bundle, and a valid Otter one."""

import json
from collections.abc import Sequence
from pathlib import Path

import msgspec

import fenshu
from fenshu.course.assignment import Assignment
from fenshu.grading.bundle import FORMAT, MANIFEST, Manifest
from fenshu.grading.late import LateRule
from fenshu.grading.scale import Scale
from fenshu.release.kinds.lookup import kind_of
from fenshu.release.package.archives import Tree, read_tree, student_package, under
from fenshu.release.package.environment_files import bundle_files
from fenshu.release.package.listing import listed
from fenshu.release.package.modules import files_beside_notebook
from fenshu.release.package.notebooks import given_lesson
from fenshu.release.package.packages import Packages
from fenshu.release.package.rendering import render
from fenshu.release.package.solution import solution_of
from fenshu.release.tested.outline import with_hidden_imports
from fenshu_student.cases.checks import Checks
from fenshu_student.notebook.handout import digest
from fenshu_student.questions.storage import dump_checks

_GRADER = (
    "__init__.py",
    "errors.py",
    "migrations/__init__.py",
    "migrations/bundle.py",
    "on_gradescope.py",
    "one_upload.py",
    "report/__init__.py",
    "report/gradescope.py",
)
_GRADER_PACKAGES = ("environment", "intake", "sandbox", "grading")
_OTTER_CONFIG = {"plugins": ["fenshu.on_otter.Plugin"], "show_hidden": True}


def bundle_tree(assignment: Assignment, checks: Sequence[Checks], packages: Packages) -> Tree:
    settings = assignment.settings
    tests = [render("public_test.py.jinja", id=question.id) for question in checks]
    lesson = given_lesson(assignment, checks)
    manifest = Manifest(
        format=FORMAT,
        id=assignment.id,
        title=settings.title,
        languages=settings.languages,
        questions=tuple(listed(assignment, question) for question in checks),
        limits=settings.limits.for_running(),
        importable=packages.pins.modules,
        preload=packages.preload,
        lesson_cells=lesson.cells,
        demonstrations=tuple(sorted(lesson.demonstrations)),
        lesson_texts=tuple(sorted(lesson.texts)),
        landmarks=with_hidden_imports(assignment),
        before_each_cell=lesson.before_each_cell,
        solution=solution_of(assignment),
        handout_files=tuple(map(digest, [*assignment.files.values(), *tests, assignment.judges.encode()])),
        late=LateRule(**msgspec.structs.asdict(settings.late)) if settings.late else None,
        points_possible=settings.points_possible,
        homes=lesson.homes,
    )
    tree = {
        MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)),
        "reference.py": assignment.reference.text.encode(),
        "judges.py": assignment.judges.encode(),
        **bundle_files(packages.pins),
        **under("given", files_beside_notebook(assignment)),
        **under("grader", student_package() | under("fenshu", _grader())),
    }
    tested_points = 0.0
    for question in checks:
        tree[f"checks/{question.id}.bin"] = dump_checks(question)
        groups = kind_of(assignment, question.id).otter_points(question)
        tree[f"tests/{question.id}.py"] = render("hidden_test.py.jinja", id=question.id, groups=groups)
        tested_points += sum(groups.values())
    tree["otter_config.json"] = _otter_config(manifest, tested_points)
    return tree


def _otter_config(manifest: Manifest, tested_points: float) -> bytes:
    """Otter scales what its tests are worth, which leaves out the written questions."""
    config = dict(_OTTER_CONFIG)
    if manifest.points_possible:
        scale = Scale(sum(question.points for question in manifest.questions), manifest.points_possible)
        config["points_possible"] = round(tested_points * scale.factor, 6)
    return json.dumps(config, indent=1).encode()


def _grader() -> Tree:
    root = Path(fenshu.__file__).parent
    tree = {name: (root / name).read_bytes() for name in _GRADER}
    for package in _GRADER_PACKAGES:
        tree |= under(package, read_tree(root / package))
    return {name: data for name, data in tree.items() if not name.startswith("intake/downloads/")}
