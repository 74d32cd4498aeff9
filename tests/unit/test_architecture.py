"""Imports run one way, and the grading path stays light."""

import ast
import sys

from running import ROOT, run

# Each part of `fenshu` may import `fenshu_student`, `errors`, `zips`, itself, and these.
GRADING = {"environment", "intake", "sandbox", "marking"}
MAY_IMPORT = {
    "environment": set(),
    "intake": set(),
    "sandbox": {"environment"},
    "marking": {"environment", "intake", "sandbox"},
    "grading": GRADING,
    "one_upload": GRADING | {"grading"},
    "gradebook": {"intake", "marking"},
    "lms": {"intake", "gradebook"},
    "report": {"marking", "gradebook"},
    "on_gradescope": GRADING | {"one_upload", "report"},
    "on_otter": GRADING | {"one_upload", "report"},
    "batch": GRADING | {"grading", "gradebook", "lms", "report"},
    "review": {"intake", "marking", "gradebook", "lms", "report", "batch"},
    "course": {"environment"},
    "release": GRADING | {"course", "grading"},
    "importing": {"course", "environment", "release"},
    "container": GRADING | {"batch", "release"},
    "cli": {"container", "importing", "course", "release", "batch", "review"},
    "__main__": {"cli"},
    "__init__": set(),
    "errors": set(),
    "zips": set(),
}
# Each part of `fenshu_student` may import those before it.
LAYERS = [
    "language",
    "time_limit",
    "values",
    "cases",
    "program",
    "feedback",
    "questions",
    "running",
    "marking",
    "notebook",
    "__init__",
]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} hides its imports from this check"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_framework_imports_one_way():
    package = ROOT / "autograder" / "fenshu"
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imported_by(path) if name.startswith("fenshu.")}
        assert used <= MAY_IMPORT[part] | {part, "errors", "zips"}, path


def test_the_student_package_imports_one_way_and_nothing_trusted_imports_the_worker():
    package = ROOT / "student" / "fenshu_student"
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        allowed = {*LAYERS[: LAYERS.index("running" if part == "worker" else part) + 1], part}
        assert {
            name.split(".")[1] for name in imported_by(path) if name.startswith("fenshu_student.")
        } <= allowed, path
    for path in (ROOT / "autograder" / "fenshu").rglob("*.py"):
        is_inside = path.parent.name == "worker"
        assert is_inside or not any(name.startswith("fenshu_student.worker") for name in imported_by(path)), (
            path
        )


def test_the_student_package_needs_only_numpy_and_what_a_kernel_has():
    allowed = {"fenshu_student", "numpy", "IPython", "psutil", "traitlets", *sys.stdlib_module_names}
    for path in (ROOT / "student").rglob("*.py"):
        # These are imported only for a question that deals in tables or figures, or for a lesson with sliders.
        optional = {
            "showing.py": {"ipywidgets"},
            "tables.py": {"pandas"},
            "figures.py": {"matplotlib"},
            "reading_figures.py": {"matplotlib"},
        }
        assert {name.split(".")[0] for name in imported_by(path)} <= allowed | optional.get(
            path.name, set()
        ), path


def test_grading_imports_no_heavy_library():
    heavy = {"otter", "IPython", "nbformat", "jinja2", "rich", "click", "pandas", "matplotlib"}
    code = "import sys, fenshu.on_gradescope; print(*sys.modules)"
    assert heavy.isdisjoint(run(sys.executable, "-c", code).stdout.split())
