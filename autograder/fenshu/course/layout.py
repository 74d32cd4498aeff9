"""What the blank lines and the `# %% name` lines of `reference.py` say of the answer that a line is part of."""

from collections.abc import Collection, Sequence

from fenshu.course.answer_cells import HEADING
from fenshu_student.program.statements import Statement


class Layout:
    def __init__(self, text: str, statements: Sequence[Statement], values: Collection[str]) -> None:
        self._starts = {
            name: lines[0]
            for name in values
            if (lines := [each.text.first_line for each in statements if name in each.binds])
        }
        inside = {line for each in statements for line in range(each.text.first_line, each.last_line)}
        lines_of_text = enumerate(text.split("\n"), 1)
        self._blanks = [number for number, line in lines_of_text if not line.strip() and number not in inside]
        self._headings = {each[1]: text.count("\n", 0, each.start()) + 1 for each in HEADING.finditer(text)}

    def beside(self, statement: Statement) -> str:
        """Gives the Value that is first set in a statement's paragraph, if just one is."""
        line = statement.text.first_line
        names = [
            name
            for name, start in self._starts.items()
            if not any(min(line, start) < blank < max(line, start) for blank in self._blanks)
        ]
        return names[0] if len(names) == 1 else ""

    def owner(self, statement: Statement) -> str:
        """Gives the Value whose heading leads up to a statement, or whose paragraph goes on with it."""
        line, beside = statement.text.first_line, self.beside(statement)
        headed = (
            name for name, start in self._starts.items() if self._headings.get(name, start) < line < start
        )
        return next(headed, beside if beside and self._starts[beside] < line else "")
