"""Finds the modules that hold answers, wherever an upload has them and whatever they were renamed to."""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from fenshu.intake.documents import Document, read_document
from fenshu.intake.files import File
from fenshu.intake.refusal import Rejected
from fenshu_student.source.broken_definitions import module_statements
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import holder_of, method_of
from fenshu_student.source.statements import Statement

MAX_COPIES = 100
_SCRIPT = re.compile(r"(.*?)(?:-\d+| ?\(\d+\))?\.py(?:\.txt)?", re.IGNORECASE)
_WRITES = re.compile(r"\s*%%(?:writefile|file) +(\S+) *\n(.*)", re.DOTALL)


class Copy:
    """A script that defines some of what one module is asked for."""

    def __init__(self, name: str, text: str, target: str, questions: Sequence[str]) -> None:
        self.name, self.text, self._questions = name, text, questions
        self.root = name.removesuffix(target) if f"/{name}".endswith(f"/{target}") else None
        """This is the folder below which it has the path that was asked for. It is None for a loose file."""
        self.has_its_name = _stem(name).lower().endswith(_stem(target).lower())

    @cached_property
    def answers(self) -> dict[str, str]:
        """Gives the code of each answer that is not blank, without its comments."""
        found = {}
        for statement in module_statements(Cell(self.name, self.text)):
            for question in self._questions:
                if holder_of(question) in statement.binds and not statement.is_import:
                    found[question] = _code(statement, method_of(question))
        return {question: code for question, code in found.items() if code}


def find_modules(
    files: Sequence[File], notebooks: Sequence[Document], asked: Mapping[str, Sequence[str]]
) -> tuple[str, dict[str, Copy]]:
    """Gives the folder that holds the work, and the copy that counts of each module that the upload has.

    `notebooks` are those of this assignment.
    """
    copies = {
        target: list(_copies(files, notebooks, target, questions)) for target, questions in asked.items()
    }
    root = _root(copies, {_folder(notebook.name) for notebook in notebooks})
    chosen = {}
    for target, found in copies.items():
        own = [copy for copy in found if copy.root == root]
        # Another package is another assignment or an old copy, so only a loose file may fill a blank.
        others = [
            copy for copy in found if (not own or (copy.root is None and copy.has_its_name)) and copy.answers
        ]
        if own and (not others or own[0].answers):
            chosen[target] = own[0]
        elif others or found:
            chosen[target] = _best(others or found)
    return root or "", chosen


def placed(chosen: Mapping[str, Copy], files: Sequence[File]) -> dict[str, bytes]:
    """Gives the modules by their proper paths. One that was moved brings the scripts beside it along."""
    tree = {}
    for target, copy in chosen.items():
        for file in files:
            if (
                copy.root is None
                and _SCRIPT.fullmatch(file.name)
                and _folder(file.name) == _folder(copy.name)
            ):
                tree[f"{_folder(target)}{_stem(file.name)}.py"] = file.data
    return tree | {target: _as_utf8(copy.text) for target, copy in chosen.items()}


def _copies(
    files: Sequence[File], notebooks: Sequence[Document], target: str, questions: Sequence[str]
) -> Iterator[Copy]:
    names = "|".join(map(holder_of, questions))
    defines = re.compile(rf"^(?:(?:def|class)\s+(?:{names})\b|(?:{names})\s*=)", re.MULTILINE)
    count = 0
    for file in files:
        if _SCRIPT.fullmatch(file.name):
            is_in_place = f"/{file.name}".endswith(f"/{target}")
            try:
                document = read_document(file, alone=True)
            except Rejected:
                if is_in_place:
                    raise
                continue
            # A stray NUL makes a script look like data, and should cost only its own function.
            cells = document.cells if document else [Cell("", file.data.decode(errors="replace"))]
            text = "".join(cell.source for cell in cells)
            if is_in_place or defines.search(text):
                if (count := count + 1) > MAX_COPIES:
                    raise Rejected("ambiguous", names=file.name)
                yield Copy(file.name, text, target, questions)
    for notebook in notebooks:
        written = (_WRITES.fullmatch(cell.source) for cell in notebook.cells)
        texts = [found[2] for found in written if found and found[1].endswith(target)]
        if texts:
            yield Copy(f"{notebook.name}: {posixpath.basename(target)}", texts[-1], "/" + target, questions)


def _root(copies: Mapping[str, list[Copy]], beside_notebook: set[str]) -> str | None:
    """Chooses the package with the most answers, and of equals the one beside the notebook, or the outermost."""
    packages: dict[str, list[Copy]] = {}
    for copy in (copy for found in copies.values() for copy in found):
        if copy.root is not None:
            packages.setdefault(copy.root, []).append(copy)
    if len(packages) == 1:  # Ranking would parse every module.
        return next(iter(packages))

    def answers(root: str) -> dict[str, str]:
        return {question: code for copy in packages[root] for question, code in copy.answers.items()}

    def rank(root: str) -> tuple[int, int, bool]:
        return len(answers(root)), len(packages[root]), root in beside_notebook

    best = max(sorted(packages, key=lambda root: (root.count("/"), root)), key=rank, default=None)
    for other in packages:
        if (
            best
            and rank(other) == rank(best)
            and not other.startswith(best)
            and answers(other) != answers(best)
        ):
            raise Rejected("ambiguous", names=f"{packages[best][0].name}, {packages[other][0].name}")
    return best


def _best(copies: list[Copy]) -> Copy:
    def rank(copy: Copy) -> tuple[bool, int]:
        return copy.has_its_name, len(copy.answers)

    best = max(copies, key=rank)
    for other in copies:
        if rank(other) == rank(best) and other.answers != best.answers:
            raise Rejected("ambiguous", names=f"{best.name}, {other.name}")
    return best


def _code(statement: Statement, method: str) -> str:
    node = statement.node
    if method and isinstance(node, ast.ClassDef):
        members = [member for member in node.body if getattr(member, "name", "") == method]
        node = members[-1] if members else None
        if node is None:
            return ""
    if node and Statement(statement.text, frozenset(), node).is_placeholder:
        return ""
    with suppress(RecursionError, ValueError):  # Python refuses to write out a huge integer.
        if node:
            return ast.dump(node)
    return statement.text.source


def _as_utf8(text: str) -> bytes:
    """The text is already decoded, so a line that names another encoding must go."""
    return re.sub(r"\A((?:.*\n)?[ \t]*#.*?)coding[:=]", r"\1", text).encode()


def _folder(name: str) -> str:
    return name[: name.rfind("/") + 1]


def _stem(name: str) -> str:
    found = _SCRIPT.fullmatch(posixpath.basename(name))
    return found[1] if found else ""
