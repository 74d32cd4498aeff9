"""What students get of a reference: its signatures and docstrings, without the bodies."""

import ast
import copy
import textwrap
from collections.abc import Mapping

from fenshu.course.assignment import Definition, Source
from fenshu.course.author_errors import AuthorError
from fenshu_student.source.names import bound_names, mentioned_names

_KEPT_DECORATORS = ("property", "staticmethod", "classmethod")


def skeleton(
    reference: Source, definition: Definition, translated: Mapping[str, str], prefix: str = ""
) -> str:
    name = prefix + definition.name
    header = ast.unparse(signature(reference, definition)).rsplit("\n", 1)[0]
    contract = translated.get(name) or ast.get_docstring(definition) or ""
    contract = contract.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    if "\n" in contract:
        contract += "\n"
    elif contract.endswith('"'):
        contract += " "
    docstring = [f'"""{contract}"""'] if contract else []
    if isinstance(definition, ast.ClassDef):
        methods = (
            skeleton(reference, method, translated, f"{name}.") for method in public_methods(definition)
        )
        body = "\n\n".join([*docstring, *methods])
    else:
        body = "\n".join([*docstring, "raise NotImplementedError"])
    return f"{header}\n{textwrap.indent(body, '    ')}"


def public_methods(definition: Definition) -> list[ast.FunctionDef]:
    if not isinstance(definition, ast.ClassDef):
        return []
    return [node for node in definition.body if isinstance(node, ast.FunctionDef) and is_public(node.name)]


def is_public(method: str) -> bool:
    return method.endswith("__") or not method.startswith("_")


def signature(reference: Source, definition: Definition) -> Definition:
    """Gives the definition without its body. It refuses a default or an annotation that students could not run."""
    bare = copy.copy(definition)
    bare.body = [ast.Pass()]
    bare.decorator_list = [
        decorator
        for decorator in bare.decorator_list
        if ast.unparse(decorator) in _KEPT_DECORATORS or ast.unparse(decorator).endswith(".setter")
    ]
    if not isinstance(bare, ast.FunctionDef):
        return bare  # A class may build on one that the lesson gives or asks for.
    for default in bare.args.defaults:
        try:
            ast.literal_eval(default)
        except ValueError:
            problem = "students see this default value, so it must be a literal. Write the value out."
            raise AuthorError(reference.place(definition), problem) from None
    own = (node for node in reference.tree.body if not isinstance(node, ast.Import | ast.ImportFrom))
    defined = {name for node in own for name in bound_names(node)}
    parts = filter(None, (bare.args, bare.returns))
    for name in (name for part in parts for name in mentioned_names(part)):
        if name in defined:
            problem = (
                f"students see this annotation, but do not get `{name}`. Write the type out, or quote it."
            )
            raise AuthorError(reference.place(definition), problem)
    return bare
