"""Keeps a test that the master itself fails from being held against students."""

import ast
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from copy import deepcopy

from fenshu.course.tested import Tested, parsed
from fenshu.importers.draft import Draft, QuestionDraft
from fenshu.release.tested.master import Master, sending
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Raised

_LEFT_OUT = "# Not graded: "
_ASSERTION = re.compile(r"assert\w*|eq_|ok_")
_CATCHING = f"try:\n    pass\nexcept Exception:\n    {sending('{}')}"

# A statement goes with the number of the test that holds it.
_Placed = tuple[int, ast.stmt]


def leave_out_what_fails(draft: Draft, name: str, attempt: Attempt, master: Master) -> None:
    """Comments out the tests that the master fails. If less than half would remain, a person marks the question."""
    question, declared, origin = draft.questions[name], master.assignment.tested[name], draft.origin_of(name)
    if declared.as_cell:
        left_out = _leave_out_checks(question, declared, name, master)
    else:
        left_out = _leave_out_tests(question, attempt)
    for code in left_out:
        line = textwrap.shorten(code, 80, placeholder=" …")
        draft.note(origin, f"the master fails `{line}`, so that is a comment in checks.py. Correct it there.")
    if not left_out:
        seen = attempt.observations[attempt.wrong[0]]
        cause = getattr(master.playback.causes.get(getattr(seen, "missing", "")), "trouble", seen)
        error = f"{cause.kind}: {cause.message}".rstrip(".: ") if isinstance(cause, Raised) else ""
        said = f" ({textwrap.shorten(error, 100)})" if error else ""
        draft.leave_to_a_person(name, f"the master fails its tests{said}")


def _leave_out_tests(question: QuestionDraft, attempt: Attempt) -> list[str]:
    """Drops failing tests that have points of their own. The others take over those points."""
    # The cases are the public tests and then the hidden ones. With no public test, an empty case comes first.
    public = [at for at, test in enumerate(question.tests) if not test.hidden]
    hidden = [at for at, test in enumerate(question.tests) if test.hidden]
    test_of_case = dict(enumerate([*public, *hidden], start=0 if public else 1))
    failing = {test_of_case.get(case) for case in attempt.wrong}
    kept = [test for at, test in enumerate(question.tests) if at not in failing]
    if question.left_out or 2 * len(kept) < len(question.tests) or len(kept) == len(question.tests):
        return []
    if all(test.points is not None for test in kept):
        rest = math.fsum(test.points or 0 for test in kept)
        kept = [
            test._replace(points=round((test.points or 0) * question.points / rest, 4) if rest else None)
            for test in kept
        ]
    question.left_out = [test for at, test in enumerate(question.tests) if at in failing]
    question.tests = kept
    return [test.code for test in question.left_out]


def _leave_out_checks(question: QuestionDraft, declared: Tested, name: str, master: Master) -> list[str]:
    """Leaves out the failing checks of a test cell, which passes or fails whole."""
    codes = [test.code for test in declared.tests]
    if any(_LEFT_OUT in code or code.startswith("%%") for code in codes):
        return []
    checks, failing = _tried_one_by_one(codes, name, master)
    lost = {node for _, statement in failing for node in ast.walk(statement)}.intersection(checks)
    if 2 * len(lost) > len(checks):
        return []
    trimmed = [
        _without(code, [statement for number, statement in failing if number == at])
        for at, code in enumerate(codes)
    ]
    if not (checks and all(map(parsed, trimmed))):
        return []
    question.tests = [test._replace(code=code) for test, code in zip(question.tests, trimmed)]
    return [ast.unparse(statement) for _, statement in failing]


def _tried_one_by_one(
    codes: Sequence[str], name: str, master: Master
) -> tuple[list[ast.stmt], list[_Placed]]:
    """Gives all the cell's assertions, and the statements that the master cannot pass."""
    originals = [parsed(code) or ast.Module([], []) for code in codes]
    # In this copy each statement gets a `try`, which sends the statement's number if it raises.
    watched = deepcopy(originals)
    candidates = [(at, statement) for at, tree in enumerate(originals) for statement, _ in _candidates(tree)]
    for number, (statement, block) in enumerate([pair for tree in watched for pair in _candidates(tree)]):
        (guard,) = ast.parse(_CATCHING.format(number)).body
        assert isinstance(guard, ast.Try)
        guard.body = [statement]
        block[block.index(statement)] = guard
    sent = master.sent_by(name, "\n".join(map(ast.unparse, watched)))
    failing = [candidates[number] for number in sorted(set(sent))] if isinstance(sent, list) else []
    # The statements below one that raised would test stale values, so they are left out too.
    broken = next(((at, statement) for at, statement in failing if not _is_assertion(statement)), None)
    if broken:
        below = candidates[candidates.index(broken) :]
        rest = [(at, statement) for at, statement in below if statement in originals[at].body]
        failing = [*failing[: failing.index(broken)], *rest]
    return [statement for _, statement in candidates if _is_assertion(statement)], failing


def _candidates(tree: ast.Module) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Yields each statement of the cell, and below it the assertions of its loops, with the block that holds each."""
    for statement in tree.body:
        yield statement, tree.body
        yield from _assertions_in(statement)


def _assertions_in(statement: ast.stmt) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    # Under `try` or `with`, an assertion may be meant to fail.
    if isinstance(statement, ast.For | ast.While | ast.If):
        for inner in statement.body:
            if _is_assertion(inner):
                yield inner, statement.body
            else:
                yield from _assertions_in(inner)


def _is_assertion(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(_, name))):
            return bool(_ASSERTION.fullmatch(name))
    return isinstance(statement, ast.Assert)


def _without(code: str, statements: Sequence[ast.stmt]) -> str:
    lines = code.split("\n")
    for statement in statements:
        first, *others = range(statement.lineno - 1, statement.end_lineno or statement.lineno)
        indent = lines[first][: len(lines[first]) - len(lines[first].lstrip())]
        # A block must keep a statement.
        filler = "pass  " if indent else ""
        lines[first] = f"{indent}{filler}{_LEFT_OUT}{lines[first].lstrip()}"
        for at in others:
            lines[at] = f"{indent}# {lines[at].removeprefix(indent)}"
    return "\n".join(lines)
