"""The one place that works out which names a piece of code binds, and which it reads."""

import ast
import dis
import symtable
import warnings
from collections.abc import Iterator
from types import CodeType

_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def bound_names(code: ast.AST) -> set[str]:
    """Lists the global names that the code assigns, imports (`*` for a star) or changes, as `table[0] = 1` does."""
    return {name for name, _ in _bindings(code)}


def assigned_names(code: ast.AST) -> set[str]:
    """Lists the global names that the code assigns or defines, without those that it only imports or changes."""
    return {name for name, is_assigned in _bindings(code) if is_assigned}


def _bindings(code: ast.AST) -> Iterator[tuple[str, bool]]:
    pending = [code]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id, True
        elif isinstance(node, _SCOPES):
            yield node.name, True
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending += ast.iter_child_nodes(node)
            if name := _imported_or_changed(node):
                yield name, False


def _imported_or_changed(node: ast.AST) -> str:
    match node:
        case ast.alias(module, alias):
            return alias or module.split(".")[0]
        case (
            ast.Subscript(ast.Name(name), _, ast.Store())
            | ast.Attribute(ast.Name(name), _, ast.Store())
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update" | "add")))
        ):
            return name
        case ast.Call(ast.Attribute(ast.Name(name)), _, keywords):
            return name if any(keyword.arg == "inplace" for keyword in keywords) else ""
    return ""


def imported_names(code: ast.AST) -> dict[str, str]:
    """Gives the full name of what each imported name stands for, in any scope."""
    found = {}
    for node in ast.walk(code):
        if isinstance(node, ast.Import):
            for alias in node.names:
                package = alias.name.split(".")[0]
                found[alias.asname or package] = alias.name if alias.asname else package
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    return found


def mentioned_names(code: ast.AST) -> list[str]:
    """Lists every mention of a variable, whatever its scope and whether it is read or set."""
    return [node.id for node in ast.walk(code) if isinstance(node, ast.Name)]


def local_names(function: ast.AST) -> list[str]:
    """Lists the parameters and then the variables of a function, with those of the scopes inside it."""
    nodes = list(ast.walk(function))
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    variables = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return list(dict.fromkeys(parameters + variables))


def names_read(code: ast.stmt | ast.expr) -> set[str]:
    """Lists the global names that the code reads, also inside its functions."""
    statement = code if isinstance(code, ast.stmt) else ast.Expr(code)
    try:
        return global_names(compiled(ast.fix_missing_locations(statement))) - {"__annotations__"}
    except SyntaxError:  # Some code, such as `break`, does not compile alone.
        return set(mentioned_names(code))


def read_on_definition(definition: str) -> set[str]:
    """Lists the names that a `def` or a `class` reads at once: in decorators, defaults, bases and a class's body."""
    tables = [symtable.symtable(definition, "", "exec")]
    for table in tables:  # The list grows as it is read.
        # Lambdas and comprehensions have no name in their parent.
        named = table.get_identifiers()
        tables += (
            child
            for child in table.get_children()
            if child.get_type() == "class" or child.get_name() not in named
        )
    return {symbol.get_name() for table in tables for symbol in table.get_symbols() if symbol.is_referenced()}


def global_names(code: CodeType) -> set[str]:
    """Lists the global names that compiled code looks up. `x.mean()` does not look up `mean`.

    `symtable` cannot tell: it misses the read in `x += 1`, and from Python 3.12 that in `x = [x[i] for i in y]`.
    """
    steps = (step for part in with_nested(code) for step in instructions(part))
    return {step.argval for step in steps if step.opname.endswith(("LOAD_GLOBAL", "LOAD_NAME", "OR_GLOBALS"))}


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Disassembles code, with True in place of each constant other than None.

    `dis` writes out every constant, and Python refuses to write an integer of over 4,300 digits.
    """
    constants = tuple(None if constant is None else True for constant in code.co_consts)
    return dis.get_instructions(code.replace(co_consts=constants))


def compiled(statement: ast.stmt) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(ast.Module([statement], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        return code


def with_nested(code: CodeType) -> list[CodeType]:
    """Lists the code, and that of every function and comprehension inside it."""
    codes = [code]
    for outer in codes:  # The list grows as it is read.
        codes += (constant for constant in outer.co_consts if isinstance(constant, CodeType))
    return codes


def is_skeleton(code: CodeType) -> bool:
    """Says whether a function's body is only `raise NotImplementedError`, `pass` or `...`."""
    if code.co_names not in ((), ("NotImplementedError",)):
        return False
    steps = list(instructions(code))
    if any(word in step.opname for step in steps for word in ("FAST", "DEREF", "BUILD", "SMALL_INT", "JUMP")):
        return False
    constants = [step.argval for step in steps if "CONST" in step.opname]
    return bool(code.co_names) or all(constant is None for constant in constants)
