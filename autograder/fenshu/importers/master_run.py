"""Runs the master against its own tests, and adapts the draft until that passes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fenshu.course.author_errors import AuthorError
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.environment import resolve
from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import BASE
from fenshu.importers.draft import Draft, Origin
from fenshu.importers.failing_tests import leave_out_what_fails
from fenshu.importers.nbgrader.autotests import fill_in_autotests, with_autotests
from fenshu.importers.writing import write_assignment
from fenshu.release.authors_code import authors_sandbox
from fenshu.release.package.packages import packages_of
from fenshu.release.tested.master import Master, playing
from fenshu.release.tested.outline import notebook_of
from fenshu_student.cases.observation import Observation, Raised, Stopped
from fenshu_student.replay.workers import CannotStart

_OLDER_PYTHON = "3.11"
# These are the last versions before NumPy 2, and the last with `np.float`, `DataFrame.append` and style `seaborn`.
_OLDER_PACKAGES = (
    {"numpy": "1.26.4", "scipy": "1.11.4"},
    {"numpy": "1.23.5", "scipy": "1.10.1", "pandas": "1.5.3", "matplotlib": "3.7.5"},
)
# Code raises these when a package has dropped a name.
_DROPPED = re.compile(
    r"AttributeError: (module '|.*removed)|ImportError|OSError: .*style|No module named '(\w+\.|imp'|distutils)"
)
# Code raises these when a package has become stricter. A lesson may do so on purpose, so a test must fail too.
_STRICTER = re.compile(r"AttributeError|TypeError|ValueError")
_MORE_SECONDS, _MORE_MEMORY_MB = 300, 2000


class Outcome(NamedTuple):
    failing: list[str]
    troubles: list[Observation]
    """This lists what went wrong in the failing tests, and in any cell."""

    @property
    def version_error(self) -> str:
        """Gives an error that older packages may not raise, if there is one."""
        errors = [f"{error.kind}: {error.message}" for error in self.troubles if isinstance(error, Raised)]
        signs = [*filter(_DROPPED.search, errors)]
        if self.failing:
            signs += filter(_STRICTER.match, errors)
        return re.split(r"\n| \(", signs[0])[0].rstrip(". ") if signs else ""

    @property
    def badness(self) -> tuple[int, int]:
        return len(self.failing), len(self.troubles)


def try_master(draft: Draft, name: str) -> None:
    origin = Origin(next(cell.origin.path for cell in draft.cells if "question" in cell.metadata))
    try:
        outcome = _choose_versions(draft, name, _choose_limits(draft, name), origin)
        if outcome.failing and not _has_its_environment(draft):
            problem = "it fails its own tests, but its packages could not be installed here."
            draft.note(origin, f"{problem} Import it again with the network.")
        elif outcome.failing or with_autotests(draft):
            while _correct_tests(draft, name):
                pass
    except AuthorError as error:
        draft.note(origin, f"it could not be run, and `fenshu release` will say the same. {error}")
    except CannotStart as error:
        said = str(error).strip().split("\n")[-1]
        draft.note(origin, f"its packages do not start ({said}). State other versions in assignment.toml.")
    # To Python an AUTOTEST line is a comment, which any answer would pass.
    for question in with_autotests(draft):
        draft.leave_to_a_person(question, "the master could not fill in its AUTOTEST lines")


@contextmanager
def _master_of(draft: Draft, name: str) -> Iterator[Master]:
    with TemporaryDirectory() as folder:
        course = Course(Path(folder).resolve())
        write_assignment(draft, course, name)
        with (
            opened(course, name) as assignment,
            authors_sandbox(assignment, packages_of(assignment)) as sandbox,
            playing(sandbox, notebook_of(assignment, solved=True)) as playback,
        ):
            yield Master(assignment, playback)


def _outcome(draft: Draft, name: str) -> Outcome:
    with _master_of(draft, name) as master:
        attempts = {
            question: master.record(question).attempt for question in master.assignment.marked_by_tests
        }
        master.playback.shell_at(len(master.playback.plan.steps))
    in_tests = (attempt.observations[case] for attempt in attempts.values() for case in attempt.wrong)
    failing = [question for question, attempt in attempts.items() if attempt.wrong]
    return Outcome(failing, [*master.playback.troubles.values(), *in_tests])


def _choose_limits(draft: Draft, name: str) -> Outcome:
    outcome = _outcome(draft, name)
    stops = {trouble.reason for trouble in outcome.troubles if isinstance(trouble, Stopped)}
    if "out_of_memory" in stops:
        draft.memory_mb = _MORE_MEMORY_MB
    if "cell_timeout" in stops:
        draft.cell_seconds = _MORE_SECONDS
    return _outcome(draft, name) if stops & {"out_of_memory", "cell_timeout"} else outcome


def _choose_versions(draft: Draft, name: str, outcome: Outcome, origin: Origin) -> Outcome:
    """A master that was written for older packages is graded on those, unless it states its own versions."""
    error, today = outcome.version_error, deepcopy(draft)
    states_versions = any(draft.packages.get(package, package) != package for package in ("numpy", "scipy"))
    if not error or draft.python or states_versions:
        return outcome
    for versions in _OLDER_PACKAGES:
        older = deepcopy(today)
        older.python = _OLDER_PYTHON
        in_use = (package for package in versions if package in today.packages or package in BASE.versions())
        older.packages |= {package: f"{package}=={versions[package]}" for package in in_use}
        if not (outcome.version_error and _has_its_environment(older)):
            continue
        if (older_outcome := _outcome(older, name)).badness < outcome.badness:
            outcome, draft.python, draft.packages = older_outcome, older.python, older.packages
    if draft.python:
        draft.note(
            origin,
            f"today's packages raise {error}. It gets Python {draft.python} and {draft.packages['numpy']}. "
            "Update that code, and remove the versions from assignment.toml.",
        )
    return outcome


def _has_its_environment(draft: Draft) -> bool:
    """Says whether the draft's packages can be installed here, and installs them if need be."""
    try:
        pins = resolve.pins_for(draft.python or BASE.python, sorted(draft.packages.values()))
    except resolve.Unresolvable:
        return False
    return not python_for(pins).differences


def _correct_tests(draft: Draft, name: str) -> bool:
    """Corrects the draft's tests, and says whether it did. It stops after a test cell, which may affect the rest."""
    has_changed = False
    with _master_of(draft, name) as master:
        for question in master.assignment.marked_by_tests:
            if question in with_autotests(draft):
                fill_in_autotests(draft, question, master)
                has_changed = True
            elif (attempt := master.record(question).attempt).wrong:
                leave_out_what_fails(draft, question, attempt, master)
                has_changed = True
                if master.assignment.tested[question].as_cell:
                    break
    return has_changed
