"""Why a name is missing: the statement that should have defined it never finished."""

from collections.abc import Sequence

from fenshu_student.cases.observation import MOST_TEXT, Cause, CodeLine, Raised, Stopped
from fenshu_student.program.statements import Statement

_NOTHING_RAN = ("SyntaxError", "IndentationError", "TabError")


def causes_in(statements: Sequence[Statement], trouble: Raised | Stopped) -> dict[str, Cause]:
    """Gives the names that a failed cell never got to define."""
    failed_at = trouble.frames[0] if isinstance(trouble, Raised) and trouble.frames else None
    partly_ran = failed_at and getattr(trouble, "kind", "") not in _NOTHING_RAN
    causes: dict[str, Cause] = {}
    for statement in statements:
        place, source, line = statement.text
        if not statement.is_placeholder and not (
            partly_ran and failed_at and statement.last_line < failed_at.line
        ):
            frame = failed_at or CodeLine(place, line, source.partition("\n")[0][:MOST_TEXT])
            causes |= dict.fromkeys(statement.binds, Cause(frame, trouble))
    return causes
