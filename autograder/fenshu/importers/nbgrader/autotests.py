"""Turns nbgrader's AUTOTEST lines into assertions, with the values that the master gives."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import yaml

from fenshu.importers.draft import Draft, Origin, Refused
from fenshu.importers.nbgrader.config import nearest
from fenshu.release.tested.master import Master, sending

FILE = "autotests.yml"

_LINE = re.compile(r"^([ \t]*)#[# \t]*(HASHED +)?AUTOTEST\b(.*)$", re.MULTILINE)
_TYPE = {"test": "type({{snippet}})", "fail": "the type of {{snippet}} is wrong"}
_WRONG_VALUE = "the value of {{snippet}} is wrong"
_WITHOUT_A_FILE = {
    "hash": '__import__("hashlib").sha256(({{snippet}} + "{{salt}}").encode()).hexdigest()',
    "dispatch": "type({{snippet}})",
    "normalize": "str({{snippet}})",
    "templates": {
        "default": [_TYPE, {"test": "{{snippet}}", "fail": _WRONG_VALUE}],
        "float": [_TYPE, {"test": "round({{snippet}}, 6)", "fail": _WRONG_VALUE}],
    },
}
# This code runs in the master's namespace. The templates know a type by the name that a notebook shows for it.
_MEASURE = """\
def _measure(number, dispatch, expressions):
    from IPython.lib.pretty import pretty
    kind = pretty(eval(dispatch, globals()))
    kind = kind if kind in expressions else "default"
    return number, kind, [eval(code, globals()) for code in expressions[kind]]"""


class _Snippet(NamedTuple):
    dispatch: str
    checks: dict[str, list[tuple[str, str]]]
    """This gives, for each type that the value may have, the expressions to compare and their messages."""


def with_autotests(draft: Draft) -> list[str]:
    """Lists the questions that have such lines."""
    return [
        name
        for name, question in draft.questions.items()
        if any(_LINE.search(test.code) for test in question.tests)
    ]


def fill_in_autotests(draft: Draft, name: str, master: Master) -> None:
    question, origin = draft.questions[name], draft.origin_of(name)
    templates = _templates(origin, draft)
    setup = [templates["setup"]] if templates.get("setup") else []
    snippets: list[_Snippet] = []

    def measuring(line: re.Match[str]) -> str:
        statements = [*setup]
        for snippet in _snippets(line, templates, name):
            expressions = {kind: [code for code, _ in checks] for kind, checks in snippet.checks.items()}
            statements.append(sending(f"_measure({len(snippets)}, {snippet.dispatch!r}, {expressions!r})"))
            snippets.append(snippet)
        return _in_place_of(line, statements)

    code = "\n".join(_LINE.sub(measuring, test.code) for test in question.tests)
    sent = master.sent_by(name, f"{_MEASURE}\n{code}")
    if not isinstance(sent, list) or [reply[0] for reply in sent] != [*range(len(snippets))]:
        return draft.leave_to_a_person(name, "the master does not give one value for each AUTOTEST line")
    measured = iter(sent)

    def asserting(line: re.Match[str]) -> str:
        statements = [setup.pop()] if setup else []
        for snippet, (_, kind, values) in zip(_snippets(line, templates, name), measured):
            pairs = zip(snippet.checks[kind], values)
            statements += (f"assert {code} == {value!r}, {message!r}" for (code, message), value in pairs)
        return _in_place_of(line, statements)

    question.tests = [test._replace(code=_LINE.sub(asserting, test.code)) for test in question.tests]


def _templates(origin: Origin, draft: Draft) -> dict[str, Any]:
    if not (path := nearest(FILE, origin.path)):
        problem = f"there is no {FILE}, so its AUTOTEST lines compare the type, and the value as text."
        draft.note(origin, f"{problem} Adjust the assertions in checks.py.")
        return _WITHOUT_A_FILE
    try:
        kernels = yaml.safe_load(path.read_bytes())
        templates: dict[str, Any] = _WITHOUT_A_FILE | (kernels.get("python3") or kernels["python"])
        kinds = templates["templates"]
        if "default" in kinds and all(
            {"test", "fail"} <= {*check} for kind in kinds.values() for check in kind
        ):
            return templates
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        pass
    raise Refused(Origin(path), "nbgrader could not read its templates for Python either. Correct them.")


def _snippets(line: re.Match[str], templates: dict[str, Any], question: str) -> Iterator[_Snippet]:
    for code in filter(None, map(str.strip, line[3].split(";"))):
        salt = sha256(f"{question} {code}".encode()).hexdigest()[:6]
        wrappers = [templates["normalize"], templates["hash"]] if line[2] else [templates["normalize"]]
        checks = {
            kind: [
                (_filled(code, salt, test["test"], *wrappers), _filled(code, salt, test["fail"]))
                for test in tests
            ]
            for kind, tests in templates["templates"].items()
        }
        yield _Snippet(_filled(code, salt, templates["dispatch"]), checks)


def _filled(snippet: str, salt: str, *templates: str) -> str:
    """Each template gets the result of the one before it."""
    for template in templates:
        snippet = snippet.join(re.split(r"{{ *snippet *}}", re.sub(r"{{ *salt *}}", salt, template)))
    return snippet


def _in_place_of(line: re.Match[str], statements: list[str]) -> str:
    return "\n".join(line[1] + text for statement in statements for text in statement.split("\n"))
