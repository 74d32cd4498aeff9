"""Disguises a module as a student who copied it might. It shares no code with what looks for copies."""

import ast
import copy
import random
from collections.abc import Collection, Iterator

_IDLE = (
    "{0} = 0",
    "{0} = [k * 2 for k in range({1})]",
    "pass",
    "assert {1} > 0",
    "{0} = {1}\n{0} += 1",
    "len('{0}')",
)


def functions_in(tree: ast.Module) -> Iterator[tuple[str, list[ast.stmt], ast.FunctionDef]]:
    """Yields each function and method, with its id and the list that holds it."""
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, tree.body, node
        elif isinstance(node, ast.ClassDef):
            methods = (member for member in node.body if isinstance(member, ast.FunctionDef))
            yield from ((f"{node.name}.{method.name}", node.body, method) for method in methods)


def disguised(source: str, kept: Collection[str], rng: random.Random) -> str:
    """Renames all but the `kept` functions, reorders, adds idle lines and temporaries, and reformats."""
    tree = ast.parse(source)
    functions = list(functions_in(tree))
    asked = {id.rpartition(".")[2] for id in kept}
    helpers = {node.name for _, _, node in functions if not node.name.startswith("__")} - asked
    _rename(tree, {name: _new_name(rng) for name in sorted(helpers)}, attributes=True)
    for _, _, function in functions:
        nodes = list(ast.walk(function))
        names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        names |= {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
        names |= {node.name for node in nodes[1:] if isinstance(node, ast.FunctionDef)}
        _rename(function, {name: _new_name(rng) for name in sorted(names)}, attributes=False)
        if ast.get_docstring(function):
            function.body[0] = ast.Expr(ast.Constant("My own words."))
        for node in nodes:
            if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
                node.body = list(_padded(_swapped(node.body, rng), rng))
    for body in {id(body): body for _, body, _ in functions}.values():
        places = [at for at, node in enumerate(body) if isinstance(node, ast.FunctionDef)]
        for at, node in zip(places, rng.sample([body[at] for at in places], len(places))):
            body[at] = node
    return ast.unparse(ast.fix_missing_locations(tree))


def _new_name(rng: random.Random) -> str:
    return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=7))


def _rename(tree: ast.AST, names: dict[str, str], attributes: bool) -> None:
    fields = {
        ast.Name: "id",
        ast.arg: "arg",
        ast.FunctionDef: "name",
        ast.Attribute: "attr" if attributes else "",
    }
    for node in ast.walk(tree):
        if (field := fields.get(type(node))) and node is not tree:
            setattr(node, field, names.get(getattr(node, field), getattr(node, field)))


def _swapped(body: list[ast.stmt], rng: random.Random) -> list[ast.stmt]:
    def names(node: ast.AST) -> set[str]:
        return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}

    for at in range(len(body) - 1):
        first, second = body[at : at + 2]
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign) and rng.random() < 0.7:
            clashes = names(first.targets[0]) & names(second) | names(second.targets[0]) & names(first)
            if not clashes:
                body[at : at + 2] = second, first
    return body


def _padded(body: list[ast.stmt], rng: random.Random) -> Iterator[ast.stmt]:
    for statement in body:
        if rng.random() < 0.3:
            yield from ast.parse(rng.choice(_IDLE).format(_new_name(rng), rng.randint(1, 99))).body
        value = statement.value if isinstance(statement, ast.Assign | ast.AugAssign | ast.Return) else None
        if value and rng.random() < 0.3:
            name = _new_name(rng)
            holder, field = (value, "left") if isinstance(value, ast.BinOp) else (statement, "value")
            yield ast.Assign([ast.Name(name, ast.Store())], copy.copy(getattr(holder, field)))
            setattr(holder, field, ast.Name(name, ast.Load()))
        yield statement
