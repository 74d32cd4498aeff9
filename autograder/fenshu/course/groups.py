"""The hidden groups of a question: those that its inputs imply, and the author's own."""

from dataclasses import replace
from functools import partial

import numpy as np

from fenshu.course.author_errors import AuthorError, suggestion
from fenshu.course.inputs import DEFAULT_SIZES, Inputs
from fenshu.course.questions import Generator, Group, Question
from fenshu_student.language import Phrasebook, Text

titles = Phrasebook(
    public="public cases",
    typical="typical inputs",
    small="small inputs",
    size_one="smallest sizes",
    empty="empty inputs",
    square="square shapes",
    large="large inputs",
    ties="ties and zeros",
    extremes="extreme values",
    non_contiguous="non-contiguous arrays",
    apart="objects that share nothing",
    gradient="the gradient",
)

APART, GRADIENT = "apart", "gradient"
# These are added after the author's own, so an author may remove them though the inputs imply neither.
_ADDED_LATER = ("non_contiguous", APART)


def groups_of(question: Question) -> dict[str, Group]:
    groups = _implied(question.inputs)  # type: ignore[arg-type]
    for name, group in question.groups.items():
        if group is None and name not in (*groups, *_ADDED_LATER):
            raise AuthorError(
                question.place, f"there is no group `{name}` to remove. {suggestion(name, groups)}"
            )
        if group is None:
            groups.pop(name, None)
        elif isinstance(group, Group):
            groups[name] = replace(group, generate=group.generate or question.inputs or _no_arguments)  # type: ignore[arg-type]
        else:
            groups[name] = Group(group)
    if groups and "non_contiguous" not in question.groups:
        usual = groups.get("typical") or next(iter(groups.values()))
        groups["non_contiguous"] = Group(
            usual.generate, sizes=usual.sizes, non_contiguous=True, use=usual.use
        )
    return {name: replace(group, title=group.title or _title(name)) for name, group in groups.items()}


def _no_arguments(rng: np.random.Generator) -> tuple[()]:
    return ()


def _title(name: str) -> Text:
    return titles.in_every_language(name) if name in titles.phrases else name.replace("_", " ")


def _implied(inputs: Inputs | Generator | None) -> dict[str, Group]:
    if inputs is None:
        return {}
    if not isinstance(inputs, Inputs):
        return {
            "typical": Group(inputs, sizes=(3, 12)),
            "small": Group(inputs, sizes=(1, 2)),
            "large": Group(inputs, sizes=(20, DEFAULT_SIZES[1]), cases=5),
        }
    groups = {"typical": Group(inputs, weight=1.5)}
    if not inputs.has_axes:
        # A few numbers near zero often share one answer, so they must be worth little.
        return {
            "typical": Group(partial(inputs.draw, values="any"), weight=2),
            "small": Group(inputs, weight=0.5, cases=10),
            "ties": Group(partial(inputs.draw, values="ties"), weight=0.25, cases=5),
            "extremes": Group(partial(inputs.draw, values="extremes"), weight=2),
        }
    if inputs.dimensions:
        groups["size_one"] = Group(partial(inputs.draw, shapes="one"))
        groups["large"] = Group(partial(inputs.draw, shapes="large"), sizes=(8, DEFAULT_SIZES[1]), cases=4)
    if inputs.may_be_empty:
        groups["empty"] = Group(partial(inputs.draw, shapes="empty"), weight=0.5, cases=4)
    if len(inputs.dimensions) > 1:
        groups["square"] = Group(partial(inputs.draw, shapes="square"))
    groups["ties"] = Group(partial(inputs.draw, values="ties"))
    groups["extremes"] = Group(partial(inputs.draw, values="extremes"))
    dtypes = max((array.dtypes for array in inputs.arrays), key=len, default=[])
    for position, dtype in list(enumerate(dtypes))[1:]:
        groups[dtype.name] = Group(partial(_in_dtype, inputs, position))
    return groups


def _in_dtype(inputs: Inputs, position: int, rng: np.random.Generator, size: int) -> tuple[object, ...]:
    return inputs.draw(rng, size, values="extremes" if size % 2 else "typical", dtype=position)
