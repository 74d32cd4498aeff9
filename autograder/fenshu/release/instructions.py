"""What the handout says above each answer: its points, and every rule that the grader enforces."""

from collections.abc import Iterator

from packaging.requirements import Requirement

from fenshu.course.assignment import Assignment
from fenshu.course.lesson import owner_of
from fenshu.course.questions import Choice, Number, Value, Written
from fenshu.course.tested import Tested
from fenshu.release.phrases import say
from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Checks
from fenshu_student.language import in_backticks
from fenshu_student.program.writing import MARKER
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.random_result import RandomChecks
from fenshu_student.questions.rules import KEPT_IF_ARGUMENT_CHANGED, KEPT_IF_RULE_BROKEN
from fenshu_student.values.plots import PARTS, Plot
from fenshu_student.values.tables import Table
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import every_part

_USUAL = Tolerance()


def before_setup(assignment: Assignment, language: str) -> str:
    packages = in_backticks((Requirement(line).name for line in assignment.settings.packages), language)
    return "\n\n".join(
        [say(language, "setup"), *[say(language, "packages", names=packages)] * bool(packages)]
    )


def closing(assignment: Assignment, language: str) -> str:
    """The general rules stand here, where they begin to matter, and not before the lesson."""
    key = "imported" if assignment.is_imported else "general"
    rules = say(language, key, limits=assignment.settings.limits, tolerance=_USUAL)
    return f"{say(language, 'closing')}\n\n{rules}"


def instruction(assignment: Assignment, checks: Checks, language: str) -> str:
    question = assignment.questions[checks.id]
    parts = [say(language, "one_point" if question.points == 1 else "points", points=question.points)]
    if isinstance(question, Tested):
        if question.by_hand:
            return f"{parts[0]} {say(language, 'tested_by_hand')}"
        shown = f"\n\n````python\n{question.public_code}\n````" * bool(
            question.as_cell and checks.cases[0].arguments[0]
        )
        return f"{parts[0]} {say(language, 'tested' if shown else 'tested_unseen')}{shown}"
    if isinstance(question, Written):
        has_cells = any(owner_of(cell) == checks.id for cell in assignment.lesson)
        asked = say(language, "coded" if has_cells else "drawn" if question.figure else "written")
        return f"{parts[0]} {asked}\n\n{MARKER.format(checks.id)}"
    if isinstance(question, Choice):
        parts.append(
            say(
                language,
                ("several" if question.several else "choice") + "_numbered" * question.options.isdigit(),
            )
        )
    elif isinstance(question, Number):
        parts += [
            say(language, "number"),
            *[say(language, "within", within=question.within)] * bool(question.within),
        ]
    else:
        assert isinstance(checks, CallChecks)
        parts.append(say(language, "value" if isinstance(question, Value) else "function"))
        parts += _of_function(checks, language) if isinstance(checks, FunctionChecks) else []
        parts += _of_result(checks, language)
        parts += [say(language, "any_order")] * (question.ordered is False)
        parts += [say(language, "seconds", seconds=checks.seconds)] * (
            checks.seconds != assignment.settings.limits.seconds
        )
    return " ".join(parts)


def _of_function(checks: FunctionChecks, language: str) -> Iterator[str]:
    cost = f"{1 - KEPT_IF_RULE_BROKEN:.0%}"
    changeable = {
        at
        for case in checks.cases
        for at, each in enumerate(case.arguments)
        if any(map(_can_change, every_part(each)))
    }
    kept = [
        name
        for at, name in enumerate(checks.parameters)
        if at in changeable and at not in checks.rules.may_change
    ]
    if checks.in_place:
        yield say(
            language,
            "in_place",
            names=in_backticks((checks.parameters[at] for at in checks.in_place), language),
        )
    if kept:
        yield say(
            language,
            "unchanged",
            names=in_backticks(kept, language),
            cost=f"{1 - KEPT_IF_ARGUMENT_CHANGED:.0%}",
        )
    if checks.forbidden:
        yield say(language, "forbidden", names=in_backticks(checks.forbidden, language))
    if checks.rules.must_call:
        yield say(language, "must_call", names=in_backticks(checks.rules.must_call, language), cost=cost)
    if any(case.is_traced for case in checks.cases):
        yield say(language, "no_loops", cost=cost)
    if raised := sorted({case.raises for case in checks.cases} - {""}):
        yield say(language, "raises", names=in_backticks(raised, language))
    if checks.parts:
        shares = (
            f"`{name}` {weight / sum(checks.parts.values()):.0%}" for name, weight in checks.parts.items()
        )
        yield say(language, "parts", shares=", ".join(shares))
    if isinstance(checks, RandomChecks):
        yield say(language, "random")
        yield from [say(language, "seeded")] * any(
            case.expected and case.expected["follows_seed"] for case in checks.cases
        )


def _of_result(checks: CallChecks, language: str) -> Iterator[str]:
    expected = [part for case in checks.cases for part in every_part(case.expected)]
    if tables := [each for each in expected if type(each) is Table]:
        counts = {name for each in tables for name in each.counts}
        yield say(language, "labels" if "labels" in counts else "no_labels")
        yield say(
            language,
            "all_in_order"
            if "columns" in counts
            else "rows_in_order"
            if "rows" in counts
            else "table_in_any_order",
        )
    if plots := [each for each in expected if type(each) is Plot]:
        panels = [panel for each in plots for panel in each.panels]
        needs = [say(language, part) for part in PARTS if any(getattr(panel, part) for panel in panels)]
        yield say(language, "figure")
        if needs:
            yield say(
                language,
                "exact_words" if plots[0].exact_words else "any_words",
                needs=say(language, "comma").join(needs),
            )
    if checks.matcher.has_one_right_value and (checks.tolerance.absolute, checks.tolerance.relative) != (
        _USUAL.absolute,
        _USUAL.relative,
    ):
        phrase = "tolerance" if checks.tolerance.relative else "absolute_tolerance"
        yield say(language, phrase, tolerance=checks.tolerance)


def _can_change(value: object) -> bool:
    return isinstance(value, list | dict | set | Table) or bool(getattr(value, "shape", ()))
