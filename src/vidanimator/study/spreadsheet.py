"""Ratings from a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
import reprlib
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from bs4 import UnicodeDammit

from vidanimator.errors import InputError
from vidanimator.reports.tables import unguarded
from vidanimator.study.questionnaire import MEASURES, METHODS, TOP_RATING, Questionnaire
from vidanimator.study.ratings import COLUMNS, Rating

MAX_BYTES = 50 << 20
_SEPARATORS = ",;\t|"
_BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\N{EN DASH}", "\N{EM DASH}")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


def read_ratings(path: Path) -> list[Rating]:
    """A row for each participant, case and method."""
    ratings: dict[tuple[str, str, str], tuple[int, Rating]] = {}
    spellings: dict[tuple[str, str], str] = {}
    categories: dict[str, tuple[int, str]] = {}
    for number, cells in _records(path, COLUMNS):
        place = f"{path}, row {number}"
        for column in COLUMNS[:4]:
            if not cells[column]:
                raise InputError(f"{place}: {column} is empty; fill in every row, and remove totals and notes.")
        participant, case, category = (
            spellings.setdefault((column, _fold(cells[column], column == "category")), cells[column])
            for column in COLUMNS[:3]
        )
        if (method := _fold(cells["method"])) not in METHODS:
            raise InputError(f"{place}: method is {reprlib.repr(cells['method'])}; write baseline or refined.")
        scores = {
            name: _score(cells[name], f"{place}: {name}") for name in MEASURES if _fold(cells[name]) not in _BLANKS
        }
        first, known = categories.setdefault(case, (number, category))
        if known != category:
            raise InputError(
                f"{place}: case {case} is in {category}, but in {known} in row {first}; keep one category."
            )
        rating = Rating(participant, case, category, method, scores)
        if (first := ratings.setdefault((participant, case, method), (number, rating))[0]) != number:
            raise InputError(f"{place}: {participant} already rated {case} ({method}) in row {first}; keep one row.")
    return [rating for _, rating in ratings.values()]


def read_platform_export(path: Path, key: Sequence[tuple[str, str]], study: Questionnaire) -> list[Rating]:
    """A row for each participant, with a column for each question. `key` has each column's name and question."""
    ratings: list[Rating] = []
    questions, rows = study.ratings(), dict[str, int]()
    for number, cells in _records(path, ["participant", *(name for name, _ in key)]):
        place, participant = f"{path}, row {number}", cells["participant"]
        if not participant:
            raise InputError(f"{place}: participant is empty; fill in every row, and remove totals and notes.")
        if (first := rows.setdefault(_fold(participant), number)) != number:
            raise InputError(f"{place}: {participant} is also in row {first}; keep one row.")
        sides: dict[tuple[str, str], Rating] = {}
        for name, question in key:
            clip, method, measure = questions[question]
            rating = sides.setdefault((clip.id, method), Rating(participant, clip.case, clip.category, method, {}))
            # The ends of the scale may come back with their labels.
            cell = re.sub(
                rf"\s+({'|'.join(re.escape(study.wording[end]) for end in ('lowest', 'highest'))})$", "", cells[name]
            )
            if _fold(cell) not in _BLANKS:
                rating.scores[measure] = _score(cell, f"{place}: {name}")
        ratings += sides.values()
    return ratings


def _records(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header that are not empty, with the numbers that a spreadsheet shows for them."""
    wanted = [_fold(column, True) for column in columns]
    rows, start, separator = _table(path, columns)
    header = [_heading(cell) for cell in rows[start]]
    for column, name in zip(columns, wanted, strict=True):
        if header.count(name) > 1:
            raise InputError(f"{path}, row {start + 1}: the column {column} is there twice; keep one.")
    # Qualtrics puts each question's text, and then its `ImportId`, under the header.
    first = start + (3 if any('{"ImportId"' in cell for row in rows[start + 2 : start + 3] for cell in row) else 1)
    for number, row in enumerate(rows[first:], first + 1):
        if any(_holds_rows(cell, separator, header.index(wanted[-1])) for cell in row):
            raise InputError(f"{path}, row {number}: a quote is not closed, and swallows the rows below it; close it.")
        cells = [unguarded(cell.strip()) for cell in row] + [""] * len(header)
        if any(cells[len(header) :]):
            raise InputError(
                f"{path}, row {number}: there are more cells than columns; quote a value with a separator."
            )
        record = {column: cells[header.index(name)] for column, name in zip(columns, wanted, strict=True)}
        if any(record.values()) and list(map(_heading, record.values())) != wanted:
            yield number, record


def _holds_rows(cell: str, separator: str, rated: int) -> bool:
    """Whether a later line of the cell has a rating in the column `rated`, as no free text does."""
    lines = (line.split(separator) for line in cell.splitlines()[1:])
    return any(len(line) > rated and _NUMBER.fullmatch(line[rated].strip(' "')) for line in lines)


def _table(path: Path, columns: Sequence[str]) -> tuple[list[list[str]], int, str]:
    """The rows, the header's index, and the separator: whichever gives a header with all the columns."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than a file of ratings may be ({MAX_BYTES >> 20} MB); check the path.")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):  # a workbook
        raise InputError(f"{path} is not a text file; in the spreadsheet, save it as CSV.")
    text, missing = UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or "", list(columns)
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            rows = list(reader)
        except csv.Error:
            raise InputError(f"{path} cannot be read as CSV at line {reader.line_num}; close its quotes.") from None
        for index, row in enumerate(rows[:100]):
            found = set(map(_heading, row))
            missing = min(missing, [column for column in columns if _fold(column, True) not in found], key=len)
            if not missing:
                return rows, index, separator
    listed = ", ".join(missing[:6]) + ", ..." * (len(missing) > 6)
    raise InputError(f"{path} has no column named {listed}; the first row should name every column.")


def _heading(cell: str) -> str:
    """`Participant ID`, `Similarity (0-6)` and `Q3. The character moves...` name the columns that they begin with."""
    if numbered := re.match(r"\s*(q\d+)([.:)\s]|$)", cell, re.IGNORECASE):
        return numbered[1].lower()
    return _fold(re.sub(r"[([].*|[\s_-]id\s*$", "", cell, flags=re.IGNORECASE), True)


def _fold(text: str, words: bool = False) -> str:
    """Without letter case. With `words`, also without what lies between them."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub(r"[ _\ufeff-]+", "", plain) if words else plain


def _score(cell: str, place: str) -> float:
    cell = _fold(cell)
    if not _NUMBER.fullmatch(cell) or not 0 <= (value := float(cell.replace(",", "."))) <= TOP_RATING:
        raise InputError(f"{place} is {reprlib.repr(cell)}; give a rating from 0 to {TOP_RATING}, or leave it empty.")
    return value
