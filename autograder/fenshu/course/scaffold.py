"""Starts a course folder, or an assignment in one."""

import json
import re
import shutil
from importlib import metadata
from pathlib import Path

import fenshu
from fenshu.course.folder import ID, Course, files_under
from fenshu.errors import UserError

_NEW = Path(__file__).with_name("new_assignment")
_WORKFLOW = Path(__file__).with_name("verify.yml.txt")
_IGNORED = "dist/\ngrades/\n__pycache__/\n.ipynb_checkpoints/\n"


def init_course(folder: Path, is_empty: bool = False) -> Course:
    """Copies the starter assignments, unless `is_empty`. It overwrites nothing."""
    package = Path(fenshu.__file__).parent
    # A wheel carries them; an editable install finds them in its checkout.
    starter = package / "starter" if (package / "starter").is_dir() else package.parent.parent
    if folder.is_file():
        raise UserError(f"{folder} is a file. Name a folder.")
    for part in ("assignments", "solutions"):
        if (folder / part).exists():
            raise UserError(
                f"{folder / part} already exists. Name a new folder, or add to this one with `fenshu new ID`."
            )
    for part in ("assignments", "solutions"):
        (folder / part).mkdir(parents=True)
        if is_empty:
            (folder / part / ".gitkeep").touch()
            continue
        for path in files_under(starter / part):
            target = folder / path.relative_to(starter)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    workflow = _WORKFLOW.read_text(encoding="utf-8").replace("<url>", _installed_from())
    for name, text in {".gitignore": _IGNORED, ".github/workflows/verify.yml": workflow}.items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
    return Course(folder)


def _installed_from() -> str:
    """Gives the git URL and commit of this fenshu, without any password, if another machine could fetch it."""
    origin = json.loads(metadata.distribution("fenshu").read_text("direct_url.json") or "{}")
    address = re.fullmatch(r"https://(?:[^/]*@)?([\w.:/~%+-]+)", origin.get("url", ""))
    if address and origin.get("vcs_info", {}).get("vcs") == "git" and "subdirectory" not in origin:
        return f"git+https://{address[1]}@{origin['vcs_info']['commit_id']}"
    return ""


def new_folders(course: Course, name: str) -> tuple[Path, Path]:
    """Gives the two folders of a new assignment, without making them."""
    if not ID.fullmatch(name):
        raise UserError(f"`{name}` cannot be an id. Use letters, digits, - and _, and start with a letter.")
    asked, secret = course.sources(name)
    for folder in (asked, secret):
        if folder.exists():
            raise UserError(f"{folder} already exists. Choose another id.")
    return asked, secret


def new_assignment(course: Course, name: str) -> list[Path]:
    asked, secret = new_folders(course, name)
    written = []
    for template in sorted(_NEW.glob("*.txt")):
        is_secret = template.stem in ("reference.py", "mistakes.py", "alternatives.py")
        target = (secret if is_secret else asked) / template.stem
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(template.read_text(encoding="utf-8").replace("<id>", name), encoding="utf-8")
        written.append(target)
    return sorted(written)
