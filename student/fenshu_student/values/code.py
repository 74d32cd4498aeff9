"""An author's function that is sent as source code: a callable argument, or the `use` of a question.

Only `copied` runs that code, and it is never called on a value that a submission sent.
"""

import ast
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from fenshu_student.values.value_type import Reader, ValueType, Walk, Writer, expect

FILE = "<given>"


@dataclass(frozen=True, eq=False)
class Code:
    expression: str
    """The expression is a lambda or a name."""
    statements: tuple[str, ...] = ()
    """These are the imports and the `def` that the expression needs."""
    values: dict[str, Any] = field(default_factory=dict)
    """These are the values of the other names that the code uses."""


class Codes(ValueType):
    classes = (Code,)
    tags = ("code",)

    def encode(self, value: Any, writer: Writer) -> Any:
        return {"code": writer.node([value.expression, value.statements, value.values])}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        expression, statements, values = reader.value(expect(list, content))
        return Code(expect(str, expression), expect(tuple, statements), expect(dict, values))

    def copied(self, value: Any, layout: str, walk: Walk) -> Any:
        namespace = {"np": np, "__package__": "fenshu_given", **walk(value.values)}
        exec(_compiled("\n".join(value.statements), "exec"), namespace)
        return eval(_compiled(value.expression, "eval"), namespace)

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return id(value)

    def contents(self, value: Any) -> list[Any]:
        return [*value.values.values()]

    def outline(self, value: Any) -> Any:
        return "?"

    def size(self, value: Any) -> int:
        return len(value.expression) // 8

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        return "<function>"

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        if not _is_lambda(value):
            return str(value.expression)
        tree = ast.parse(value.expression, mode="eval")
        own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in value.values.keys() - own:
                written = walk(value.values[node.id])
                node.id = f"({written})" if written.startswith(("-", "lambda")) else written
        return ast.unparse(tree)

    def preamble(self, value: Any, walk: Walk) -> list[str]:
        imports = [line for line in value.statements if line.startswith("import ")]
        definitions = [line for line in value.statements if line not in imports]
        # A lambda has its values written into it, and a named function needs no `f = f`.
        written = {} if _is_lambda(value) else {name: walk(item) for name, item in value.values.items()}
        assignments = [f"{name} = {code}" for name, code in written.items() if code != name]
        return [*imports, *assignments, *definitions]

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "as_is", {"value": "<function>"}


def _is_lambda(value: Code) -> bool:
    return value.expression.startswith(("lambda", "functools.partial"))


@lru_cache(maxsize=256)
def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, FILE, mode)
    return code
