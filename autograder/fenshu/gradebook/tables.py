"""CSV files, as spreadsheets save them and as they can safely open them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fenshu.errors import UserError
from fenshu_student.values.strings import printable

# Where the decimal mark is a comma, a semicolon starts a new cell.
_BEFORE_FORMULA = re.compile(r"""(^|(?<=;))(?=['\s"]*[=+\-@＝＋－＠])""")
_GUARD = re.compile(r"""(^|(?<=;))'(?=['\s"]*[=+\-@＝＋－＠])""")

csv.field_size_limit(1 << 30)  # Moodle's worksheet holds whole answers.


class SheetRow(NamedTuple):
    number: int
    cells: list[str]


@dataclass
class Sheet:
    path: Path
    delimiter: str
    lines: list[SheetRow]
    start: int
    """The position of the first line that was looked for. A title may stand above it."""

    def problem(self, line: SheetRow, text: str) -> UserError:
        return UserError(f"{self.path}, line {line.number}: {text}")


def read_table(
    path: Path, is_start: Callable[[list[str]], bool], encoding: str = "utf-8-sig"
) -> Sheet | None:
    """Gives None if no line is the one looked for, whether commas, semicolons or tabs part the cells."""
    try:
        text = path.read_bytes().decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f'{path}, line {line}: this is not UTF-8 text. Save it as "CSV UTF-8".') from None
    for delimiter in ",;\t":
        lines = enumerate(_lines(path, text, delimiter, strict=False))
        start = next((at for at, line in lines if is_start(line.cells)), None)
        if start is not None:
            return Sheet(path, delimiter, list(_lines(path, text, delimiter, strict=True)), start)
    return None


def _lines(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[SheetRow]:
    if strict:  # A space after a closing quote is harmless, unlike a quote that is never closed.
        text = re.sub(rf'(?<=[^"{delimiter}\s]") +(?=[{delimiter}\r\n]|\Z)', "", text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    number = 1
    try:
        for cells in reader:
            yield SheetRow(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        problem = f'this is not CSV ({error}). Check its quotation marks, and save it as "CSV UTF-8".'
        raise UserError(f"{path}, line {number}: {problem}") from None


def plain(cell: str) -> str:
    """Drops case, width, invisible characters and outer spaces, so that texts can be compared."""
    if cell.isascii():
        return " ".join(cell.lower().split())
    text = "".join(
        character
        for character in unicodedata.normalize("NFKC", cell)
        if unicodedata.category(character) != "Cf"
    )
    return " ".join(text.casefold().split())


def read_number(cell: str) -> float | None:
    """Reads a decimal point or a decimal comma. Gives None if the text is no finite number."""
    try:
        value = float(plain(cell).lstrip("'").replace(",", ".").replace("−", "-").replace("_", " "))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def guarded(cell: str) -> str:
    """Puts a `'` before anything that a spreadsheet would take for a formula."""
    return _BEFORE_FORMULA.sub("'", cell)


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)


def csv_bytes(lines: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    """Excel needs the byte-order mark to read names in any script."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(lines)
    return text.getvalue().encode("utf-8-sig", "replace")


def spreadsheet(lines: Iterable[Sequence[str]]) -> bytes:
    """Every cell is one line of text."""
    return csv_bytes(
        [guarded(cell if cell.isprintable() else printable(cell)) for cell in line] for line in lines
    )
