"""Searches a finished handout for what must stay secret."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from fenshu.course.assignment import Assignment, Source
from fenshu.course.places import AuthorError, Place
from fenshu_student import codec
from fenshu_student.checks import Checks, FunctionChecks, ShortAnswerChecks, load_checks

# Shorter code, such as `return x`, turns up anywhere.
_SHORTEST_CODE = 20
_SHORTEST_NUMBER = 10_000


def check_no_leaks(assignment: Assignment, checks: Sequence[Checks], handout: Mapping[str, bytes]) -> None:
    texts = {
        name: _text(name, data) for name, data in handout.items() if not name.startswith("fenshu_student/")
    }
    for source in assignment.secret_sources:
        for definition, lines in _bodies(assignment, source):
            for name, text in texts.items():
                found = sum(len(line) for line in lines if line in text)
                if found >= _SHORTEST_CODE and found > 0.6 * sum(map(len, lines)):
                    problem = f"the code of `{definition.name}` also stands in the handout's {name}."
                    raise AuthorError(
                        source.place(definition), f"{problem} Take it out of the lesson or that file."
                    )
    for full in checks:
        place = assignment.questions[full.id].place
        shipped = load_checks(handout[f"tests/data/{full.id}.bin"], lambda _: print)
        if isinstance(full, FunctionChecks) and isinstance(shipped, FunctionChecks):
            hidden = {codec.dumps(case.arguments) for case in full.cases[full.groups[0].stop :]}
            if any(codec.dumps(case.arguments) in hidden for case in shipped.cases):
                raise AuthorError(place, f"a hidden case of `{full.id}` is also public. Change the example.")
        elif isinstance(full, ShortAnswerChecks):
            notebook = texts[f"{assignment.id}.ipynb"]
            if getattr(shipped, "right", None) is not None or _is_readable(full, notebook):
                raise AuthorError(
                    _lesson(assignment), f"the handout shows the answer to `{full.id}`. Take it out."
                )


def _lesson(assignment: Assignment) -> Place:
    return Place(assignment.folder / f"lesson.{assignment.settings.languages[0]}.md")


def _is_readable(checks: ShortAnswerChecks, notebook: str) -> bool:
    if isinstance(checks.right, str):
        return bool(re.search(f'{checks.id}="{checks.right}"', notebook))
    digits = f"{checks.right:.0f}"
    plain_digits = re.sub(r"(?<=\d)(,|\{,\}|_|\\,)(?=\d{3})", "", notebook)
    return abs(checks.right) > _SHORTEST_NUMBER and bool(
        re.search(rf"(?<![\d.]){digits}(?!\d)", plain_digits)
    )


def _squeezed(text: str) -> str:
    return re.sub(r"[ \t]", "", text).replace("'", '"')


def _text(name: str, data: bytes) -> str:
    if name.endswith(".ipynb"):
        return _squeezed("\n".join("".join(cell["source"]) for cell in json.loads(data)["cells"]))
    return _squeezed(data.decode(errors="replace"))


def _bodies(assignment: Assignment, source: Source) -> Iterator[tuple[ast.FunctionDef, list[str]]]:
    for node in source.tree.body:
        if isinstance(node, ast.FunctionDef) and (node.name in assignment.questions or node.decorator_list):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            lines = (line for statement in body for line in ast.unparse(statement).split("\n"))
            # Converting the arguments is no part of a solution.
            kept = (
                line
                for line in map(_squeezed, lines)
                if not re.fullmatch(r"(\w+)=np\.asarray\(\1\b[^()]*\)", line)
            )
            yield node, [line.removeprefix("return") for line in kept if len(line) > 8]
