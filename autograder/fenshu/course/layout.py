"""Reads the paragraphs and the `# %% name` headings of `reference.py`, which show whose answer a line is."""

from collections.abc import Collection, Sequence

from fenshu.course.answer_cells import HEADING
from fenshu_student.source.statements import Statement


class Layout:
    def __init__(self, text: str, statements: Sequence[Statement], variables: Collection[str]) -> None:
        self.starts = {
            name: lines[0]
            for name in variables
            if (lines := [statement.text.first_line for statement in statements if name in statement.binds])
        }
        """The line that first sets each variable."""
        inside = {line for code in statements for line in range(code.text.first_line, code.last_line)}
        lines_of_text = enumerate(text.split("\n"), 1)
        self._blanks = [number for number, line in lines_of_text if not line.strip() and number not in inside]
        self._headings = [(text.count("\n", 0, hit.start()) + 1, hit[1]) for hit in HEADING.finditer(text)]

    def beside(self, statement: Statement) -> str:
        """Gives the variable that is first set in a statement's paragraph, if just one is."""
        line = statement.text.first_line
        names = [name for name, start in self.starts.items() if self._same_paragraph(line, start)]
        return names[0] if len(names) == 1 else ""

    def is_above_the_answers(self, statement: Statement) -> bool:
        line = statement.text.first_line
        return all(line < start and not self._same_paragraph(line, start) for start in self.starts.values())

    def headed(self, statement: Statement) -> str:
        """Gives the variable whose heading claims a statement: all up to that answer, and the rest of its paragraph."""
        line = statement.text.first_line
        heading, name = max((found for found in self._headings if found[0] < line), default=(0, ""))
        if name not in self.starts or any(
            heading < at < line for other, at in self.starts.items() if other != name
        ):
            return ""
        start = self.starts[name]
        return name if line < start or self._same_paragraph(line, max(heading, start)) else ""

    def _same_paragraph(self, line: int, other: int) -> bool:
        return not any(min(line, other) < blank < max(line, other) for blank in self._blanks)
