"""The rows of a CSV file of answers, however a spreadsheet or a survey platform saved it."""

import csv
import io
import json
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from vidanimator.errors import InputError
from vidanimator.reports.tables import unguarded
from vidanimator.study.questionnaire import TOP_RATING

MAX_BYTES = 50 << 20
MOST_TITLE_ROWS = 100
_SEPARATORS = ",;\t|"
# The last two are WenJuanXing's "empty" and "skipped".
_BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\N{EN DASH}", "\N{EM DASH}", "(空)", "(跳过)")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[list[str]]
    start: int  # the header's index
    separator: str

    @property
    def header(self) -> list[str]:
        return self.rows[self.start]

    @property
    def from_qualtrics(self) -> bool:
        """Qualtrics puts each question's text, and then its `ImportId`, under the header."""
        return any('{"ImportId"' in cell for row in self.rows[self.start + 2 : self.start + 3] for cell in row)

    def title(self, column: int) -> str:
        """A column's heading, with any text of its question."""
        rows = self.rows[self.start : self.start + (2 if self.from_qualtrics else 1)]
        return " ".join(row[column] for row in rows if column < len(row))

    def column(self, name: str) -> int | None:
        found = [index for index, cell in enumerate(self.header) if heading(cell) == heading(name)]
        if len(found) > 1:
            raise InputError(f"{self.path}, row {self.start + 1}: the column {name} is there twice; keep one.")
        return found[0] if found else None

    def records(self, needed: list[int]) -> Iterator[tuple[int, list[str]]]:
        """The rows with something in a needed column, with their numbers in a spreadsheet. The last is a rating's."""
        first, width = self.start + (3 if self.from_qualtrics else 1), len(self.header)
        names = [heading(self.header[column]) for column in needed]
        for number, row in enumerate(self.rows[first:], first + 1):
            place = f"{self.path}, row {number}"
            if any(self._holds_rows(cell, needed[-1]) for cell in row):
                raise InputError(f"{place}: a quote is not closed, and swallows the rows below it; close it.")
            cells = [unguarded(cell.strip()) for cell in row] + [""] * width
            if any(cells[width:]):
                raise InputError(f"{place}: there are more cells than columns; quote a value with a separator.")
            wanted = [cells[column] for column in needed]
            if any(wanted) and list(map(heading, wanted)) != names:
                yield number, cells

    def _holds_rows(self, cell: str, rated: int) -> bool:
        """Whether a later line of the cell has a rating in the column `rated`, as no free text does."""
        lines = (line.split(self.separator) for line in cell.splitlines()[1:])
        return any(len(line) > rated and _NUMBER.fullmatch(line[rated].strip(' "')) for line in lines)


def read_table(path: Path, likeness: Callable[[list[str]], int]) -> Table:
    """With the separator and the first row that score highest as a header."""
    text, best, most = _read_text(path), Table(path, [[]], 0, ","), 0
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            rows = list(reader)
        except csv.Error:
            if most:
                continue
            raise InputError(f"{path} cannot be read as CSV at line {reader.line_num}; close its quotes.") from None
        for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
            if (found := likeness(row)) > most:
                best, most = Table(path, rows, index, separator), found
    return best


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than a file of ratings may be ({MAX_BYTES >> 20} MB); check the path.")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):  # a workbook
        raise InputError(f"{path} is not a text file; in the spreadsheet, save it as CSV UTF-8.")
    try:
        return data.decode(json.detect_encoding(data))  # which tells the forms of Unicode apart, and guesses no other
    except UnicodeDecodeError:
        raise InputError(f"{path} is not Unicode text; in the spreadsheet, save it as CSV UTF-8.") from None


def heading(cell: str) -> str:
    """`Participant ID` and `Similarity (0-6)` name the columns that they begin with."""
    return fold(re.sub(r"[([].*|[\s_-]id\s*$", "", cell, flags=re.IGNORECASE), True)


def question_number(cell: str) -> int | None:
    """Of a heading such as `Q3`, `Q3. The character...` or `3、The character...`."""
    found = re.match(r"q(\d{1,4})(?:[.:)、\s]|$)|(\d{1,4}) ?[.:)、] ?\D", fold(cell))
    return int(found[1] or found[2]) if found else None


def count_questions(row: list[str]) -> int:
    return sum(question_number(cell) is not None for cell in row)


def fold(text: str, words: bool = False) -> str:
    """Without letter case. With `words`, also without what lies between them."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub(r"[ _\ufeff-]+", "", plain) if words else plain


def is_blank(cell: str) -> bool:
    return fold(cell) in _BLANKS


def number_in(cell: str) -> float | None:
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain := fold(cell)) else None


def score(cell: str, place: str, lowest: int = 0) -> float:
    """`lowest` is the number that the file writes for a rating of 0."""
    if (value := number_in(cell)) is None or not 0 <= value - lowest <= TOP_RATING:
        raise InputError(
            f"{place} is {reprlib.repr(cell)}; give a rating from {lowest} to {lowest + TOP_RATING}, or leave it empty."
        )
    return value - lowest
