"""Finds the packages that an imported assignment needs, from its requirements and its imports."""

import ast
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from fenshu.course.tested import parsed
from fenshu.environment import pytorch, resolve
from fenshu.environment.pins import BASE
from fenshu.importers.draft import Draft, Origin

# A module's name is no proof that the package of that name is the right one, so only these are taken on trust.
_SAME_NAME = """
    altair astropy autograd bokeh control cvxpy datascience folium geopandas gmpy2 h5py hypothesis imageio
    ipympl ipywidgets jax joblib lmfit lxml mock mpmath networkx nltk numba numdifftools numexpr openpyxl
    pandas patsy pint plotchecker plotly pyarrow pycodestyle pytest pytz requests scipy seaborn shapely
    statsmodels sympy tabulate testfixtures torch uncertainties xarray xlrd
"""
_KNOWN = {name: name for name in _SAME_NAME.split()} | {
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    # nose itself does not start on Python 3.12 or later.
    "nose": "pynose",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
_OLD_TOOLS = ("otter-grader", "nbgrader")
# These are lines of `conda list --export`, `conda list --explicit`, `conda env export`, and `pip freeze` under conda.
_CONDA_LINE = re.compile(
    r"[\w.-]+=[^=\s]+=[^=\s]+|@EXPLICIT|dependencies:|\S+ @ file://\S*(conda|croot|feedstock|/work\b)\S*"
)


def choose_packages(draft: Draft, master: Path) -> None:
    exported = _conda_export(draft.requirements)
    if exported:
        draft.note(
            Origin(master),
            "the requirements list a whole conda environment, so only the packages that the code imports are "
            "taken, without their versions. State any other, or a version that matters, under `packages`.",
        )
    else:
        _add_required(draft, master)
    unknown = _add_imported(draft, exported)
    modules = _drop_unavailable(draft, master)
    if "torch" in modules:
        draft.memory_mb = pytorch.MEMORY_MB
    for module, origin in unknown.items():
        if module not in modules:
            draft.note(
                origin,
                f"no package is known for `import {module}`. List it under `packages`, or its file under `files`.",
            )


def _add_required(draft: Draft, master: Path) -> None:
    for line in draft.requirements:
        try:
            name = resolve.parsed(line).name
        except resolve.Unresolvable:
            draft.note(
                Origin(master),
                f"the requirement `{line}` names no released package. List one under `packages`.",
            )
            continue
        if name not in _OLD_TOOLS and not (line == name and name in BASE.versions()):
            # A requirement such as `sklearn` names a module, and its version would not fit the package.
            package = _KNOWN.get(name, name)
            draft.packages[package] = line if package == name else package


def _add_imported(draft: Draft, exported: dict[str, str]) -> dict[str, Origin]:
    """Adds a package for each import that needs one. Gives the modules for which none is known."""
    files = [*draft.files, *draft.test_files]
    written = (
        module
        for _, code in _code(draft)
        for module in re.findall(r"^%%(?:write)?file +(\w+)", code, re.MULTILINE)
    )
    present = {
        *sys.stdlib_module_names,
        *BASE.modules,
        *written,
        *(Path(name).stem for name in files),
        *(name.split("/")[0] for name in files),
    }
    installed = metadata.packages_distributions()
    unknown: dict[str, Origin] = {}
    for origin, module in _imports(draft):
        if module in present:
            continue
        if name := _KNOWN.get(module) or installed.get(module, [""])[0] or exported.get(module.lower()):
            draft.packages.setdefault(resolve.parsed(name).name, name)
        else:
            unknown.setdefault(module, origin)
    return unknown


def _conda_export(lines: list[str]) -> dict[str, str]:
    """Gives the packages by their likely modules, if the lines list a conda environment."""
    if not any(map(_CONDA_LINE.fullmatch, lines)):
        return {}
    entries = (line.rpartition("/")[2] if line.startswith("http") else line.lstrip("- ") for line in lines)
    matches = (re.match(r"([A-Za-z][\w.-]*?)(?:-\d|[=<>~! ]|$)", entry) for entry in entries)
    names = (match[1].lower() for match in matches if match)
    return {name.replace("-", "_"): name for name in names if name not in _OLD_TOOLS}


def _drop_unavailable(draft: Draft, master: Path) -> tuple[str, ...]:
    """Drops the versions, and then the packages, that cannot be had. Gives the modules of what remains."""
    wanted = draft.packages
    if draft.python and not re.fullmatch(r"3\.[1-9][0-9]", draft.python):
        draft.note(
            Origin(master),
            f"Python {draft.python} is too old, so {BASE.python} grades. Set `python` to 3.10 or later.",
        )
        draft.python = ""

    def modules(lines: list[str]) -> tuple[str, ...]:
        try:
            return resolve.pins_for(draft.python or BASE.python, lines).modules
        except resolve.Unresolvable:
            return ()

    if found := modules([*wanted.values()]):
        return found
    kept: list[str] = []
    for name, line in list(wanted.items()):
        if modules([*kept, line]):
            kept.append(line)
        elif line != name and modules([*kept, name]):
            kept.append(name)
            wanted[name] = name
            draft.note(
                Origin(master),
                f"`{line}` cannot be had, so another version is used. State one under `packages`.",
            )
        else:
            del wanted[name]
            draft.note(
                Origin(master),
                f"`{line}` cannot be had for Linux, macOS and Windows. List another under `packages`.",
            )
    return modules(kept)


def _code(draft: Draft) -> Iterator[tuple[Origin, str]]:
    for cell in (cell for cell in draft.cells if cell.is_code):
        yield cell.origin, cell.text
        if question := draft.questions.get(cell.metadata.get("question", "")):
            yield from ((cell.origin, test.code) for test in question.tests)
    yield from draft.answers.values()
    yield from (
        (Origin(Path(name)), data.decode(errors="replace"))
        for name, data in (draft.files | draft.test_files).items()
        if name.endswith(".py")
    )


def _imports(draft: Draft) -> Iterator[tuple[Origin, str]]:
    for origin, code in _code(draft):
        # The body of `%%time` is code too.
        tree = parsed(re.sub(r"\A\s*%%.*", "", code))
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.Import):
                yield from ((origin, alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield origin, node.module.split(".")[0]
        if re.search(r"^%matplotlib +(widget|ipympl)", code, re.MULTILINE):
            yield origin, "ipympl"
