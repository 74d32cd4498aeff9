"""Gathers the pictures, data and modules that students get, and holds back what may be a solution."""

import base64
import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote, unquote

from fenshu.course.folder import files_under
from fenshu.course.load import NEVER_SHIPPED
from fenshu.course.tested import TEST_FILES
from fenshu.importers.draft import Draft, DraftCell, Origin
from fenshu.importers.notebooks import MARKER

_PICTURE = re.compile(
    r"""(!\[[^\]]*\]\(\s*)(<[^>]+>|[^)"]+?)(?=\s*(?:"[^"]*"\s*)?\))|(<img\b[^>]*?\bsrc=["']?)([^"'>\s]+)"""
)
_ELSEWHERE = re.compile(r"(?!attachment:)\w+:|//")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".pdf")
_OURS = (*NEVER_SHIPPED, "judges.py", "lesson.en.md")
_LOOKS_SECRET = re.compile(
    r"solution|soln|answer|hidden|gradebook|nbgrader_config|(?<![a-z])(sol|key)s?(?![a-z])", re.IGNORECASE
)


def gather_files(draft: Draft, masters: Collection[Path], course: Path) -> None:
    """Fills in the draft's files, and points the lesson's pictures at them."""
    for cell in draft.cells:
        if not cell.is_code:
            _gather_pictures(cell, draft)
    shown = "\n".join(cell.text for cell in draft.cells)
    tests = (test.code for question in draft.questions.values() for test in question.tests)
    used = "\n".join([shown, *(code for _, code in draft.answers.values()), *tests])
    for path in draft.listed_files:
        if not path.exists():
            draft.note(
                Origin(path),
                "the master lists this file, which is missing. Add it to the assignment's folder and to `files`.",
            )
    for folder in dict.fromkeys(master.parent for master in masters):
        _gather_folder(folder, draft, masters, course, shown, used)
    for cell in draft.cells:
        if cell.is_code:
            _note_what_is_out_of_reach(cell, draft)
    _gather_for_tests(draft, masters)
    _give_to_tests(draft)


def _note_what_is_out_of_reach(cell: DraftCell, draft: Draft) -> None:
    code = draft.solved(cell)
    for name in re.findall(r"""["'](\.\./[^"'\n]+)["']""", code):
        draft.note(
            cell.origin,
            f"`{name}` lies outside the notebook's folder. Copy it in, list it under `files`, and correct the path.",
        )
    if re.search(r"""(read_\w+|urlopen|urlretrieve|loadtxt|get)\(\s*["']https?:|^\s*!""", code, re.MULTILINE):
        draft.note(
            cell.origin,
            "the grader runs no shell command and has no network. Ship what this fetches under `files`.",
        )


def _gather_for_tests(draft: Draft, masters: Collection[Path]) -> None:
    for path in map(Path.resolve, draft.graders_files):
        folder = next((master.parent for master in masters if path.is_relative_to(master.parent)), None)
        if folder and path.exists():
            draft.test_files |= {
                file.relative_to(folder).as_posix(): file.read_bytes() for file in files_under(path)
            }
        else:
            remedy = (
                f"Put it in `{TEST_FILES}` beside reference.py, and list it under a hidden Test's `files`."
            )
            draft.note(Origin(path), f"this file for the grader is not beside the master. {remedy}")
        for cell in draft.cells:
            if cell.is_code and _is_mentioned(path, draft.solved(cell)):
                problem = f"only hidden tests get `{path.name}`."
                remedy = "If this cell needs it, copy it in and list it under `files`."
                draft.note(cell.origin, f"{problem} {remedy}")


def _give_to_tests(draft: Draft) -> None:
    """A test that names one of the grader's files gets them all, since a module among them may read another."""
    for name, question in draft.questions.items():
        for at, test in enumerate(question.tests):
            if any(_is_mentioned(path, test.code) for path in draft.graders_files):
                question.tests[at] = test._replace(hidden=True, files=tuple(draft.test_files))
                if not test.hidden:
                    problem = "a public test needs a secret file, so it is hidden."
                    draft.note(draft.origin_of(name), f"{problem} Add a public Test in checks.py.")


def _gather_folder(
    folder: Path, draft: Draft, masters: Collection[Path], course: Path, shown: str, used: str
) -> None:
    """`shown` is the text that students see, and `used` also has the solutions and the tests."""
    for module in folder.glob("*.py"):
        if _is_mentioned(module, used):
            used += module.read_text(encoding="utf-8", errors="replace")
    listed = {file for path in draft.listed_files for file in files_under(Path(os.path.normpath(path)))}
    secret = {file for path in (*draft.secret_files, *draft.graders_files) for file in files_under(path)}
    wanted = sorted(file for file in listed if file.is_relative_to(folder))
    wanted += _files_in_use(folder, draft, masters, course, used)
    for path in listed:
        if not any(path.is_relative_to(master.parent) for master in masters):
            draft.note(
                Origin(path), "it lies outside the notebook's folder. Copy it in, and list it under `files`."
            )
    for path in dict.fromkeys(wanted):
        if path in masters or path in secret:
            continue
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        is_needed = path in listed or _is_mentioned(path, used if path.suffix != ".py" else shown)
        if name.split("/")[0] in _OURS:
            draft.note(
                Origin(path), "the handout has a file of this name. Rename it, and list it under `files`."
            )
        elif _may_hold_a_solution(name, data, is_needed, draft):
            draft.note(
                Origin(path),
                "it may hold a solution, so students do not get it. If they should, copy it in and list it under `files`.",
            )
        elif draft.files.setdefault(name, data) != data:
            draft.note(
                Origin(path), "another file has the same name. Rename this one, and list it under `files`."
            )


def _files_in_use(
    folder: Path, draft: Draft, masters: Collection[Path], course: Path, used: str
) -> list[Path]:
    """Lists the files that `used` mentions, or all of them if the old tool hands out the whole folder."""
    others = [path for path in folder.glob("*.ipynb") if path not in masters]
    # A folder that holds other notebooks, or the course, is not this assignment's alone.
    is_whole = folder in draft.whole_folders and not others and not course.is_relative_to(folder)
    files: list[Path] = []
    unused = []
    for entry in sorted(file for file in folder.iterdir() if not file.name.startswith((".", "__pycache__"))):
        if (is_whole or _is_mentioned(entry, used)) and not course.is_relative_to(entry):
            files += files_under(entry)
        elif folder in draft.whole_folders and entry not in masters:
            unused.append(entry.name)
    if unused:
        names = ", ".join([*unused[:10], "…"] if len(unused) > 10 else unused)
        draft.note(
            Origin(folder),
            f"no cell mentions {names}. If students need one, copy it in and list it under `files`.",
        )
    return files


def _may_hold_a_solution(name: str, data: bytes, is_needed: bool, draft: Draft) -> bool:
    """A file that students need is held back only for what it holds, and any other for its name too."""
    if MARKER.search(data[:5_000_000].decode("latin-1")) or any(
        marker.encode() in data for marker in draft.markers
    ):
        return True
    if Path(name).suffix == ".ipynb" and (b'"nbgrader"' in data or not is_needed):
        return True
    if is_needed:
        return False
    is_in_a_model_answer = any(
        Path(name).name in question.model_answer for question in draft.questions.values()
    )
    return is_in_a_model_answer or bool(_LOOKS_SECRET.search(name))


def _is_mentioned(path: Path, text: str) -> bool:
    name = re.escape(path.name)
    is_imported = re.search(rf"\b(import|from|%run) +(\w+, *)*{re.escape(path.stem)}\b", text)
    if path.is_dir():
        return bool(is_imported or re.search(rf"""(?<![\w/-])(\./)?{name}/|["']{name}["']""", text))
    return bool(re.search(rf"(?<![\w-]){name}(?!\w)", text) or (path.suffix == ".py" and is_imported))


def _gather_pictures(cell: DraftCell, draft: Draft) -> None:
    def shipped(found: re.Match[str]) -> str:
        before, target = found[1] or found[3], unquote((found[2] or found[4]).strip("<>"))
        if _ELSEWHERE.match(target):
            return found[0]
        path, name = cell.origin.path.parent / target, os.path.normpath(target).replace(os.sep, "/")
        if kinds := cell.attachments.get(target.removeprefix("attachment:")):
            content = next(iter(kinds.values()))
            data = "".join(content).encode() if "<svg" in content else base64.b64decode("".join(content))
            name = f"pictures/{cell.origin.path.stem}-{cell.origin.cell}-{Path(target.removeprefix('attachment:')).name}"
        elif path.is_file() and path.suffix.lower() in _PICTURE_SUFFIXES:
            data = path.read_bytes()
            if name.split("/")[0] in ("", "..", *_OURS) or draft.files.get(name, data) != data:
                name = f"pictures/{cell.origin.path.stem}-{cell.origin.cell}-{path.name}"
        else:
            draft.note(
                cell.origin,
                f"the picture `{target}` is missing, so it is only a link. Add it to the folder and to `files`.",
            )
            return found[0].removeprefix("!")
        draft.files[name] = data
        return before + quote(name)

    cell.text = _PICTURE.sub(shipped, cell.text)
