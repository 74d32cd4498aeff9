"""Imports run one way, and the grading path stays light."""

import ast
import sys

from running import ROOT, run

# Each part of `fenshu` may import `fenshu_student`, `errors`, itself, and these.
GRADING = {"intake", "sandbox", "judge"}
MAY_IMPORT = {
    "intake": set(),
    "sandbox": {"intake"},
    "judge": {"intake", "sandbox"},
    "grading": GRADING,
    "report": {"intake", "judge"},
    "on_gradescope": GRADING | {"grading", "report"},
    "on_otter": GRADING | {"grading", "report"},
    "batch": GRADING | {"grading", "report"},
    "course": {"sandbox"},
    "release": GRADING | {"course", "grading"},
    "cli": {"course", "release", "batch"},
    "__main__": {"cli"},
    "__init__": set(),
    "errors": set(),
}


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
        assert used <= MAY_IMPORT[part] | {part, "errors"}, path


def test_the_student_package_needs_only_what_the_handout_lists():
    allowed = {"fenshu_student", "numpy", "otter", "IPython", *sys.stdlib_module_names}
    for path in (ROOT / "student").rglob("*.py"):
        assert {name.split(".")[0] for name in imported_by(path)} <= allowed, path


def test_grading_imports_no_heavy_library():
    heavy = {"otter", "IPython", "nbformat", "jinja2", "rich", "click"}
    code = "import sys, fenshu.on_gradescope; print(*sys.modules)"
    assert heavy.isdisjoint(run(sys.executable, "-c", code).stdout.split())
