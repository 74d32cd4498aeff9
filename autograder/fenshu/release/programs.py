"""The author's files as programs that the sandbox can run."""

import ast
import copy
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from fenshu.course.assignment import Assignment, Source, Variants
from fenshu.course.solution import SUPPORT
from fenshu.course.variants import Variant, variant_of
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.homes import holder_of, method_of, module_name
from fenshu_student.source.program import Lesson, Program, module_names
from fenshu_student.source.splitting import Splitter

# One of the author's other files may import something that only the author has, which must not spoil the rest.
_BY_STATEMENT = Cell("trial", "get_ipython().run_modules_by_statement()")
_ANSWERS = "get_ipython().answers"


class Programs:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._splitter = assignment, Splitter()
        self._sources = [
            source for source in assignment.secret_sources if source not in assignment.modules.values()
        ]
        self._texts = {source.path: _without_marks(source, assignment) for source in self._sources}
        self._homes = {home.question: home for home in assignment.homes}
        self._steps = solution_steps(assignment)

    def solution(self, name: str, before: str = "") -> Program:
        """Gives the solution notebook, as far as a question's cell."""
        last = max(at for at, (question, _, _) in enumerate(self._steps) if question == name)
        cells: list[Cell] = []
        previous = SUPPORT
        for question, text, line in self._steps[: last + 1]:
            if question != SUPPORT and question == previous:
                # An answer is one cell, since a figure closes at the end of one. Its lines keep their numbers.
                gap = line - cells[-1].first_line - cells[-1].source.count("\n")
                cells[-1] = cells[-1]._replace(source=cells[-1].source + "\n" * max(1, gap) + text)
            else:
                cells.append(Cell("reference.py" if line else "lesson", text, line or 1))
            previous = question
        return Program((Cell("trial", before), *cells), splitter=self._splitter)

    def in_place_of(self, name: str, variants: Variants, variant: str) -> Program:
        """Gives the solution notebook, in which a variant then computes the Value."""
        own = self.of(variants.source_of(variant), [variant])
        last = Cell("trial", f"del {name}\n{name} = {variant}()")
        return replace(own, cells=(*self.solution(name).cells, *own.cells, last))

    def with_variant(self, name: str, variants: Variants, variant: str) -> Program:
        """Gives a mistake or an alternative in the place of a function, a class or a method."""
        source = variants.source_of(variant)
        if name not in self._homes:
            return self.of(source, [name], f"{name} = {variant}")
        return self._at_home(source, [variant], name, f"{_ANSWERS}.replace({name!r}, {variant})")

    def with_mutant(self, name: str, definition: str, line: int) -> Program:
        """Gives the reference with another definition in place of the one that holds this line."""
        source, file = self._assignment.source_of(name), self._assignment.file_of(name)
        if not (file or method_of(name)):
            return self.of(source, [name], definition)
        tree, (*helpers, new) = copy.deepcopy(source.tree), ast.parse(definition).body
        holder = next(node for node in tree.body if node.lineno <= line <= (node.end_lineno or 0))
        is_method = isinstance(holder, ast.ClassDef) and not isinstance(new, ast.ClassDef)
        body: list[ast.stmt] = holder.body if is_method else tree.body  # type: ignore[attr-defined]
        body[:] = [new if node.lineno <= line <= (node.end_lineno or 0) else node for node in body]
        if not file:
            return self.of(
                source, [name], ast.unparse(ast.Module([*helpers, holder if is_method else new], []))
            )
        text = ast.unparse(ast.Module([*tree.body, *helpers], []))
        return self._with_homes(Program((), files={file: text.encode()}))

    def of(self, source: Source, names: Iterable[str], code: str = "") -> Program:
        """Gives what these names need of a file, and then `code`. The author's other files can be imported."""
        names = list(names)
        variant = variant_of(getattr(source.module, names[0], None))
        if variant and variant.of in self._homes:
            lines = (f"{name} = {_ANSWERS}.as_called({variant.of!r}, {name})" for name in names)
            return self._at_home(source, names, variant.of, "\n".join(lines))
        forwards = [self._homes[name].forward for name in names if name in self._homes]
        return self._with_homes(self._needed(source, [*map(holder_of, names), *forwards], code))

    def _at_home(self, source: Source, variants: list[str], question: str, code: str) -> Program:
        """Gives variants after the reference's own class or forward pass, and then `code`."""
        around, own = self.of(self._assignment.reference, [question]), self._needed(source, variants, "")
        return replace(
            around,
            cells=(*around.cells, *own.cells, Cell("trial", code)),
            files={**around.files, **own.files},
            modules={**around.modules, **own.modules},
        )

    def _with_homes(self, program: Program) -> Program:
        return replace(program, lesson=Lesson(homes=self._assignment.homes), edits_modules=True)

    def _needed(self, source: Source, names: Iterable[str], code: str) -> Program:
        cells = Cell(source.path.name, self._texts[source.path]), Cell("trial", code)
        statements = [statement for cell in cells for statement in self._splitter.split(cell)]
        needs = Dependencies(statements, names)
        kept = (
            statement for statement in statements if statement in needs.needed or not statement.is_definition
        )
        used = _imported_neighbours(source, self._sources)
        texts = tuple(statement.text for statement in kept if needs.may_matter(statement))
        files = {}
        for neighbour in used:
            others = (self._texts[other.path] for other in used if other is not neighbour)
            importers = [*(text.source for text in texts), *others]
            files[neighbour.path.name] = self._as_used_by(neighbour, importers).encode()
        return Program(
            (_BY_STATEMENT, *texts) if used else texts,
            files=files,
            modules=module_names(files, ""),
            splitter=self._splitter,
        )

    def _as_used_by(self, source: Source, importers: Sequence[str]) -> str:
        """Gives a file without the work that none of this code names, such as a model that it trains for a Value."""
        statements = self._splitter.split(Cell(source.path.name, self._texts[source.path]))
        needs = Dependencies(statements, re.findall(r"\w+", "\n".join(importers)))
        lines: list[str] = []
        for statement in filter(needs.may_matter, statements):
            lines += [""] * (statement.text.first_line - 1 - len(lines))
            lines += statement.text.source.split("\n")
        return "\n".join(lines)


def solution_steps(assignment: Assignment) -> list[tuple[str, str, int]]:
    """Lists the solution notebook's code: the question that it answers, its text, and its line in reference.py."""

    def steps(name: str) -> list[tuple[str, str, int]]:
        return [
            (name, statement.text.source, statement.text.first_line)
            for statement in assignment.solution[name]
        ]

    found = [(SUPPORT, "import numpy as np", 0), *steps(SUPPORT)]
    for cell in assignment.lessons[assignment.settings.languages[0]]:
        if cell.kind == "question":
            found += steps(cell.text)
        elif cell.kind == "answer":
            found.append((SUPPORT, *assignment.answers[cell.name]))
        elif cell.kind == "code" and not cell.is_demonstration:
            found.append((SUPPORT, cell.text, 0))
    return found


def _imported_neighbours(source: Source, sources: Sequence[Source]) -> list[Source]:
    found = [source]
    for importer in found:  # The list grows as it is read.
        found += [other for other in sources if other.path.stem in _imported(importer) and other not in found]
    return found[1:]


def _imported(source: Source) -> set[str]:
    return source.imported | ({"reference"} if _changes(source) else set())


def _changes(source: Source) -> dict[str, Variant]:
    found = {name: variant_of(value) for name, value in vars(source.module).items()}
    return {
        name: variant
        for name, variant in found.items()
        if variant and variant.changed and variant.place.path == source.path
    }


def _without_marks(source: Source, assignment: Assignment) -> str:
    """Drops `@mistake` and `@alternative`, since the sandbox has no fenshu to import."""
    lines, changes = source.text.split("\n"), _changes(source)
    for node in source.tree.body:
        marks = [decorator for decorator in getattr(node, "decorator_list", ()) if is_mark(decorator)]
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("fenshu"):
            marks = [node]
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in changes:
            marks = [node]
        for mark in marks:
            lines[mark.lineno - 1 : mark.end_lineno] = [""] * (mark.end_lineno - mark.lineno + 1)
    lines += (
        f"{name} = (lambda names: exec({variant.changed!r}, names) or names[{variant.of.rpartition('.')[2]!r}])"
        f"(dict(vars(__import__({module_name(assignment.file_of(variant.of)) or 'reference'!r}, fromlist='_'))))"
        for name, variant in changes.items()
    )
    return "\n".join(lines)


def is_mark(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and any(keyword.arg == "of" for keyword in decorator.keywords)
