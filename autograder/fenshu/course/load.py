"""Loads an assignment's files and checks that they fit together."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from fenshu.course.answer_cells import HEADING
from fenshu.course.assignment import Assignment, Definition, Source, Variants
from fenshu.course.author_errors import AuthorError, SourceLine, blaming, suggestion
from fenshu.course.consistency import check_consistency
from fenshu.course.docstrings import read_docstrings
from fenshu.course.folder import Course, files_under
from fenshu.course.installed import is_installed
from fenshu.course.lesson import check_pictures, check_same_code, read_lesson
from fenshu.course.modules import (
    check_homes,
    gather_answers,
    given_in,
    join_packages,
    modules_in,
    questions_in,
)
from fenshu.course.settings import Settings, key_place, read_settings, read_text, read_toml
from fenshu_student.time_limit import time_limit

# These files would overwrite part of the handout, or give hidden cases away.
NEVER_SHIPPED = ("checks.py", "assignment.toml", "tests", "fenshu_student", "requirements.txt", "README.txt")
_LOADING_SECONDS = 120


@contextmanager
def opened(course: Course, name: str) -> Iterator[Assignment]:
    """While it is open, the author's code can import its neighbours and open data by relative paths."""
    folder, solutions = course.sources(name)
    before = Path.cwd(), list(sys.path), sys.dont_write_bytecode
    os.chdir(folder)
    sys.path[:0] = [str(folder), str(solutions)]
    sys.dont_write_bytecode = True
    # Two assignments may each have a module of one name.
    own = {
        path.stem
        for root in (folder, solutions)
        if root.is_dir()
        for path in root.iterdir()
        if _is_module(path)
    }
    shadowed = {key: sys.modules.pop(key) for key in list(sys.modules) if key.split(".")[0] in own}
    loaded = set(sys.modules)
    try:
        yield _load(name, folder, solutions)
    finally:
        # A shared module is imported afresh for the next assignment, whose release must see it being read.
        shared = [key for key in sys.modules.keys() - loaded if _is_authors(sys.modules[key])]
        for key in shared:
            del sys.modules[key]
        os.chdir(before[0])
        sys.path[:], sys.dont_write_bytecode = before[1:]
        for key in [key for key in sys.modules if key.split(".")[0] in own]:
            del sys.modules[key]
        sys.modules.update(shadowed)


def _is_authors(module: object) -> bool:
    # A lazy module may import more when it is asked for an attribute that it lacks.
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if spec is None:
        return False
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
    return any(not is_installed(place) for place in places)


def _is_module(path: Path) -> bool:
    return path.suffix == ".py" or any(path.glob("*.py"))


def _load(name: str, folder: Path, solutions: Path) -> Assignment:
    settings = read_settings(folder / "assignment.toml")
    lesson = folder / f"lesson.{settings.languages[0]}.md"
    has_answer_cells = lesson.is_file() and b"answer=" in lesson.read_bytes()
    has_modules = (folder / "checks.py").is_file() and b"Module(" in (folder / "checks.py").read_bytes()
    if has_modules:
        join_packages(folder, solutions)
    reference = _source(
        solutions / "reference.py", has_modules, uses_lesson=True, has_answer_cells=has_answer_cells
    )
    judges = _source(folder / "judges.py", optional=True)
    checks = _source(folder / "checks.py")
    declared = questions_in(checks.module)
    if not declared:
        raise AuthorError(
            SourceLine(checks.path), "there is no question. Declare one: `name = Question(...)`."
        )
    modules = modules_in(checks.module, solutions)
    gather_answers(reference, modules, declared)
    paths = {language: folder / f"lesson.{language}.md" for language in settings.languages}
    lessons = {language: read_lesson(path, declared) for language, path in paths.items()}
    files = _shipped(folder, settings)
    for language, path in paths.items():
        check_pictures(path, lessons[language], files)
    check_same_code({paths[language]: cells for language, cells in lessons.items()})
    order = [cell.text for cell in lessons[settings.languages[0]] if cell.kind == "question"]
    assignment = Assignment(
        id=name,
        folder=folder,
        settings=settings,
        questions={question: declared[question] for question in order},
        lessons=lessons,
        files=files,
        reference=reference,
        mistakes=_variants(solutions, "mistakes"),
        alternatives=_variants(solutions, "alternatives"),
        equivalents=_equivalents(solutions / "equivalents.toml", order),
        judges_source=judges,
        docstrings={
            language: read_docstrings(folder / f"docstrings.{language}.toml", reference, *modules.values())
            for language in paths
        },
        modules=modules,
        given=given_in(checks.module),
    )
    check_homes(assignment)
    check_consistency(assignment)
    return assignment


def _source(
    path: Path, optional: bool = False, uses_lesson: bool = False, has_answer_cells: bool = False
) -> Source:
    text = "" if optional and not path.exists() else read_text(path)
    module = sys.modules[path.stem] = ModuleType(path.stem)
    module.__file__ = str(path)
    with blaming(SourceLine(path), "loading this file", "Correct this line."), time_limit(_LOADING_SECONDS):
        tree = ast.parse(text, str(path))
        is_notebook = has_answer_cells and HEADING.search(text)
        skipped = _define(tree, module) if is_notebook else _run(tree, module, uses_lesson)
    if not text:
        del sys.modules[path.stem]
    return Source(path, text, tree, module, skipped)


def _run(tree: ast.Module, module: ModuleType, uses_lesson: bool) -> dict[int, NameError]:
    skipped = {}
    futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    for node in tree.body:
        try:
            exec(compile(ast.Module([*futures, node], []), str(module.__file__), "exec"), vars(module))
        except NameError as error:
            if not uses_lesson:
                raise
            skipped[node.lineno] = error
    return skipped


def _define(tree: ast.Module, module: ModuleType) -> dict[int, NameError]:
    """Runs only imports, definitions and literals. The rest of the answer cells runs later, in the sandbox."""
    for node in tree.body:
        is_literal = isinstance(node, ast.Assign) and not any(
            isinstance(part, ast.Call) for part in ast.walk(node)
        )
        if is_literal or isinstance(node, ast.Import | ast.ImportFrom | Definition):
            with suppress(Exception):
                exec(compile(ast.Module([node], []), str(module.__file__), "exec"), vars(module))
    return {}


def _variants(solutions: Path, kind: str) -> Variants:
    paths = [*solutions.glob(f"{kind}.py"), *sorted(solutions.glob(f"{kind}_*.py"))]
    return Variants(tuple(_source(path) for path in paths if path.stem.isidentifier()))


def _shipped(folder: Path, settings: Settings) -> dict[str, bytes]:
    files = {}
    place = key_place(folder / "assignment.toml", "files")
    for entry in settings.files:
        if not (folder / entry).exists():
            known = [path.name for path in folder.iterdir()]
            raise AuthorError(place, f"`{entry}` is not in this folder. {suggestion(entry, known)}")
        for path in files_under(folder / entry):
            name = Path(os.path.relpath(path, folder)).as_posix()
            secret = path.resolve().is_relative_to(folder.resolve().parent.parent / "solutions")
            if secret or name.split("/")[0] in ("..", *NEVER_SHIPPED, f"{folder.name}.ipynb"):
                raise AuthorError(
                    place, f"`{name}` cannot go to students. List only their files in this folder."
                )
            files[name] = path.read_bytes()
    return files


def _equivalents(path: Path, questions: list[str]) -> dict[str, Any]:
    table = read_toml(path) if path.exists() else {}
    for name, reasons in table.items():
        if name not in questions:
            raise AuthorError(key_place(path, name), f"no question `{name}`. {suggestion(name, questions)}")
        if not isinstance(reasons, dict) or not all(
            isinstance(why, str) and why.strip() for why in reasons.values()
        ):
            raise AuthorError(key_place(path, name), "each entry needs a reason: 'mutated line' = \"why\".")
    return table
