"""One assignment, read from `assignments/<id>/` and `solutions/<id>/`."""

import ast
import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType

from fenshu.course import after_another
from fenshu.course.answer_cells import Answer, above_the_answers, answers_in
from fenshu.course.author_errors import SourceLine
from fenshu.course.layout import Layout
from fenshu.course.lesson import LessonCell
from fenshu.course.pairs import Backward, Forward
from fenshu.course.questions import AnyQuestion, Choice, Number, Question, Value, Written
from fenshu.course.settings import Settings
from fenshu.course.shipping import Shipper
from fenshu.course.solution import share_out
from fenshu.course.tested import Tested, parsed
from fenshu.course.variants import Function, variant_of
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import Home, method_of
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement

Definition = ast.FunctionDef | ast.ClassDef
_ALLOWS_CHANGES = re.compile(
    r"\bmay\s+be\s+(changed|modified|mutated)|\byou\s+may\s+(change|modify|mutate)", re.IGNORECASE
)
# A sentence such as "No argument may be changed" holds the same words, and allows nothing.
_FORBIDS_CHANGES = re.compile(
    r"(^|[.;]|\b(and|but)\b)\s*(no|none|neither|nothing)(\s+[^\s.,;:]+){0,4}?\s+may\s+be\b",
    re.IGNORECASE | re.MULTILINE,
)
_SEEDS = ("seed", "rng", "random_state")
# A random answer is called thousands of times for each case.
_TIMES_FOR_DRAWS = 4


@dataclass(frozen=True)
class Source:
    """One of the author's Python files."""

    path: Path
    text: str
    tree: ast.Module
    module: ModuleType
    skipped: Mapping[int, NameError]
    """The error of each statement that lacked a name, by line. A lesson's cell may define that name."""

    @cached_property
    def imported(self) -> set[str]:
        imports = (node for node in ast.walk(self.tree) if isinstance(node, ast.Import | ast.ImportFrom))
        return {getattr(node, "module", None) or alias.name for node in imports for alias in node.names}

    def definition(self, name: str) -> Definition | None:
        """Finds a function or a class, or a method by `Class.method`."""
        owner, _, name = name.rpartition(".")
        body = getattr(self.definition(owner), "body", []) if owner else self.tree.body
        found = [node for node in body if isinstance(node, Definition) and node.name == name]
        return found[-1] if found else None

    def place(self, node: ast.stmt) -> SourceLine:
        return SourceLine(self.path, node.lineno)


@dataclass(frozen=True)
class Variants:
    """The mistakes or the alternatives: `mistakes.py`, and any `mistakes_<topic>.py` beside it."""

    sources: tuple[Source, ...]

    def of(self, question: str) -> dict[str, Function]:
        return {
            name: value
            for source in self.sources
            for name, value in vars(source.module).items()
            if getattr(variant_of(value), "of", None) == question
        }

    def named(self, name: str) -> Function:
        function: Function = getattr(self.source_of(name).module, name)
        return function

    def source_of(self, name: str) -> Source:
        return next(source for source in self.sources if variant_of(getattr(source.module, name, None)))


@dataclass(frozen=True)
class Assignment:
    id: str
    folder: Path
    settings: Settings
    questions: Mapping[str, AnyQuestion]
    """The questions come in the lesson's order."""
    lessons: Mapping[str, tuple[LessonCell, ...]]
    files: Mapping[str, bytes]
    """What ships beside the notebook, by relative path."""
    reference: Source
    mistakes: Variants
    alternatives: Variants
    equivalents: Mapping[str, Mapping[str, str]]
    """For each question, the mutated lines that change nothing, and why."""
    judges_source: Source
    docstrings: Mapping[str, Mapping[str, str]]
    """For each language, the docstrings that are translated."""
    modules: Mapping[str, Source] = field(default_factory=dict)
    """The reference of each module that students fill in, by its path in the handout."""
    given: frozenset[str] = frozenset()
    """What students get whole of those modules, as `file:name`, and of a class, as `Class.method`."""

    def file_of(self, name: str) -> str:
        """Gives the module that answers a question, or nothing if the notebook does."""
        return next((file for file, source in self.modules.items() if source.definition(name)), "")

    def source_of(self, name: str) -> Source:
        return self.modules.get(self.file_of(name), self.reference)

    def forward_of(self, name: str) -> str:
        """Gives the id of a backward pass's forward pass, and nothing for any other question."""
        question = self.questions[name]
        forward = question.of if isinstance(question, Backward) else None
        return next((other for other, declared in self.questions.items() if declared is forward), "")

    @cached_property
    def homes(self) -> tuple[Home, ...]:
        """Says where to find each answer that is in a module, is a method, or is half of a pair."""
        every = (
            Home(name, self.file_of(name), isinstance(question, Forward), self.forward_of(name))
            for name, question in self.functions.items()
        )
        return tuple(home for home in every if home != Home(home.question) or method_of(home.question))

    @property
    def judges(self) -> str:
        """Gives the text of `judges.py`, which is public."""
        return self.judges_source.text

    @property
    def secret_sources(self) -> tuple[Source, ...]:
        return (self.reference, *self.modules.values(), *self.alternatives.sources, *self.mistakes.sources)

    @property
    def functions(self) -> dict[str, Question]:
        return {name: question for name, question in self.questions.items() if isinstance(question, Question)}

    @property
    def values(self) -> dict[str, Value]:
        return {name: question for name, question in self.questions.items() if isinstance(question, Value)}

    @property
    def written(self) -> dict[str, Written]:
        return {name: question for name, question in self.questions.items() if isinstance(question, Written)}

    @property
    def tested(self) -> dict[str, Tested]:
        return {name: question for name, question in self.questions.items() if isinstance(question, Tested)}

    @property
    def marked_by_tests(self) -> list[str]:
        return [name for name, question in self.tested.items() if not question.by_hand]

    @property
    def lesson(self) -> tuple[LessonCell, ...]:
        """Gives the cells in the first language. The others have the same code."""
        return self.lessons[self.settings.languages[0]]

    @property
    def is_imported(self) -> bool:
        return bool(self.tested) or any(cell.kind in ("answer", "notebook") for cell in self.lesson)

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """Gives what fills each of the lesson's answer cells."""
        return answers_in(self.reference.text) if self.is_imported else {}

    def is_asked_for(self, function: ast.FunctionDef) -> bool:
        """Says whether a skeleton gives the signature of a function of the reference, but not all of it."""
        skeletons = [
            cell.text
            for cell in self.lesson
            if cell.kind == "answer" and f"def {function.name}(" in cell.text
        ]
        given = (ast.dump(node) for text in skeletons for node in getattr(parsed(text), "body", ()))
        return bool(skeletons) and ast.dump(function) not in given

    @cached_property
    def solution(self) -> dict[str, list[Statement]]:
        """Gives the reference's statements, by the question whose cell they fill."""
        return share_out(self._statements, self.functions, self._variables, self.lesson_before, self.layout)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self._shared_text, self._statements, self._variables)

    @cached_property
    def lesson_before(self) -> dict[str, list[Statement]]:
        """Gives for each Value the lesson's code between the last Value and it."""
        found, statements = {}, list[Statement]()
        for cell in self.lesson:
            if cell.kind == "question" and cell.text in self.values:
                found[cell.text], statements = statements, []
            elif cell.kind in ("code", "answer") and not cell.is_demonstration:
                code = self.answers[cell.name].code if cell.name in self.answers else cell.text
                statements += Splitter().split(Cell("lesson", code))
        return found

    @property
    def _variables(self) -> list[str]:
        kinds = Value | Number | Choice
        return [name for name, question in self.questions.items() if isinstance(question, kinds)]

    @property
    def _shared_text(self) -> str:
        return above_the_answers(self.reference.text) if self.is_imported else self.reference.text

    @cached_property
    def _statements(self) -> Sequence[Statement]:
        return Splitter().split(Cell("reference.py", self._shared_text))

    def shipper(self, to_workers: bool = True) -> Shipper:
        secret = [source.path for source in self.secret_sources] if to_workers else []
        return Shipper((self.folder, self.reference.path.parent, Path(after_another.__file__)), secret)

    def signature(self, name: str) -> list[inspect.Parameter]:
        """Lists the parameters of the function that receives a case's arguments."""
        if forward := self.forward_of(name):
            return [
                inspect.Parameter("dout", inspect.Parameter.POSITIONAL_OR_KEYWORD),
                *self.signature(forward),
            ]
        use = self.functions[name].use
        parameters = list(inspect.signature(use or getattr(self.reference.module, name)).parameters.values())
        return parameters[1:] if use else parameters

    def parameters(self, name: str) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.signature(name))

    def may_change(self, name: str) -> tuple[str, ...]:
        """Lists the arguments that an answer may change. If checks.py names none, the docstring may allow all."""
        allowed = self.functions[name].may_change
        if allowed == ():
            docstring = getattr(self.reference.module, name).__doc__ or ""
            allowed = bool(_ALLOWS_CHANGES.search(_FORBIDS_CHANGES.sub("", docstring)))
        if isinstance(allowed, bool):
            return self.parameters(name) if allowed else ()
        return tuple(allowed)

    def seed_positions(self, name: str) -> list[int]:
        return [at for at, parameter in enumerate(self.parameters(name)) if parameter in _SEEDS]

    def is_random(self, name: str) -> bool:
        question = self.functions[name]
        if question.random is not None:
            return question.random
        is_judged_otherwise = question.judge or question.parts or question.figure or question.in_place
        return bool(self.seed_positions(name)) and not is_judged_otherwise

    def seconds(self, name: str) -> float:
        factor = _TIMES_FOR_DRAWS if name in self.functions and self.is_random(name) else 1
        return getattr(self.questions[name], "seconds", None) or factor * self.settings.limits.seconds
