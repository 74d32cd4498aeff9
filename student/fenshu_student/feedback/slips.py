"""The usual slips of any question, and the corners in which answers fail, in words."""

from fenshu_student.language import Phrasebook, Text

_SLIPS = {
    "wrong_axis": "Check which axis it works along.",
    "lost_keepdims": "Check how the shapes line up when they broadcast.",
    "transposition": "Check which side holds the rows, and which the columns.",
    "sum_or_mean": "Check whether a sum or a mean is asked for.",
    "least_or_greatest": "Check whether the least or the greatest comes first.",
    "dtype": "Check the dtype: it may wrap round, or drop digits.",
    "epsilon": "A tiny constant shifts the result. Check whether it belongs.",
    "off_by_one": "An index or a count is off by one.",
    "minus_zero": "Check the slice when its number is 0: an end of `-0` leaves nothing.",
    "boundary": "Check what should happen when both sides are equal.",
    "ties": "Check the order in which equal values come.",
    "comparison": "Check what a comparison tests, and which way round.",
    "and_or": "Check whether both conditions must hold, or only one.",
    "sign": "Check the signs.",
    "whole_division": "Check whether the division should keep its fraction.",
    "other_operator": "Check each operator against the formula.",
    "other_constant": "Check each constant against the description.",
    "other_function": "Check that each function is the one you mean.",
    "other_variable": "Check that each variable is the one you mean.",
    "swapped": "Check the order of the operands.",
    "term": "Check for a term or a factor too many or too few.",
    "lost_absolute": "Check what happens to negative values.",
    "lost_root": "Check whether the value or its square is asked for.",
    "indentation": "Check which block the line belongs in.",
    "index_or_value": "Check whether a value or its position is asked for.",
    "brackets": "Check what is worked out first, and the brackets.",
    "order_of_steps": "Check which of two steps should come first.",
    "needless_condition": "Check whether that condition belongs there at all.",
    "unused_argument": "One of the parameters is never used.",
    "overwritten": "Check whether the earlier value should be kept.",
    "parameter_order": "Check the order of the parameters against the question.",
    "other_step": "Check at which step of the loop each value is taken: before the update, or after it.",
    "last_or_all": "Check whether the last value is asked for, or all of them.",
    "stops_early": "Check when the loop should stop: it ends too early.",
    "extra_part": "It returns more things than the question asks for.",
    "parameter_count": "Check the number of parameters, and their defaults, against the question.",
    "other_start": "Check which value it should start from.",
    "clipping": "Check whether values should be clipped there.",
    "lost_zero_grad": "Gradients add up from call to call. Check where `zero_grad` clears them.",
    "lost_update": "Check that each call runs `backward` and then `step`, once, with no `zero_grad` between them.",
    "lost_gradient": "Check that autograd can follow every step from the input to the result.",
    "softmax_before_loss": "Cross-entropy takes raw scores, and applies the softmax itself.",
}
_CORNERS = {
    "empty": "{one} is empty",
    "single": "{one} has length 1",
    "several": "{one} has more than one item or row",
    "axis_of_one": "{one} has an axis of length 1",
    "square": "two axes of {one} are equally long",
    "oblong": "the axes of {one} differ in length",
    "one_axis": "{one} has one axis",
    "many_axes": "{one} has several axes",
    "three_axes": "{one} has three axes or more",
    "integers": "{one} holds integers",
    "unsigned": "{one} is unsigned, such as uint8",
    "floats": "{one} holds floats",
    "list": "{one} is a list",
    "tuple": "{one} is a tuple",
    "ties": "{one} holds equal values",
    "negative": "{one} is or holds a negative number",
    "all_negative": "all of {one} is negative",
    "zero": "{one} is or holds 0",
    "large": "{one} is or holds a large number",
    "tiny": "all of {one} is near 0",
    "fraction": "{one} is not whole",
    "over_one": "{one} is above 1",
    "given": "{one} is given",
    "left_out": "{one} is left out",
    "within": "{one} occurs in {other}",
    "repeated": "{one} occurs more than once in {other}",
    "absent": "{one} does not occur in {other}",
    "first": "{one} equals the first item of {other}",
    "last": "{one} equals the last item of {other}",
    "above": "{one} is greater than all of {other}",
    "below": "{one} is less than all of {other}",
    "length": "{one} equals the length of {other}",
    "strided": "an array is not contiguous in memory",
}
_say = Phrasebook(
    in_line="The slip is in the line shown below. {hint}",
    as_if="Your results match those of a common slip. {hint}",
    only_when="Of the cases tried, it fails only when {corners}.",
    either=", or ",
    **_SLIPS,
    **{f"when_{name}": text for name, text in _CORNERS.items()},
)

KINDS, CORNERS = tuple(_SLIPS), tuple(_CORNERS)
ONLY_IN_A_CORNER = "only_in_a_corner"


def hint(kind: str, language: str) -> str:
    return _say(language, kind)


def in_line(kind: str, language: str) -> str:
    return _say(language, "in_line", hint=_say(language, kind))


def as_if(kind: str, language: str) -> str:
    return _say(language, "as_if", hint=_say(language, kind))


def as_if_in_every_language(kind: str) -> Text:
    return {language: as_if(kind, language) for language in _say.in_every_language(kind)}


def only_when(corners: list[tuple[str, ...]], language: str) -> str:
    texts = (
        _say(language, f"when_{kind}", **dict(zip(("one", "other"), (f"`{name}`" for name in names))))
        for kind, *names in corners
    )
    return _say(language, "only_when", corners=_say(language, "either").join(texts))
