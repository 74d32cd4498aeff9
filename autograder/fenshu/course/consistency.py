"""Checks that questions, references, mistakes and alternatives refer to each other rightly."""

import ast
import inspect

from fenshu.course.assignment import Assignment, Source
from fenshu.course.author_errors import AuthorError, ErrorList, SourceLine, place_of, suggestion
from fenshu.course.inputs import Inputs
from fenshu.course.questions import Choice, Group, Number, Question, Value, Written
from fenshu.course.value_lines import check_lines_of
from fenshu.course.variants import Function, variant_of
from fenshu_student.feedback import general_diagnoses
from fenshu_student.language import Text
from fenshu_student.questions.rules import resolved

TAKEN = ("submission", "status", "total", "max", "grader", "np")


def check_consistency(assignment: Assignment, errors: ErrorList) -> None:
    with errors.noting(*assignment.questions):
        _check_answer_cells(assignment)
    for name in assignment.questions:
        if name not in errors.unsound:
            with errors.noting(name):
                _check_question(assignment, name)
    for variants in (assignment.mistakes, assignment.alternatives):
        seen: set[str] = set()
        for source in variants.sources:
            for node in source.tree.body:
                with errors.noting():
                    _check_variant(assignment, source, node, seen, errors)


def _check_question(assignment: Assignment, name: str) -> None:
    question = assignment.questions[name]
    if name in TAKEN:
        problem = f"the gradebook or the notebook already uses the name `{name}`."
        raise AuthorError(question.place, f"{problem} Rename the question.")
    if not name.isascii():
        raise AuthorError(question.place, f"`{name}` cannot be a question's id. Use an ASCII name.")
    if isinstance(question, Question):
        _check_function(assignment, name, question)
    elif isinstance(question, Value):
        check_lines_of(assignment, name)
        _check_value(assignment, name, question)
    elif isinstance(question, Number | Choice):
        _check_short_answer(assignment.reference, name, question)
    elif isinstance(question, Written):
        for says in question.says.values():
            _check_languages(assignment, says, question.place)


def _check_answer_cells(assignment: Assignment) -> None:
    path = assignment.reference.path
    asked = [cell.name for cell in assignment.lesson if cell.kind == "answer"]
    for name, answer in assignment.answers.items():
        if name not in asked:
            raise AuthorError(
                SourceLine(path, answer.first_line - 1),
                f"the lesson has no answer cell `{name}`. {suggestion(name, asked)}",
            )
    for name in asked:
        if name not in assignment.answers:
            raise AuthorError(
                SourceLine(path),
                f"nothing fills the answer cell `{name}`. Add a line `# %% {name}`, and its code.",
            )


def _check_value(assignment: Assignment, name: str, question: Value) -> None:
    if not any(name in statement.binds for statement in assignment.solution[name]):
        raise AuthorError(question.place, f"reference.py never sets `{name}`. Add `{name} = ...` there.")
    for keyword, function in (("use", question.use), ("judge", question.judge)):
        if function and not _takes(function, 1 + len(question.inputs)):
            problem = f"`{keyword}` takes the answer and then the {len(question.inputs)} inputs."
            raise AuthorError(question.place, f"{problem} Give it a parameter for each.")
    for variant in (*assignment.mistakes.of(name).values(), *assignment.alternatives.of(name).values()):
        if not _takes(variant, 0):
            raise AuthorError(place_of(variant), f"it returns a value for `{name}`. Give it no parameters.")


def _check_short_answer(reference: Source, name: str, question: Number | Choice) -> None:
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
    reference = assignment.source_of(name)
    definition = reference.definition(name)
    if definition is None:
        raise AuthorError(
            question.place, f"reference.py has no function `{name}`. Define it there with `def` or `class`."
        )
    place = reference.place(definition)
    if not ast.get_docstring(definition):
        raise AuthorError(
            place, f"`{name}` has no docstring. Write its contract there: students will read it."
        )
    if isinstance(definition, ast.ClassDef) and not question.use:
        problem = f"`{name}` is a class, so say what to do with it."
        raise AuthorError(
            question.place, f"{problem} Add `use=`: a function of the class and then the inputs."
        )
    _check_seed(assignment, name, question)
    signature = assignment.signature(name)
    if any(parameter.kind > parameter.POSITIONAL_OR_KEYWORD for parameter in signature):
        remedy = "Remove `*`, `*args` and `**kwargs`, or make the call in `use=`."
        raise AuthorError(place, f"arguments are passed by position. {remedy}")
    parameters = [parameter.name for parameter in signature]
    fewest = sum(parameter.default is parameter.empty for parameter in signature)
    _check_arguments(name, question, parameters, fewest)
    _check_named_functions(reference, question)
    _check_calls(assignment, name, parameters, fewest)


def _check_seed(assignment: Assignment, name: str, question: Question) -> None:
    is_settled = question.random is not None or question.judge or assignment.is_random(name)
    if assignment.seed_positions(name) and not is_settled:
        problem = (
            f"`{name}` takes a seed, but with `parts`, `in_place` or `figure` only one way of drawing passes."
        )
        raise AuthorError(
            question.place,
            f"{problem} Drop that keyword, or set `random=False` and say in the docstring how to draw.",
        )


def _check_arguments(name: str, question: Question, parameters: list[str], fewest: int) -> None:
    """The inputs, and the keywords that name arguments, must fit the parameters. `fewest` of those have no default."""
    may_change = () if isinstance(question.may_change, bool) else question.may_change
    for changed in (*question.in_place, *may_change):
        if changed not in parameters:
            raise AuthorError(
                question.place, f"`{name}` has no argument `{changed}`. {suggestion(changed, parameters)}"
            )
    if isinstance(question.inputs, Inputs):
        given = list(question.inputs.arguments)
        if given != parameters[: len(given)] or len(given) < fewest:
            taker = "`use`" if question.use else "the reference"
            problem = f"the inputs are ({', '.join(given)}), but {taker} takes ({', '.join(parameters)})."
            raise AuthorError(question.place, f"{problem} List them in that order.")
    has_plain_group = any(not (isinstance(group, Group) and group.use) for group in question.groups.values())
    if bool(parameters) != bool(question.inputs or has_plain_group):
        remedy = "Describe them with `inputs=`." if parameters else "Remove `inputs` and `groups`."
        raise AuthorError(question.place, f"`{name}` takes {len(parameters)} arguments. {remedy}")
    if not parameters and not (question.judge or question.random or question.groups):
        problem = "with no arguments, the public check would hold the answer."
        raise AuthorError(question.place, f"{problem} Give it a `judge`, or ask it as a short answer.")


def _check_named_functions(reference: Source, question: Question) -> None:
    """The grader must be able to find the judge, and each function in `forbid` and `must_call`."""
    if question.judge and (
        getattr(question.judge, "__module__", "") != "judges" or "<" in question.judge.__qualname__
    ):
        raise AuthorError(
            question.place, "a judge ships to students. Define it at the top level of judges.py."
        )
    for shortcut in question.forbid:
        if not _is_function(shortcut):
            problem = (
                f"`{shortcut}` is no function, method or module that is installed, so it cannot be forbidden."
            )
            raise AuthorError(question.place, f'{problem} Give its full name, as in "numpy.linalg.norm".')
    for helper in question.must_call:
        own = getattr(reference.module, helper, None)
        if not (_is_function(helper) if "." in helper else inspect.isfunction(own)):
            problem = f"`{helper}` is no function of reference.py or of a library."
            raise AuthorError(question.place, f"{problem} Define it there, or give its full name.")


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
        if (
            callable(variant)
            and not (question.use or assignment.forward_of(name))
            and not any(_takes(variant, count) for count in counts)
        ):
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
    """Says whether a full name is that of a function, a method or a module. A class cannot be swapped out."""
    try:
        found = resolved(name)[1]
    except (ImportError, AttributeError, ValueError):
        return False
    return inspect.ismodule(found) or (callable(found) and not inspect.isclass(found))


def _takes(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _check_variant(
    assignment: Assignment, source: Source, node: ast.stmt, seen: set[str], errors: ErrorList
) -> None:
    name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", "")
    function = getattr(source.module, name, None)
    if function is None or not variant_of(function):
        return
    if name in seen or name in general_diagnoses.IDS or name in assignment.questions:
        raise AuthorError(source.place(node), f"the name `{name}` is already in use. Rename this one.")
    seen.add(name)
    of, hint = function.variant.of, function.variant.hint
    if of not in (known := [*assignment.functions, *assignment.values]) and of not in errors.unsound:
        raise AuthorError(
            place_of(function), f"no question `{of}`. {suggestion(of, known)} Or delete `{name}`."
        )
    if (hint is None) == (source in assignment.mistakes.sources):
        raise AuthorError(
            place_of(function), "put @mistake in mistakes.py, and @alternative in alternatives.py."
        )
    _check_languages(assignment, hint or "", place_of(function))


def _check_languages(assignment: Assignment, text: Text, place: SourceLine) -> None:
    for language in assignment.settings.languages:
        if not isinstance(text, str) and language not in text:
            raise AuthorError(place, f'this text has no "{language}". Add it.')
