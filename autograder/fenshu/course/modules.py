"""Reads what `checks.py` says of answers in modules and of methods: where they stand, and what is given."""

import ast
import importlib
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from fenshu.course.assignment import Assignment, Source
from fenshu.course.author_errors import AuthorError, SourceLine, blaming, caller, suggestion
from fenshu.course.declarations import Declaration, is_list_of, require
from fenshu.course.pairs import Backward, Forward
from fenshu.course.questions import AnyQuestion, Question
from fenshu.course.settings import read_text
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.homes import holder_of, method_of, module_name
from fenshu_student.source.names import bound_names


@dataclass(frozen=True)
class Module(metaclass=Declaration):
    """A file that students fill in.

    The handout's copy holds the docstring, the imports, what is given, and a skeleton for each question.
    An upload's copy is tried before any cell of the notebook runs.
    """

    file: str
    """Its path in the handout, and under `solutions/ID/`."""
    given: Sequence[str] = ()
    """The functions, classes and constants that students get whole."""
    place: SourceLine = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        require(
            isinstance(self.file, str) and re.fullmatch(r"([A-Za-z_]\w*/)*[A-Za-z]\w*\.py", self.file),
            'give the path of a module that can be imported, as in Module("nets/layers.py").',
        )
        top = module_name(self.file).partition(".")[0]
        require(
            top not in (*sys.stdlib_module_names, "reference", "mistakes", "alternatives", "checks", "tests"),
            f"the name `{top}` is already in use. Rename the module.",
        )
        require(is_list_of(str, self.given), 'write `given` as a list of names: given=["relative_error"].')


def join_packages(folder: Path, solutions: Path) -> None:
    """Lets a package be imported whose given files are in one folder, and whose answers are in the other."""
    for package in sorted({above for path in solutions.glob("*/**/*.py") for above in path.parents}):
        if solutions in package.parents and (folder / (inner := package.relative_to(solutions))).is_dir():
            spec = ModuleSpec(".".join(inner.parts), None, is_package=True)
            spec.submodule_search_locations = [str(package), str(folder / inner)]
            sys.modules[spec.name] = module_from_spec(spec)


def questions_in(checks: ModuleType) -> dict[str, AnyQuestion]:
    """A question within `class KNN:` is about the method of that name."""
    found = {name: value for name, value in vars(checks).items() if isinstance(value, AnyQuestion)}
    for name, members in _classes(checks):
        found |= {f"{name}.{key}": value for key, value in members.items() if isinstance(value, Question)}
    return found


def given_in(checks: ModuleType) -> frozenset[str]:
    """Lists what students get whole, each as `file:name` or `Class.method`."""
    given = {f"{module.file}:{name}" for module in _declared(checks) for name in module.given}
    for name, members in _classes(checks):
        if not is_list_of(str, members.get("given", ())):
            place = next(value.place for value in members.values() if isinstance(value, Question))
            raise AuthorError(place, f'write the `given` of `{name}` as a list of names: given = ["fit"].')
        given |= {f"{name}.{method}" for method in members.get("given", ())}  # type: ignore[attr-defined]
    return frozenset(given)


def modules_in(checks: ModuleType, solutions: Path) -> dict[str, Source]:
    sources = {}
    for module in _declared(checks):
        path = solutions / module.file
        if not path.is_file():
            raise AuthorError(
                module.place, f"there is no solutions/{solutions.name}/{module.file}. Write it."
            )
        text = read_text(path)
        with blaming(SourceLine(path), "loading this file", "Correct this line."):
            tree, loaded = ast.parse(text, str(path)), importlib.import_module(module_name(module.file))
        if loaded.__file__ != str(path):
            problem = f"`{loaded.__name__}` is also {loaded.__file__}."
            raise AuthorError(module.place, f"{problem} Remove or rename that: the handout's copy is built.")
        known = {name for node in tree.body for name in bound_names(node)}
        if unknown := {*module.given} - known:
            name = min(unknown)
            raise AuthorError(module.place, f"{module.file} has no `{name}`. {suggestion(name, known)}")
        sources[module.file] = Source(path, text, tree, loaded, {})
    return sources


def gather_answers(
    reference: Source, modules: Mapping[str, Source], questions: Mapping[str, AnyQuestion]
) -> None:
    """Makes each answer an attribute of the reference under its id, wherever it is written."""
    for name, question in questions.items():
        sources = [source for source in (reference, *modules.values()) if source.definition(name)]
        if len(sources) > 1:
            files = " and ".join(source.path.name for source in sources)
            raise AuthorError(question.place, f"both {files} define `{name}`. Rename one.")
        if sources and (method_of(name) or sources[0] is not reference):
            answer = getattr(sources[0].module, holder_of(name))
            if method_of(name):
                answer = getattr(answer, method_of(name))
            setattr(
                reference.module, name, getattr(answer, "fget", None) or getattr(answer, "__func__", answer)
            )
            sys.modules["reference"] = reference.module


def check_homes(assignment: Assignment) -> None:
    order = list(assignment.questions)
    for name, question in assignment.functions.items():
        if problem := next(_problems(assignment, name, order), None):
            raise AuthorError(question.place, problem)
    for file, source in assignment.modules.items():
        if not any(home.file == file for home in assignment.homes):
            raise AuthorError(
                SourceLine(source.path), "it answers no question. Ship it under `files` instead."
            )


def _problems(assignment: Assignment, name: str, order: list[str]) -> Iterator[str]:
    question, source, holder = assignment.functions[name], assignment.source_of(name), holder_of(name)
    earlier = order[: order.index(name)]
    if isinstance(question, Backward) and not any(
        assignment.questions[other] is question.of for other in earlier
    ):
        yield f"the lesson must ask for the forward pass of `{name}` first. Move its cell."
    if (assignment.modules or method_of(name)) and not source.definition(name):
        yield f"neither reference.py nor a Module(...) defines `{name}`. Write it, or declare its file."
    if {name, *(f"{file}:{holder}" for file in assignment.modules)} & assignment.given:
        yield f"`{name}` is both asked for and given. Take it out of `given`."
    if not method_of(name):
        return
    if isinstance(question, Forward | Backward):
        yield "a pair is two functions. For methods, write a Question whose `use` calls both."
    if not question.use:
        yield f"say how to call `{name}`. Add `use=`: a function of the class and then the inputs."
    if holder in order:
        yield f"`{holder}` is also asked for whole. Keep that question, or those on its methods."
    siblings = [other for other in earlier if holder_of(other) == holder]
    if siblings and source is assignment.reference and siblings[-1] != earlier[-1]:
        yield f"the methods of `{holder}` share a cell. Ask for them in a row, or put the class in a module."
    if source is assignment.reference:
        statements = [statement for share in assignment.solution.values() for statement in share]
        if holder in Dependencies(statements, earlier).names:
            yield f"an earlier answer uses `{holder}`, and would give `{name}` away. Ask for the methods first."
    members = {key for node in getattr(source.definition(holder), "body", ()) for key in bound_names(node)}
    for given in sorted(assignment.given):
        if holder_of(given) == holder and method_of(given) not in members:
            yield f"`{holder}` has no `{method_of(given)}` to give. {suggestion(method_of(given), members)}"
    for member in sorted(members):
        if member.endswith("__") and f"{holder}.{member}" not in (*order, *assignment.given):
            yield f"`{holder}.{member}` cannot be a private helper. List it under `given`, or ask for it."


def _declared(checks: ModuleType) -> list[Module]:
    return [value for value in vars(checks).values() if isinstance(value, Module)]


def _classes(checks: ModuleType) -> Iterator[tuple[str, Mapping[str, object]]]:
    for name, value in vars(checks).items():
        if isinstance(value, type) and any(isinstance(member, Question) for member in vars(value).values()):
            yield name, vars(value)
