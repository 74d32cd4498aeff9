"""Checks that questions, references, mistakes and alternatives refer to each other rightly."""

import ast
import inspect
from pkgutil import resolve_name

from fenshu.course.assignment import Assignment, Source
from fenshu.course.inputs import Inputs
from fenshu.course.places import AuthorError, Place, place_of, suggestion
from fenshu.course.questions import Choice, Number, Question
from fenshu.course.variants import Function
from fenshu_student.feedback import general
from fenshu_student.language import Text

_TAKEN = ("submission", "status", "total", "max", "grader", "np")


def check_consistency(assignment: Assignment) -> None:
    for name, question in assignment.questions.items():
        if name in _TAKEN:
            problem = f"the gradebook or the notebook already uses the name `{name}`."
            raise AuthorError(question.place, f"{problem} Rename the question.")
        if not name.isascii():
            raise AuthorError(question.place, f"`{name}` cannot be a question's id. Use an ASCII name.")
        if isinstance(question, Question):
            _check_function(assignment, name, question)
        else:
            _check_short_answer(assignment.reference, name, question)
    for variants in (assignment.mistakes, assignment.alternatives):
        seen: set[str] = set()
        for source in variants.sources:
            _check_variants(assignment, source, seen)


def _check_short_answer(reference: Source, name: str, question: Number | Choice) -> None:
    if not name.startswith("concept_"):
        raise AuthorError(question.place, f"a short answer's id starts with `concept_`. Rename `{name}`.")
    answer = getattr(reference.module, name, None)
    if question.form.read(answer) is None:
        kind = "a number" if isinstance(question, Number) else "the right option"
        raise AuthorError(
            question.place, f"`{name}` has no answer of that form. In reference.py, set it to {kind}."
        )
    if question.form.percent and isinstance(answer, float) and 0 < answer < 1:
        problem = f"`{name}` is in percent, so {answer} is ambiguous."
        raise AuthorError(
            question.place, f'{problem} In reference.py, write "{100 * answer:g}%" or "{answer}%".'
        )


def _check_function(assignment: Assignment, name: str, question: Question) -> None:
    reference = assignment.reference
    definition = reference.definition(name)
    if definition is None:
        raise AuthorError(
            question.place, f"reference.py has no function `{name}`. Define it there with `def`."
        )
    place = reference.place(definition)
    if not ast.get_docstring(definition):
        raise AuthorError(
            place, f"`{name}` has no docstring. Write its contract there: students will read it."
        )
    signature = definition.args
    if signature.vararg or signature.kwarg or signature.kwonlyargs:
        raise AuthorError(place, "arguments are passed by position. Remove `*`, `*args` and `**kwargs`.")
    parameters = [argument.arg for argument in signature.posonlyargs + signature.args]
    if isinstance(question.inputs, Inputs):
        given = list(question.inputs.arguments)
        if given != parameters[: len(given)] or len(given) < len(parameters) - len(signature.defaults):
            problem = (
                f"the inputs are ({', '.join(given)}), but the reference takes ({', '.join(parameters)})."
            )
            raise AuthorError(question.place, f"{problem} List them in that order.")
    if bool(parameters) != bool(question.inputs or question.groups):
        remedy = "Describe them with `inputs=`." if parameters else "Remove `inputs` and `groups`."
        raise AuthorError(question.place, f"`{name}` takes {len(parameters)} arguments. {remedy}")
    if not parameters and question.judge is None:
        problem = "with no arguments, the public check would hold the answer."
        raise AuthorError(question.place, f"{problem} Give it a `judge`, or ask it as a short answer.")
    if question.judge and (
        getattr(question.judge, "__module__", "") != "judges" or "<" in question.judge.__qualname__
    ):
        raise AuthorError(
            question.place, "a judge ships to students. Define it at the top level of judges.py."
        )
    for shortcut in question.forbid:
        if not _is_function(shortcut):
            problem = f"`{shortcut}` is no function of an installed module, so it cannot be forbidden."
            raise AuthorError(question.place, f'{problem} Give its full name, as in "numpy.linalg.norm".')
    _check_calls(assignment, name, parameters, len(parameters) - len(signature.defaults))


def _check_calls(assignment: Assignment, name: str, parameters: list[str], fewest: int) -> None:
    """Whatever gives or gets the arguments must agree with the reference on their number."""
    question, counts = assignment.functions[name], range(fewest, len(parameters) + 1)
    if question.judge and not any(_takes(question.judge, 1 + count) for count in counts):
        problem = "a judge takes the answer and then the arguments."
        raise AuthorError(
            place_of(question.judge),
            f"{problem} Give it the parameters ({', '.join(['answer', *parameters])}).",
        )
    if question.valid and not any(_takes(question.valid, count) for count in counts):
        problem = f"`valid` is called with the arguments of `{name}`."
        raise AuthorError(question.place, f"{problem} Give it the parameters ({', '.join(parameters)}).")
    for variant in (*assignment.mistakes.of(name).values(), *assignment.alternatives.of(name).values()):
        if not any(_takes(variant, count) for count in counts):
            problem = f"`{variant.__name__}` stands in for `{name}`."
            raise AuthorError(
                place_of(variant), f"{problem} Give it the parameters ({', '.join(parameters)})."
            )
    for example in question.examples:
        if len(example.arguments) not in counts:
            problem = f"this example gives {len(example.arguments)} arguments, but `{name}` takes ({', '.join(parameters)})."
            raise AuthorError(example.place, f"{problem} List just those; the result goes in `value=`.")
        _check_languages(assignment, example.says, example.place)


def _is_function(name: str) -> bool:
    """Not a class or a method, which forbidding cannot swap out."""
    try:
        owner, found = resolve_name(name.rpartition(".")[0]), resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return False
    return inspect.ismodule(owner) and callable(found) and not inspect.isclass(found)


def _takes(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _check_variants(assignment: Assignment, source: Source, seen: set[str]) -> None:
    for node in source.tree.body:
        function = getattr(source.module, getattr(node, "name", ""), None)
        if not isinstance(node, ast.FunctionDef) or function is None or not hasattr(function, "variant"):
            continue
        if node.name in seen or node.name in general.IDS or node.name in assignment.questions:
            raise AuthorError(
                source.place(node), f"the name `{node.name}` is already in use. Rename this one."
            )
        seen.add(node.name)
        of, hint = function.variant.of, function.variant.hint
        if of not in assignment.functions:
            raise AuthorError(
                place_of(function), f"no question `{of}`. {suggestion(of, assignment.functions)}"
            )
        if (hint is None) == (source in assignment.mistakes.sources):
            raise AuthorError(
                place_of(function), "put @mistake in mistakes.py, and @alternative in alternatives.py."
            )
        _check_languages(assignment, hint or "", place_of(function))


def _check_languages(assignment: Assignment, text: Text, place: Place) -> None:
    for language in assignment.settings.languages:
        if not isinstance(text, str) and language not in text:
            raise AuthorError(place, f'this text has no "{language}". Add it.')
