"""Finds the packages that an imported assignment needs, from its requirements and its imports."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

from fenshu.course.tested import parsed
from fenshu.environment import resolve
from fenshu.environment.pins import BASE
from fenshu.importing.draft import Draft, Origin

# A module's name is no proof that the package of that name is the right one, so only these are taken on trust.
_SAME_NAME = """
    altair astropy autograd bokeh cvxpy datascience h5py hypothesis imageio ipympl ipywidgets jax joblib lmfit mock
    mpmath networkx plotchecker nltk numba numexpr openpyxl pandas patsy pint plotly pytest requests scipy seaborn shapely
    statsmodels sympy tabulate testfixtures torch uncertainties xarray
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
# For names that today's packages have dropped: the last versions that had them.
_DROPPED = {
    r"\b(np|numpy)\.(float|int|complex|object|str|asscalar|alen)\b": ("numpy==1.23.5", "scipy==1.11.4"),
    r"\b(np|numpy)\.(infty|Inf|Infinity|NaN|NINF|float_|complex_|product|cumproduct|alltrue|mat|asfarray|math|round_)\b": (
        "numpy==1.26.4",
        "scipy==1.11.4",
    ),
    r"(\bintegrate\.|integrate import .*\b)(simps|trapz|cumtrapz|quadrature|romberg)\b|interp2d|scipy\.misc\b": (
        "numpy==1.26.4",
        "scipy==1.11.4",
    ),
}
_PYTHON_FOR_THOSE = "3.11"
_OLD_TOOLS = ("otter-grader", "nbgrader")


def packages_for(draft: Draft, files: Mapping[str, bytes], master: Path) -> list[str]:
    wanted: dict[str, str] = {}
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
            wanted[_KNOWN.get(name, name)] = _KNOWN[name] if _KNOWN.get(name, name) != name else line
    written = (
        each
        for _, code in _code(draft, files)
        for each in re.findall(r"^%%(?:write)?file +(\w+)", code, re.MULTILINE)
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
    for origin, module in _imports(draft, files):
        if module not in present:
            if name := _KNOWN.get(module) or installed.get(module, [""])[0]:
                wanted.setdefault(resolve.parsed(name).name, name)
            else:
                unknown.setdefault(module, origin)
    _hold_back(draft, files, wanted)
    modules = _settle(draft, wanted, master)
    for module in (each for each in unknown if each not in modules):
        draft.note(
            unknown[module],
            f"no package is known for `import {module}`. List it under `packages`, or its file under `files`.",
        )
    return sorted(wanted.values())


def _hold_back(draft: Draft, files: Mapping[str, bytes], wanted: dict[str, str]) -> None:
    """A master that was written for older packages is graded on those, unless it states its own versions."""
    if draft.python or any(wanted.get(name, name) != name for name in ("numpy", "scipy")):
        return
    for pattern, (numpy, scipy) in _DROPPED.items():
        for origin, code in _code(draft, files):
            if found := re.search(pattern, re.sub("#.*", "", code)):
                draft.python = _PYTHON_FOR_THOSE
                wanted |= {"numpy": numpy} | ({"scipy": scipy} if "scipy" in wanted else {})
                problem = f"`{found[0]}` is gone from today's packages, so it gets Python {draft.python} and {numpy}."
                return draft.note(
                    origin, f"{problem} Update that code, and remove the versions from assignment.toml."
                )


def _settle(draft: Draft, wanted: dict[str, str], master: Path) -> tuple[str, ...]:
    """Drops the versions, and then the packages, that cannot be had. Gives the modules of what remains."""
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
    for name, line in list(wanted.items()):
        others = [wanted[each] for each in [*wanted][: [*wanted].index(name)]]
        if modules([*others, line]):
            continue
        if line != name and modules([*others, name]):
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
    return modules([*wanted.values()])


def _code(draft: Draft, files: Mapping[str, bytes]) -> Iterator[tuple[Origin, str]]:
    for cell in (each for each in draft.cells if each.is_code):
        yield cell.origin, cell.text
        if question := draft.questions.get(cell.metadata.get("question", "")):
            yield from ((cell.origin, test.code) for test in question.tests)
    yield from draft.answers.values()
    yield from (
        (Origin(Path(name)), data.decode(errors="replace"))
        for name, data in files.items()
        if name.endswith(".py")
    )


def _imports(draft: Draft, files: Mapping[str, bytes]) -> Iterator[tuple[Origin, str]]:
    for origin, code in _code(draft, files):
        # The body of `%%time` is code too.
        tree = parsed(re.sub(r"\A\s*%%.*", "", code))
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.Import):
                yield from ((origin, alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield origin, node.module.split(".")[0]
        if re.search(r"^%matplotlib +(widget|ipympl)", code, re.MULTILINE):
            yield origin, "ipympl"
