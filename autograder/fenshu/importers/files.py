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
_OURS = (*NEVER_SHIPPED, "judges.py", "lesson.en.md")
_LOOKS_SECRET = re.compile(
    r"solution|soln|answer|hidden|gradebook|nbgrader_config|(?<![a-z])(sol|key)s?(?![a-z])", re.IGNORECASE
)


def gather_files(draft: Draft, masters: Collection[Path], course: Path) -> None:
    """It also points the lesson's pictures at their files."""
    for cell in (each for each in draft.cells if not each.is_code):
        _gather_pictures(cell, draft)
    shown = "\n".join(each.text for each in draft.cells)
    tests = (test.code for each in draft.questions.values() for test in each.tests)
    used = "\n".join([shown, *(code for _, code in draft.answers.values()), *tests])
    for path in (each for each in draft.listed_files if not each.exists()):
        draft.note(
            Origin(path),
            "the master lists this file, which is missing. Add it to the assignment's folder and to `files`.",
        )
    for folder in dict.fromkeys(each.parent for each in masters):
        _gather_folder(folder, draft, masters, course, (shown, used))
    for cell in (each for each in draft.cells if each.is_code):
        code = draft.solved(cell)
        for name in re.findall(r"""["'](\.\./[^"'\n]+)["']""", code):
            draft.note(
                cell.origin,
                f"`{name}` lies outside the notebook's folder. Copy it in, list it under `files`, and correct the path.",
            )
        if re.search(
            r"""(read_\w+|urlopen|urlretrieve|loadtxt|get)\(\s*["']https?:|^\s*!""", code, re.MULTILINE
        ):
            draft.note(
                cell.origin,
                "the grader runs no shell command and has no network. Ship what this fetches under `files`.",
            )
    _gather_for_tests(draft, masters)
    _give_to_tests(draft)


def _gather_for_tests(draft: Draft, masters: Collection[Path]) -> None:
    for path in (each.resolve() for each in draft.graders_files):
        folder = next((each.parent for each in masters if path.is_relative_to(each.parent)), None)
        if folder and path.exists():
            draft.test_files |= {
                each.relative_to(folder).as_posix(): each.read_bytes() for each in files_under(path)
            }
        else:
            remedy = (
                f"Put it in `{TEST_FILES}` beside reference.py, and list it under a hidden Test's `files`."
            )
            draft.note(Origin(path), f"this file for the grader is not beside the master. {remedy}")
        for cell in (
            each for each in draft.cells if each.is_code and _is_mentioned(path, draft.solved(each))
        ):
            problem = f"only hidden tests get `{path.name}`."
            draft.note(cell.origin, f"{problem} If this cell needs it, copy it in and list it under `files`.")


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
    folder: Path,
    draft: Draft,
    masters: Collection[Path],
    course: Path,
    texts: tuple[str, str],
) -> None:
    shown, used = texts
    others = [each for each in folder.glob("*.ipynb") if each not in masters]
    # A folder that holds other notebooks, or the course, is not this assignment's alone.
    is_whole = folder in draft.whole_folders and not others and not course.is_relative_to(folder)
    for module in (each for each in folder.glob("*.py") if _is_mentioned(each, used)):
        used += module.read_text(encoding="utf-8", errors="replace")
    models = "\n".join(each.model_answer for each in draft.questions.values())
    listed = {each for path in draft.listed_files for each in files_under(Path(os.path.normpath(path)))}
    secret = {each for path in (*draft.secret_files, *draft.graders_files) for each in files_under(path)}
    wanted, unused = sorted(each for each in listed if each.is_relative_to(folder)), []
    for entry in sorted(each for each in folder.iterdir() if not each.name.startswith((".", "__pycache__"))):
        if (is_whole or _is_mentioned(entry, used)) and not course.is_relative_to(entry):
            wanted += files_under(entry)
        elif folder in draft.whole_folders and entry not in masters:
            unused.append(entry.name)
    if unused:
        names = ", ".join(unused[:10]) + ", …" * (len(unused) > 10)
        draft.note(
            Origin(folder),
            f"no cell mentions {names}. If students need one, copy it in and list it under `files`.",
        )
    for path in (
        each for each in listed if not any(each.is_relative_to(master.parent) for master in masters)
    ):
        draft.note(
            Origin(path), "it lies outside the notebook's folder. Copy it in, and list it under `files`."
        )
    for path in (each for each in dict.fromkeys(wanted) if each not in masters and each not in secret):
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        is_needed = path in listed or _is_mentioned(path, used if path.suffix != ".py" else shown)
        if name.split("/")[0] in _OURS:
            draft.note(
                Origin(path), "the handout has a file of this name. Rename it, and list it under `files`."
            )
        elif (
            MARKER.search(data[:5_000_000].decode("latin-1"))
            or any(each.encode() in data for each in draft.markers)
            or (path.suffix == ".ipynb" and (b'"nbgrader"' in data or not is_needed))
            or (not is_needed and (_LOOKS_SECRET.search(name) or path.name in models))
        ):
            draft.note(
                Origin(path),
                "it may hold a solution, so students do not get it. If they should, copy it in and list it under `files`.",
            )
        elif draft.files.setdefault(name, data) != data:
            draft.note(
                Origin(path), "another file has the same name. Rename this one, and list it under `files`."
            )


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
        elif path.is_file() and path.suffix.lower() in (
            ".png",
            ".jpg",
            ".jpeg",
            ".gif",
            ".svg",
            ".webp",
            ".bmp",
            ".pdf",
        ):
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
