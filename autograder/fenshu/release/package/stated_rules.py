"""States in the handout every rule that the grader enforces."""

from collections.abc import Iterator
from dataclasses import astuple

from packaging.requirements import Requirement

from fenshu.course.assignment import Assignment
from fenshu.course.questions import Question, Value
from fenshu.release.phrases import say
from fenshu_student.cases.calls import CallChecks
from fenshu_student.language import in_a_row, in_backticks
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.random_result import RandomChecks
from fenshu_student.questions.result_types import has_dtype, type_name
from fenshu_student.questions.rules import (
    KEPT_IF_ARGUMENT_CHANGED,
    KEPT_IF_RULE_BROKEN,
    KEPT_IF_TENSOR_FOR_NUMBER,
)
from fenshu_student.values.plots import PARTS, Plot
from fenshu_student.values.tables import Table
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import every_part

_USUAL = Tolerance()


def before_setup(assignment: Assignment, language: str) -> str:
    packages = in_backticks((Requirement(line).name for line in assignment.settings.packages), language)
    setup = say(language, "setup")
    return f"{setup}\n\n{say(language, 'packages', names=packages)}" if packages else setup


def closing(assignment: Assignment, language: str) -> str:
    """Gives the last text cell. The general rules stand there, where they begin to matter."""
    key = "imported" if assignment.is_imported else "general"
    rules = say(language, key, limits=assignment.settings.limits, tolerance=_USUAL)
    if assignment.settings.second_run or not assignment.tested:
        rules = f"{say(language, 'rule')}\n\n{rules}"
    return f"{say(language, 'closing')}\n\n{rules}"


def rules_of_function(checks: FunctionChecks, language: str) -> Iterator[str]:
    cost = f"{1 - KEPT_IF_RULE_BROKEN:.0%}"
    changeable = {
        at
        for case in checks.cases
        for at, argument in enumerate(case.arguments)
        if any(map(_can_change, every_part(argument)))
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
    if checks.rules.exact_dtype:
        parts = (part for case in checks.cases for part in every_part(case.expected))
        names = in_backticks(sorted({type_name(part) for part in parts if has_dtype(part)}), language)
        yield say(language, "exact_dtype", names=names, cost=cost)
    if checks.rules.plain_numbers:
        yield say(language, "plain_numbers", cost=f"{1 - KEPT_IF_TENSOR_FOR_NUMBER:.0%}")
    if raised := sorted({case.raises for case in checks.cases} - {""}):
        yield say(language, "raises", names=in_backticks(raised, language))
    if checks.parts:
        shares = (
            f"`{name}` {weight / sum(checks.parts.values()):.0%}" for name, weight in checks.parts.items()
        )
        yield say(language, "parts", shares=in_a_row(shares, language))
    if isinstance(checks, RandomChecks):
        yield say(language, "random")
        if any(case.expected and case.expected["follows_seed"] for case in checks.cases):
            yield say(language, "seeded")


def rules_of_result(
    assignment: Assignment, question: Question | Value, checks: CallChecks, language: str
) -> Iterator[str]:
    expected = [part for case in checks.cases for part in every_part(case.expected)]
    if tables := [part for part in expected if type(part) is Table]:
        counts = {name for table in tables for name in table.counts}
        yield say(language, "labels" if "labels" in counts else "no_labels")
        if "columns" in counts:
            yield say(language, "all_in_order")
        else:
            yield say(language, "rows_in_order" if "rows" in counts else "table_in_any_order")
    if plots := [part for part in expected if type(part) is Plot]:
        panels = [panel for plot in plots for panel in plot.panels]
        needs = [say(language, part) for part in PARTS if any(getattr(panel, part) for panel in panels)]
        yield say(language, "figure")
        if needs:
            yield say(
                language,
                "exact_words" if plots[0].exact_words else "any_words",
                needs=in_a_row(needs, language),
            )
    if checks.matcher.has_one_right_value and astuple(checks.tolerance) != astuple(_USUAL):
        phrase = "tolerance" if checks.tolerance.relative else "absolute_tolerance"
        yield say(language, phrase, tolerance=checks.tolerance)
    if isinstance(question, Question) and question.gradient:
        yield say(language, "gradient_flows", names=in_backticks(question.gradient, language))
    if question.ordered is False:
        yield say(language, "any_order")
    if checks.seconds != assignment.settings.limits.seconds:
        yield say(language, "seconds", seconds=checks.seconds)


def _can_change(value: object) -> bool:
    return isinstance(value, list | dict | set | Table) or bool(getattr(value, "shape", ()))
