"""What students get of a reference: its signatures and docstrings, without the bodies."""

import ast
import copy
import textwrap
from collections.abc import Mapping

from fenshu.course.assignment import Definition, Source
from fenshu.course.author_errors import AuthorError
from fenshu_student.source.names import bound_names

_KEPT_DECORATORS = ("property", "staticmethod", "classmethod")


def skeleton(
    reference: Source, definition: Definition, translated: Mapping[str, str], prefix: str = ""
) -> str:
    name = prefix + definition.name
    header = ast.unparse(signature(reference, definition)).rsplit("\n", 1)[0]
    contract = translated.get(name) or ast.get_docstring(definition) or ""
    contract = contract.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    ending = "\n" if "\n" in contract else " " * contract.endswith('"')
    docstring = [f'"""{contract}{ending}"""'] if contract else []
    if isinstance(definition, ast.ClassDef):
        methods = (skeleton(reference, each, translated, f"{name}.") for each in public_methods(definition))
        body = "\n\n".join([*docstring, *methods])
    else:
        body = "\n".join([*docstring, "raise NotImplementedError"])
    return f"{header}\n{textwrap.indent(body, '    ')}"


def public_methods(definition: Definition) -> list[ast.FunctionDef]:
    methods = (
        each
        for each in definition.body
        if isinstance(definition, ast.ClassDef) and isinstance(each, ast.FunctionDef)
    )
    return [each for each in methods if is_public(each.name)]


def is_public(method: str) -> bool:
    return method.endswith("__") or not method.startswith("_")


def signature(reference: Source, definition: Definition) -> Definition:
    bare = copy.copy(definition)
    bare.body = [ast.Pass()]
    bare.decorator_list = [
        each
        for each in bare.decorator_list
        if ast.unparse(each) in _KEPT_DECORATORS or ast.unparse(each).endswith(".setter")
    ]
    for default in bare.args.defaults if isinstance(bare, ast.FunctionDef) else ():
        try:
            ast.literal_eval(default)
        except ValueError:
            problem = "students see this default value, so it must be a literal. Write the value out."
            raise AuthorError(reference.place(definition), problem) from None
    own = (node for node in reference.tree.body if not isinstance(node, ast.Import | ast.ImportFrom))
    defined = {name for node in own for name in bound_names(node)}
    # A class may build on one that the lesson gives or asks for.
    parts = filter(None, (bare.args, bare.returns)) if isinstance(bare, ast.FunctionDef) else ()
    for node in (node for part in parts for node in ast.walk(part)):
        if isinstance(node, ast.Name) and node.id in defined:
            problem = (
                f"students see this annotation, but do not get `{node.id}`. Write the type out, or quote it."
            )
            raise AuthorError(reference.place(definition), problem)
    return bare
