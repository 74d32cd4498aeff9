"""One assignment, read from `assignments/<id>/` and `solutions/<id>/`."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from fenshu.course.lesson import Cell
from fenshu.course.places import Place
from fenshu.course.questions import Choice, Number, Question
from fenshu.course.settings import Settings
from fenshu.course.variants import Function


@dataclass(frozen=True)
class Source:
    """One of the author's Python files."""

    path: Path
    text: str
    tree: ast.Module
    module: ModuleType

    @cached_property
    def imported(self) -> set[str]:
        imports = (node for node in ast.walk(self.tree) if isinstance(node, ast.Import | ast.ImportFrom))
        return {getattr(node, "module", None) or alias.name for node in imports for alias in node.names}

    def definition(self, name: str) -> ast.FunctionDef | None:
        found = [node for node in self.tree.body if isinstance(node, ast.FunctionDef) and node.name == name]
        return found[-1] if found else None

    def place(self, node: ast.stmt) -> Place:
        return Place(self.path, node.lineno)

    def segment(self, node: ast.stmt) -> str:
        first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return "\n".join(self.text.split("\n")[first - 1 : node.end_lineno])
        return ast.get_source_segment(self.text, node) or ""


@dataclass(frozen=True)
class Variants:
    """The mistakes or the alternatives: `mistakes.py`, and any `mistakes_<topic>.py` beside it."""

    sources: tuple[Source, ...]

    def of(self, question: str) -> dict[str, Function]:
        return {
            name: value
            for source in self.sources
            for name, value in vars(source.module).items()
            if getattr(getattr(value, "variant", None), "of", None) == question
        }

    def named(self, name: str) -> Function:
        function: Function = getattr(self.source_of(name).module, name)
        return function

    def source_of(self, name: str) -> Source:
        return next(each for each in self.sources if hasattr(getattr(each.module, name, None), "variant"))


@dataclass(frozen=True)
class Assignment:
    id: str
    folder: Path
    settings: Settings
    questions: Mapping[str, Question | Number | Choice]
    """In the lesson's order."""
    lessons: Mapping[str, tuple[Cell, ...]]
    files: Mapping[str, bytes]
    """What ships beside the notebook, by relative path."""
    reference: Source
    mistakes: Variants
    alternatives: Variants
    equivalents: Mapping[str, Mapping[str, str]]
    """For each question, the mutated lines that change nothing, and why."""
    judges_source: Source

    @property
    def judges(self) -> str:
        """The text of `judges.py`, which is public."""
        return self.judges_source.text

    @property
    def secret_sources(self) -> tuple[Source, ...]:
        return (self.reference, *self.alternatives.sources, *self.mistakes.sources)

    @property
    def functions(self) -> dict[str, Question]:
        return {name: question for name, question in self.questions.items() if isinstance(question, Question)}

    def seconds(self, name: str) -> float:
        return self.functions[name].seconds or self.settings.limits.seconds
