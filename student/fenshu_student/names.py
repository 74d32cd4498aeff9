"""Which global names a top-level statement gives a value."""

import ast

_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def bound_names(statement: ast.stmt) -> set[str]:
    """Includes `table` for `table[0] = 1` and `table.append(1)`, and `*` for a star import."""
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
    return names
