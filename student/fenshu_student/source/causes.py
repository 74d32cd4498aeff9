"""Why a name is missing: the statement that should have defined it never finished, or gave nothing."""

import ast
from collections.abc import Iterable, Sequence

from fenshu_student.cases.observation import MAX_TEXT, Cause, CodeLine, Raised, Stopped
from fenshu_student.source.statements import Statement

_NOTHING_RAN = ("SyntaxError", "IndentationError", "TabError")


def causes_in(statements: Sequence[Statement], trouble: Raised | Stopped) -> dict[str, Cause]:
    """Gives the names that a failed cell never got to define."""
    failed_at = trouble.frames[0] if isinstance(trouble, Raised) and trouble.frames else None
    partly_ran = getattr(trouble, "kind", "") not in _NOTHING_RAN
    causes: dict[str, Cause] = {}
    for statement in statements:
        place, source, line = statement.text
        has_run = failed_at and partly_ran and statement.last_line < failed_at.line
        if not statement.is_placeholder and not has_run:
            frame = failed_at or CodeLine(place, line, source.partition("\n")[0][:MAX_TEXT])
            causes |= dict.fromkeys(statement.binds, Cause(frame, trouble))
    return causes


def call_assigned_to(name: str, statements: Iterable[Statement]) -> str:
    """Gives the code of the last assignment to a name, if that assigns the result of a call."""
    code = ""
    for statement in statements:
        match statement.node:
            case ast.Assign([ast.Name(target)], value) if target == name:
                code = " ".join(statement.text.source.split()) if isinstance(value, ast.Call) else ""
    return code[:MAX_TEXT]
