"""Fills a function's hidden groups."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from math import ceil

from fenshu.course.author_errors import AuthorError
from fenshu.course.questions import Group
from fenshu.release.cases.answers import key_of
from fenshu.release.cases.drawing import CaseSource, size_schedule
from fenshu.release.phrases import say
from fenshu_student.cases.case import Case
from fenshu_student.values.walk import flattened

MIN_HIDDEN = 100
# A figure, or thousands of draws, takes as long as a hundred plain cases.
MIN_IF_SLOW = 8
_MIN_ORDINARY_SIZE = 6
_MAX_DRAWS_FOR_AN_ANSWER = 15


def refuse_unrepeatable(source: CaseSource, recipes: Mapping[str, Group]) -> None:
    """Refuses a generator that ignores its seed, since a grade would then change with each release."""
    for name, recipe in recipes.items():
        first, second = (
            [key_of(source.unsolved(recipe, source.rng_for(name), size)) for size in recipe.sizes]
            for _ in range(2)
        )
        if first != second:
            problem = f"the group `{name}` of `{source.name}` gives other cases each time."
            raise AuthorError(
                source.question.place, f"{problem} Draw only from `rng`, not from `np.random` or `random`."
            )


def hidden_cases(source: CaseSource, recipes: Mapping[str, Group], wanted: int) -> dict[str, list[Case]]:
    is_slow = wanted < MIN_HIDDEN
    fixed = [recipe.cases for recipe in recipes.values() if recipe.cases]
    per_group = 2 if is_slow else max(10, ceil((wanted + 5 - sum(fixed)) / max(1, len(recipes) - len(fixed))))
    groups = {}
    for name, recipe in recipes.items():
        count = per_group if is_slow and name not in source.question.groups else recipe.cases or per_group
        # Marks follow the ordinary cases, and many a wrong formula is right on two items.
        sizes = size_schedule(recipe, count)
        if name == "typical" and name not in source.question.groups:
            sizes = [max(size, _MIN_ORDINARY_SIZE) for size in sizes]
        cases = list(source.draw(f"hidden/{name}", recipe, sizes))
        if cases and (name != "non_contiguous" or any(_has_arrays(case) for case in cases)):
            groups[name] = cases
    for name in list(groups):
        missing = wanted - sum(map(len, groups.values()))
        if missing > 0 and not recipes[name].cases:
            groups[name] += source.draw(f"more/{name}", recipes[name], size_schedule(recipes[name], missing))
    return groups


def add_both_answers(
    source: CaseSource, recipes: Mapping[str, Group], hidden: Mapping[str, list[Case]]
) -> None:
    """In a yes-or-no question, the rarer answer gets a third of each group, as far as its inputs allow."""
    if not all(type(case.expected) is bool for cases in hidden.values() for case in cases):
        return
    for name, cases in hidden.items():
        rarer = 2 * sum(case.expected for case in cases) < len(cases)
        sizes = size_schedule(recipes[name], 10) * _MAX_DRAWS_FOR_AN_ANSWER
        more = (
            case
            for case in source.draw(f"answers/{name}", recipes[name], sizes, attempts=2)
            if case.expected == rarer
        )
        cases += islice(
            more, max(0, ceil((len(cases) - 3 * sum(case.expected == rarer for case in cases)) / 2))
        )


def refuse_empty_groups(source: CaseSource, hidden: Mapping[str, list[Case]]) -> None:
    for name, group in source.question.groups.items():
        if group is not None and name not in hidden and name != "non_contiguous":
            problem = f"the group `{name}` of `{source.name}` gives no new case that is valid and safe from rounding."
            raise AuthorError(source.question.place, f"{problem} Widen it, or remove it.")


def dealt(
    source: CaseSource, hidden: Mapping[str, list[Case]], recipes: Mapping[str, Group]
) -> tuple[list[Case], dict[str, list[Case]], dict[str, Group]]:
    """Splits the cases of a question with few possible inputs, all of which the first group has drawn.

    A group with a `use` of its own tests something else, and stays as it is.
    """
    kept = {name: cases for name, cases in hidden.items() if recipes[name].use}
    cases = [case for name, group in hidden.items() if name not in kept for case in group]
    cases.sort(key=lambda case: repr(case.arguments))
    has_public = bool(source.question.examples) or not source.question.inputs
    if len(cases) + len(kept) + has_public < 2:
        problem = f"`{source.name}` has only {len(cases) + has_public} different cases, and needs 2."
        raise AuthorError(source.question.place, f"{problem} Widen its inputs, or loosen `valid`.")
    if len(cases) >= 10:
        thirds = [1, 2]
    elif has_public:
        thirds = []
    else:
        thirds = [1]
    public = [cases.pop(len(cases) * third // 3) for third in thirds]
    parts = {f"part_{number + 1}": cases[number::3] for number in range(min(3, len(cases)))}
    usual = next(iter(recipes.values()))
    titled = {name: replace(usual, title=say.in_every_language("part", number=name[-1])) for name in parts}
    return public, parts | kept, {**recipes, **titled}


def _has_arrays(case: Case) -> bool:
    return any(isinstance(part, tuple) and part for part in flattened(case.arguments)[0])
