"""Ratings from a CSV file with a row for each participant, case and method."""

import reprlib
from pathlib import Path

from vidanimator.errors import InputError
from vidanimator.study.questionnaire import MEASURES, METHODS, SIDES
from vidanimator.study.ratings import COLUMNS, Rating
from vidanimator.study.table import Table, count_questions, fold, heading, is_blank, read_table, score


def read_ratings(path: Path) -> list[Rating]:
    ratings: dict[tuple[str, str, str], tuple[int, Rating]] = {}
    spellings: dict[tuple[str, str], str] = {}
    categories: dict[str, tuple[int, str]] = {}
    table = read_table(path, lambda row: len(set(map(heading, row)) & set(COLUMNS)))
    columns = _columns(table)
    for number, row in table.records(list(columns.values())):
        place, cells = f"{path}, row {number}", {name: row[column] for name, column in columns.items()}
        for name in COLUMNS[:4]:
            if not cells[name]:
                raise InputError(f"{place}: {name} is empty; fill in every row, and remove totals and notes.")
        participant, case, category = (
            spellings.setdefault((name, fold(cells[name], name == "category")), cells[name]) for name in COLUMNS[:3]
        )
        if (method := fold(cells["method"])) not in METHODS:
            raise InputError(f"{place}: method is {reprlib.repr(cells['method'])}; write baseline or refined.")
        scores = {name: score(cells[name], f"{place}: {name}") for name in MEASURES if not is_blank(cells[name])}
        first, known = categories.setdefault(case, (number, category))
        if known != category:
            raise InputError(
                f"{place}: case {case} is in {category}, but in {known} in row {first}; keep one category."
            )
        rating = Rating(participant, case, category, method, scores)
        if (first := ratings.setdefault((participant, case, method), (number, rating))[0]) != number:
            raise InputError(f"{place}: {participant} already rated {case} ({method}) in row {first}; keep one row.")
    return [rating for _, rating in ratings.values()]


def _columns(table: Table) -> dict[str, int]:
    columns = {name: column for name in COLUMNS if (column := table.column(name)) is not None}
    if missing := [name for name in COLUMNS if name not in columns]:
        if count_questions(read_table(table.path, count_questions).header) >= len(SIDES) * len(MEASURES):
            raise InputError(
                f"{table.path} has numbered questions, like a survey platform's export; name the study's folder "
                "with --key."
            )
        raise InputError(
            f"{table.path} has no column named {', '.join(missing)}; the first row should name every column."
        )
    return columns
