"""Ratings from a survey platform's export: a row for each participant, and a column for each question.

A platform numbers the questions as they were entered, may write an option's place for its label, and lists the
author's previews among the answers. Each of those is undone where the file shows it, and refused where it is unclear.
"""

import re
from pathlib import Path

from vidanimator.errors import InputError
from vidanimator.study.questionnaire import TOP_RATING, Questionnaire
from vidanimator.study.ratings import Collected, Rating
from vidanimator.study.sheets import numbered_ratings, rating_text
from vidanimator.study.table import (
    Table,
    count_questions,
    fold,
    is_blank,
    number_in,
    question_number,
    read_table,
    score,
)

WENJUANXING_ID = "序号"
ID_COLUMNS = ("participant", "ResponseId", WENJUANXING_ID)
# What marks a preview or a generated test in Qualtrics' columns, as a label and as a code.
PREVIEWS = {
    "Status": {"survey preview", "survey test", "survey preview spam", "offline survey preview", "1", "2", "9", "17"},
    "DistributionChannel": {"preview", "test"},
}

Rows = dict[int, list[str]]  # by their numbers in a spreadsheet


def read_platform_export(path: Path, study: Questionnaire) -> Collected:
    table, questions = read_table(path, count_questions), study.ratings()
    columns = _rating_columns(table, study)
    who = next((column for name in ID_COLUMNS if (column := table.column(name)) is not None), None)
    if who is None:
        raise InputError(f"{path} has no column named participant; add one, with an id for each row.")
    every = dict(table.records([who, *columns.values()]))
    rows = _without_previews(table, every)
    lowest = _lowest_code(table, study, rows, list(columns.values()))
    # The ends of the scale may come back with their labels.
    label = re.compile(rf"\s+({'|'.join(re.escape(study.wording[end]) for end in ('lowest', 'highest'))})$")
    ratings: list[Rating] = []
    first_rows: dict[str, int] = {}
    for number, cells in rows.items():
        place, participant = f"{path}, row {number}", cells[who]
        if not participant:
            raise InputError(f"{place}: participant is empty; fill in every row, and remove totals and notes.")
        if (first := first_rows.setdefault(fold(participant), number)) != number:
            raise InputError(f"{place}: {participant} is also in row {first}; keep one row.")
        sides: dict[tuple[str, str], Rating] = {}
        for question, column in columns.items():
            clip, method, measure = questions[question]
            rating = sides.setdefault((clip.id, method), Rating(participant, clip.case, clip.category, method, {}))
            if not is_blank(cell := label.sub("", cells[column])):
                rating.scores[measure] = score(cell, f"{place}: Q{question_number(table.header[column])}", lowest)
        ratings += sides.values()
    return Collected(ratings, study, previews=len(every) - len(rows))


def _rating_columns(table: Table, study: Questionnaire) -> dict[str, int]:
    """Each rating's column: by the order of the questions' texts where the file has them all, or else by number."""
    ids = [question for _, question in numbered_ratings(study)]
    expected = [rating_text(study, question) for question in ids]
    numbers = {column: n for column, cell in enumerate(table.header) if (n := question_number(cell)) is not None}
    known = sorted(set(expected), key=len, reverse=True)  # one wording may begin with another
    texts = {
        column: found[0] for column in numbers if (found := [text for text in known if _asks(table, column, text)])
    }
    for order in sorted(texts, key=numbers.__getitem__), list(texts):
        if [texts[column] for column in order] == expected:
            return dict(zip(ids, order, strict=True))

    columns = [_numbered(table, numbers, number) for number in range(1, len(ids) + 1)]
    for column, text in texts.items():
        if column not in columns or text != expected[columns.index(column)]:
            raise InputError(
                f"In {table.path}, Q{numbers[column]} asks {text!r}, unlike Q{numbers[column]} of the study's "
                "questions.csv; number the ratings' columns as that sheet does."
            )
    # A question added before the ratings pushes one of them into the place of the open question.
    for column in (column for column, number in numbers.items() if number == len(ids) + 1):
        given = [cells[column] for _, cells in table.records(columns) if not is_blank(cells[column])]
        if given and all(re.match(rf"[0-{TOP_RATING + 1}]\b", cell) for cell in given):
            raise InputError(
                f"In {table.path}, Q{len(ids) + 1} holds ratings where the open question belongs, so an added "
                "question, such as consent, may have shifted the numbering; number the columns as questions.csv does."
            )
    return dict(zip(ids, columns, strict=True))


def _numbered(table: Table, numbers: dict[int, int], number: int) -> int:
    found = [column for column, each in numbers.items() if each == number]
    if len(found) != 1:
        fault = "more than one" if found else "no"
        raise InputError(f"{table.path} has {fault} column for Q{number}; number the columns as questions.csv does.")
    return found[0]


def _asks(table: Table, column: int, text: str) -> bool:
    """Whether the column's heading has this text, whatever its spacing and punctuation."""
    wanted, found = (re.sub(r"\W", "", fold(each)) for each in (text, table.title(column)))
    return bool(wanted) and wanted in found


def _without_previews(table: Table, rows: Rows) -> Rows:
    for name, marks in PREVIEWS.items():
        if table.from_qualtrics and (column := table.column(name)) is not None:
            rows = {number: cells for number, cells in rows.items() if fold(cells[column]) not in marks}
    return rows


def _lowest_code(table: Table, study: Questionnaire, rows: Rows, ratings: list[int]) -> int:
    """The number written for a rating of 0. Both platforms count options from 1 unless they are told otherwise."""
    values = {number_in(cells[column]) for cells in rows.values() for column in ratings} - {None}
    if not values or 0 in values or not (table.from_qualtrics or table.column(WENJUANXING_ID) is not None):
        return 0
    if TOP_RATING + 1 in values:
        return 1
    # These are answered in words, so a number there shows that the whole file holds codes.
    consent = next((column for column in range(len(table.header)) if _asks(table, column, study.consent)), None)
    for name, column in {"consent": consent, "Status": table.column("Status")}.items():
        if column is not None and any(number_in(cells[column]) is not None for cells in rows.values()):
            raise InputError(
                f"{table.path} holds codes, as its {name} column shows, and with no 0 or {TOP_RATING + 1} among the "
                "ratings they may count from 0 or from 1; export it again with the options' labels (choice text)."
            )
    return 0
