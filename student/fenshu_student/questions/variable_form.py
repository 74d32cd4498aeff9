"""The form of a variable, which is all that its public check knows: its type, and the lengths that the task fixes."""

from typing import Any, NamedTuple

import numpy as np

from fenshu_student.feedback import phrases
from fenshu_student.feedback.explain import described
from fenshu_student.language import Phrasebook
from fenshu_student.values.compare import comparable
from fenshu_student.values.numbers import stacked
from fenshu_student.values.types import type_of

Shape = tuple[int | None, ...]
"""None stands for a length that is not told."""

_SEQUENCES = ("a_list", "an_array_of")
_say = Phrasebook(
    form_with_shape="{form} of shape {shape}",
    form_array="an array",
    form_row="a flat list or array",
    form_row_of="a flat list or array of length {length}",
    form_as_asked="`{name}` is {got}, as asked. Whether it is right shows with your grade.",
    form_size_unchecked="`{name}` is {got}. Whether its size and its values are right shows with your grade.",
    form_differs="`{name}` should be {want}, but is {got}.",
    form_of_use="On the example, `{name}` gives {got}. Whether it is right shows with your grade.",
    form_of_use_differs="On the example, `{name}` should give {want}, but gives {got}.",
)


class Form(NamedTuple):
    key: str
    """The key of the phrase that names the value's type."""
    axes: int = 0
    shape: Shape = ()
    """It is empty if nothing is asked of the shape."""

    def fits(self, value: Any) -> bool:
        """Whatever could be right fits, such as a nested list for an array."""
        if self == ANYTHING:
            return True
        plain = type_of(value).plain(value)
        forms = [form_of(reading) for reading in (value, plain, stacked(comparable(plain)))]
        is_sequence = self.key == "a_list" and any(form.key in _SEQUENCES for form in forms)
        has_type = is_sequence or Form(self.key, self.axes) in forms
        return has_type and (not self.shape or has_shape(value, self.shape))

    def text(self, language: str) -> str:
        form = phrases.say(language, self.key, axes=self.axes)
        if self.key in _SEQUENCES and len(self.shape) == 1:
            return _say(language, "form_row" if None in self.shape else "form_row_of", length=self.shape[0])
        if all(length is None for length in self.shape):
            return form
        form = _say(language, "form_array") if self.key in _SEQUENCES else form
        return _say(language, "form_with_shape", form=form, shape=str(self.shape).replace("None", "?"))

    def verdict(self, name: str, value: Any, is_object: bool, language: str) -> str:
        """Says how a value fits. For an object, the value is what it gave on the example."""
        if self == ANYTHING:
            return phrases.say(language, "is_there")
        got = described(value, language)
        form = form_of(value)._replace(shape=shape_of(value))
        # An array's description has its shape already, and a flat list's has its length.
        is_told = isinstance(value, np.ndarray) or (form.key == "a_list" and len(form.shape) == 1)
        if self.shape and form.shape and form.key != ANYTHING.key and not is_told:
            got = form.text(language)
        if not self.fits(value):
            key = "form_of_use_differs" if is_object else "form_differs"
        elif is_object:
            key = "form_of_use"
        elif None in self.shape or (self.key in _SEQUENCES and not self.shape):
            key = "form_size_unchecked"
        else:
            key, got = "form_as_asked", got if self.shape else self.text(language)
        return _say(language, key, name=name, got=got, want=self.text(language))


ANYTHING = Form("anything")


def form_of(value: Any) -> Form:
    """Gives a value's form without its lengths, which may be part of the answer."""
    key, fields = type_of(value).described(value)
    if key == "an_array":
        return Form("an_array_of", len(fields["shape"])) if len(fields["shape"]) > 1 else Form("a_list")
    return Form({"a_sequence": "a_list", "a_dict": "any_dict", "as_is": "anything"}.get(key, key))


def shape_of(value: Any) -> tuple[int, ...]:
    """Gives the shape of an array or a table, or of nested lists as far as they are rectangular."""
    value = type_of(value).plain(value)
    if not isinstance(value, list | tuple):
        return value.shape if isinstance(value, np.ndarray) else ()
    inner = {shape_of(item) for item in value}
    return (len(value), *(inner.pop() if len(inner) == 1 else ()))


def has_shape(value: Any, shape: Shape) -> bool:
    own = shape_of(value)
    # An empty list or table has no rows to show its further axes.
    has_axes = len(own) == len(shape) or own == (0,)
    return has_axes and all(wanted in (None, length) for wanted, length in zip(shape, own))
