"""Imports run one way, trusted and untrusted code stay apart, and the grading path stays light."""

import ast
import sys

import pytest

from running import ROOT, run

GRADER, STUDENT = ROOT / "autograder" / "fenshu", ROOT / "student" / "fenshu_student"
# Each part of `fenshu` may import `fenshu_student`, `errors`, `in_use`, `zips`, itself, and these.
GRADING = {"environment", "intake", "sandbox", "grading"}
MAY_IMPORT = {
    "environment": set(),
    "intake": set(),
    "sandbox": {"environment"},
    "migrations": {"environment", "intake", "grading", "gradebook"},
    "grading": GRADING | {"migrations"},
    "one_upload": GRADING,
    "gradebook": {"intake", "grading"},
    "lms": {"intake", "gradebook"},
    "similarity": {"intake", "grading", "gradebook"},
    "report": {"grading", "gradebook", "similarity"},
    "on_gradescope": GRADING | {"one_upload", "report"},
    "on_otter": GRADING | {"one_upload", "report"},
    "batch": GRADING | {"gradebook", "lms", "migrations", "report", "similarity"},
    "review": {"intake", "grading", "gradebook", "lms", "report", "batch", "similarity"},
    "totals": {"gradebook", "lms", "migrations"},
    "canvas": {"intake", "gradebook", "lms", "report", "batch"},
    "course": {"environment"},
    "release": GRADING | {"course"},
    "importers": {"course", "environment", "release"},
    "container": GRADING | {"batch", "release", "similarity"},
    "cli": {"container", "importers", "course", "release", "batch", "review", "totals", "canvas"},
    "__main__": {"cli"},
    "__init__": set(),
    "errors": set(),
    "in_use": set(),
    "zips": set(),
}
# Each part of `fenshu_student` may import those before it.
LAYERS = [
    "language",
    "time_limit",
    "values",
    "cases",
    "source",
    "feedback",
    "questions",
    "replay",
    "kernel",
    "notebook",
    "__init__",
]
# A worker needs these modules of `replay/` to talk to it. They hold nothing secret and decide nothing.
SHARED_WITH_WORKERS = {"protocol", "setup", "limits", "folder"}


def imports_in(folder):
    """Yields each module's path with the dotted names that it imports."""
    paths = sorted(folder.rglob("*.py"))
    assert paths, f"{folder} has moved, so nothing was checked"
    for path in paths:
        names = []
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} hides its imports from this check"
                names += [f"{node.module}.{alias.name}" for alias in node.names]
        yield path, names


def parts_below(package, names):
    return {
        name.removeprefix(f"{package}.").split(".")[0] for name in names if name.startswith(f"{package}.")
    }


def part_of(path, package):
    return path.relative_to(package).parts[0].removesuffix(".py")


@pytest.mark.parametrize(("package", "parts"), [(GRADER, MAY_IMPORT), (STUDENT, LAYERS)])
def test_these_tests_know_every_folder(package, parts):
    assert {part_of(path, package) for path, _ in imports_in(package)} == set(parts)


def test_the_grader_imports_one_way():
    for path, names in imports_in(GRADER):
        part = part_of(path, GRADER)
        assert parts_below("fenshu", names) <= MAY_IMPORT[part] | {part, "errors", "in_use", "zips"}, path


def test_the_student_package_imports_one_way():
    for path, names in imports_in(STUDENT):
        assert parts_below("fenshu_student", names) <= set(
            LAYERS[: LAYERS.index(part_of(path, STUDENT)) + 1]
        ), path


def test_code_beside_the_students_imports_only_the_protocol_of_the_trusted_side():
    for folder in (STUDENT / "kernel", GRADER / "sandbox" / "worker"):
        for path, names in imports_in(folder):
            assert parts_below("fenshu_student.replay", names) <= SHARED_WITH_WORKERS, path
            assert parts_below("fenshu", names) <= {"sandbox"}, path


def test_the_grader_imports_the_kernel_only_inside_the_sandbox():
    for path, names in imports_in(GRADER):
        if path.parent != GRADER / "sandbox" / "worker":
            assert "kernel" not in parts_below("fenshu_student", names), path


def test_the_student_package_needs_only_numpy_and_what_a_kernel_has():
    allowed = {"fenshu_student", "numpy", "IPython", "psutil", "traitlets", *sys.stdlib_module_names}
    # These are imported only for a question that deals in tables or figures, or for a lesson with sliders.
    optional = {
        "showing.py": {"ipywidgets"},
        "tables.py": {"pandas"},
        "tensors.py": {"torch"},
        "torch_uses.py": {"torch"},
        "pytorch.py": {"torch"},
        "figures.py": {"matplotlib"},
        "reading_figures.py": {"matplotlib"},
    }
    for path, names in imports_in(STUDENT):
        assert {name.split(".")[0] for name in names} <= allowed | optional.get(path.name, set()), path


def test_grading_imports_no_heavy_library():
    heavy = {"otter", "IPython", "nbformat", "jinja2", "rich", "click", "pandas", "matplotlib", "torch"}
    code = "import sys, fenshu.on_gradescope; print(*sys.modules)"
    assert heavy.isdisjoint(run(sys.executable, "-c", code).stdout.split())
