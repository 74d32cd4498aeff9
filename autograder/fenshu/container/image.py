"""The files that the container's image is built from."""

import zipfile
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import fenshu
from fenshu.environment import pins
from fenshu.errors import UserError
from fenshu.release.package.archives import Tree, read_tree, student_package, under

# Only releasing and importing need these.
_NOT_FOR_GRADING = ("ipykernel", "jupytext", "otter-grader")
_LINUX = {"sys_platform": "linux", "extra": ""}


def recipe_for(bundle: Path) -> Tree:
    """The image takes only the bundle's list of packages, so a corrected test needs no new image."""
    ours = read_tree(Path(fenshu.__file__).parent)
    # The starter course has solutions, and every user of the image can read what it holds.
    code = {name: data for name, data in ours.items() if not name.startswith("starter/")}
    version = metadata.version("fenshu")
    record = f"Metadata-Version: 2.1\nName: fenshu\nVersion: {version}\n".encode()
    packages = under("fenshu", code) | student_package() | {f"fenshu-{version}.dist-info/METADATA": record}
    # A checkout on Windows may have given the script other line ends.
    recipe = {
        name: data.replace(b"\r\n", b"\n")
        for name, data in read_tree(Path(__file__).with_name("recipe")).items()
    }
    return recipe | under("packages", packages) | {"requirements.txt": _requirements()} | _pins(bundle)


def name_of(recipe: Tree) -> str:
    digests = "".join(f"{name} {sha256(data).hexdigest()}\n" for name, data in sorted(recipe.items()))
    return f"fenshu-grader:{sha256(digests.encode()).hexdigest()[:16]}"


def _requirements() -> bytes:
    declared = map(Requirement, metadata.requires("fenshu") or ())
    wanted = (
        requirement
        for requirement in declared
        if not requirement.marker or requirement.marker.evaluate(_LINUX)
    )
    return "".join(
        f"{requirement.name}{requirement.specifier}\n"
        for requirement in wanted
        if requirement.name not in _NOT_FOR_GRADING
    ).encode()


def _pins(bundle: Path) -> Tree:
    try:
        with zipfile.ZipFile(bundle) as archive:
            return {name: archive.read(name) for name in archive.namelist() if name == pins.FILE}
    except zipfile.BadZipFile:
        raise UserError(f"{bundle} is not a bundle. Give the autograder.zip of a release.") from None
