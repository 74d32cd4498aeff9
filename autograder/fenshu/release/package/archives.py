"""Trees of files in memory."""

import io
import zipfile
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import fenshu_student
from fenshu.course.folder import files_under
from fenshu.zips import add_file

Tree = dict[str, bytes]


def zipped(tree: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(tree.items()):
            add_file(archive, name, data)
    return buffer.getvalue()


def under(prefix: str, tree: Mapping[str, bytes]) -> Tree:
    return {f"{prefix}/{name}": data for name, data in tree.items()}


def read_tree(folder: Path) -> Tree:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_under(folder)}


def student_package() -> Tree:
    return under("fenshu_student", read_tree(Path(fenshu_student.__file__).parent))


def write_tree(folder: Path, tree: Mapping[str, bytes]) -> None:
    for name, data in tree.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def digests(tree: Tree) -> dict[str, str]:
    return {name: sha256(data).hexdigest() for name, data in sorted(tree.items())}
