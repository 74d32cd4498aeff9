"""Which global names a piece of code defines, and which it uses."""

import ast
import dis
from types import CodeType

_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def bound_names(statement: ast.stmt) -> set[str]:
    """Includes `table` for `table[0] = 1`, `table.append(1)` and `table.dropna(inplace=True)`, and `*` for a star import."""
    names = set()
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, _SCOPES):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.split(".")[0])
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending += ast.iter_child_nodes(node)
            match node:
                case ast.Name(name, ast.Store()):
                    names.add(name)
                case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Attribute(
                    ast.Name(name), _, ast.Store()
                ):
                    names.add(name)
                case ast.Expr(
                    ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update" | "add"))
                ):
                    names.add(name)
                case ast.Call(ast.Attribute(ast.Name(name)), _, keywords) if any(
                    each.arg == "inplace" for each in keywords
                ):
                    names.add(name)
    return names


def with_nested(code: CodeType) -> list[CodeType]:
    """Lists the code, and that of every function and comprehension inside it."""
    codes = [code]
    for each in codes:  # The list grows as it is read.
        codes += (constant for constant in each.co_consts if isinstance(constant, CodeType))
    return codes


def global_names(code: CodeType) -> set[str]:
    """Lists the names that it looks up. An attribute is none, so `x.mean()` does not use a function `mean`."""
    steps = (step for each in with_nested(code) for step in dis.get_instructions(each))
    return {step.argval for step in steps if step.opname.endswith(("LOAD_GLOBAL", "LOAD_NAME", "OR_GLOBALS"))}


def is_skeleton(code: CodeType) -> bool:
    """Says whether a function's body is only `raise NotImplementedError`, `pass` or `...`."""
    if code.co_names not in ((), ("NotImplementedError",)):
        return False
    steps = list(dis.get_instructions(code))
    if any(word in step.opname for step in steps for word in ("FAST", "DEREF", "BUILD", "SMALL_INT", "JUMP")):
        return False
    constants = [step.argval for step in steps if "CONST" in step.opname]
    return bool(code.co_names) or all(constant is None for constant in constants)
