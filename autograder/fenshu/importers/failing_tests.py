"""Keeps a test that the master itself fails from being held against students."""

import ast
import math
import re
import textwrap
from collections.abc import Iterator, Sequence

from fenshu.course.tested import Tested, parsed
from fenshu.importers.draft import Draft, QuestionDraft
from fenshu.release.tested.master import Master, sending
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Raised

_LEFT_OUT = "# Not graded: "
_ASSERTION = re.compile(r"assert\w*|eq_|ok_")
_CATCHING = f"try:\n    pass\nexcept Exception:\n    {sending('{}')}"

# The number of a test, and a statement in it.
_Placed = tuple[int, ast.stmt]


def leave_out_what_fails(draft: Draft, name: str, attempt: Attempt, master: Master) -> None:
    """If less than half would remain, that says too little about an answer, so a person marks it."""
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
        said = f" ({textwrap.shorten(error, 100)})" * bool(error)
        draft.leave_to_a_person(name, f"the master fails its tests{said}")


def _leave_out_tests(question: QuestionDraft, attempt: Attempt) -> list[str]:
    """Drops failing tests that have points of their own. The others take over those points."""
    # The cases are the public tests, or one empty case, and then the hidden tests.
    public, hidden = (
        [at for at, each in enumerate(question.tests) if each.hidden == it] for it in (False, True)
    )
    failing = {[*(public or [-1]), *hidden][case] for case in attempt.wrong}
    kept = [each for at, each in enumerate(question.tests) if at not in failing]
    if question.left_out or 2 * len(kept) < len(question.tests) or len(kept) == len(question.tests):
        return []
    if all(each.points is not None for each in kept):
        rest = math.fsum(each.points or 0 for each in kept)
        kept = [
            each._replace(points=round((each.points or 0) * question.points / rest, 4) if rest else None)
            for each in kept
        ]
    question.left_out = [each for at, each in enumerate(question.tests) if at in failing]
    question.tests = kept
    return [each.code for each in question.left_out]


def _leave_out_checks(question: QuestionDraft, declared: Tested, name: str, master: Master) -> list[str]:
    """Leaves out the failing checks of a test cell, which passes or fails whole."""
    codes = [each.code for each in declared.tests]
    if any(_LEFT_OUT in each or each.startswith("%%") for each in codes):
        return []
    checks, failing = _tried_one_by_one(codes, name, master)
    lost = {node for _, each in failing for node in ast.walk(each)}.intersection(checks)
    if 2 * len(lost) > len(checks):
        return []
    trimmed = [
        _without(code, [each for number, each in failing if number == at]) for at, code in enumerate(codes)
    ]
    if not (checks and all(map(parsed, trimmed))):
        return []
    question.tests = [test._replace(code=code) for test, code in zip(question.tests, trimmed)]
    return [ast.unparse(each) for _, each in failing]


def _tried_one_by_one(
    codes: Sequence[str], name: str, master: Master
) -> tuple[list[ast.stmt], list[_Placed]]:
    """Gives all the cell's assertions, and the statements that the master cannot pass."""
    originals, watched = ([parsed(each) or ast.Module([], []) for each in codes] for _ in range(2))
    candidates = [(at, each) for at, tree in enumerate(originals) for each, _ in _candidates(tree)]
    for number, (statement, block) in enumerate([each for tree in watched for each in _candidates(tree)]):
        (guard,) = ast.parse(_CATCHING.format(number)).body
        assert isinstance(guard, ast.Try)
        guard.body, block[block.index(statement)] = [statement], guard
    sent = master.sent_by(name, "\n".join(map(ast.unparse, watched)))
    failing = [candidates[number] for number in sorted(set(sent))] if isinstance(sent, list) else []
    # What stands below a statement that raised would judge stale values.
    broken = next((each for each in failing if not _is_assertion(each[1])), None)
    if broken:
        rest = [
            (at, each) for at, each in candidates[candidates.index(broken) :] if each in originals[at].body
        ]
        failing = [*failing[: failing.index(broken)], *rest]
    return [each for _, each in candidates if _is_assertion(each)], failing


def _candidates(tree: ast.Module) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Yields each statement of the cell, and below it the assertions of its loops, with the block that holds each."""
    for statement in tree.body:
        yield statement, tree.body
        yield from _assertions_in(statement)


def _assertions_in(statement: ast.stmt) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    # Under `try` or `with`, an assertion may be meant to fail.
    if isinstance(statement, ast.For | ast.While | ast.If):
        for each in statement.body:
            yield from [(each, statement.body)] if _is_assertion(each) else _assertions_in(each)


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
        lines[first] = f"{indent}{'pass  ' * bool(indent)}{_LEFT_OUT}{lines[first].lstrip()}"
        for at in others:
            lines[at] = f"{indent}# {lines[at].removeprefix(indent)}"
    return "\n".join(lines)
