"""Exports laid out as Qualtrics and WenJuanXing write them. Every answer is synthetic."""

import csv
import json

import pytest

from vidanimator.errors import InputError
from vidanimator.study.platform_export import read_platform_export
from vidanimator.study.sheets import question_sheets

WHOLE_SCALE, MIDDLE = {"baseline": 0, "refined": 6}, {"baseline": 2, "refined": 4}


@pytest.fixture
def asked(study):
    """Each rating's text and method, in the sheet's order."""
    sheet, key = (list(csv.DictReader(data.decode().splitlines())) for data in question_sheets(study))
    texts = {row["question"]: row["text"] for row in sheet}
    return [(texts[row["question"]], row["method"]) for row in key]


@pytest.fixture
def read(study, tmp_path):
    def run(rows):
        """The set of ratings that each method got, and what was read."""
        with (tmp_path / "export.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
        collected = read_platform_export(tmp_path / "export.csv", study)
        given = {(each.method, value) for each in collected.ratings for value in each.scores.values()}
        assert len(given) == 2
        return dict(given), collected

    return run


def qualtrics(asked, ratings, lowest=None, numbers=None):
    """With consent as Q1 and one preview. Given `lowest`, it holds codes; otherwise labels."""
    texts = ["I agree to take part", *(text for text, _ in asked), "Comments?"]
    names = ["Status", "ResponseId", *(f"Q{n}" for n in numbers or range(1, len(texts) + 1))]
    answers = [ratings[method] + (lowest or 0) for _, method in asked]
    real, preview, yes = ("IP Address", "Survey Preview", "Yes") if lowest is None else (0, 1, 1)
    return [
        names,
        ["Response Type", "Response ID", *texts],
        [json.dumps({"ImportId": name}) for name in names],
        [preview, "R_synthetic0", yes, *[3] * len(asked), ""],
        [real, "R_synthetic1", yes, *answers, "Fine"],
    ]


@pytest.mark.parametrize(("ratings", "lowest"), [(MIDDLE, None), (WHOLE_SCALE, 0), (WHOLE_SCALE, 1)])
@pytest.mark.parametrize("numbers", [None, range(90, 0, -3)])
def test_qualtrics_with_its_own_numbering_codes_and_previews(read, asked, ratings, lowest, numbers):
    given, collected = read(qualtrics(asked, ratings, lowest, numbers))
    assert given == ratings
    assert (collected.participants, collected.previews) == (["R_synthetic1"], 1)


@pytest.mark.parametrize("lowest", [0, 1])
def test_codes_that_reach_neither_end_of_the_scale_are_refused(read, asked, lowest):
    with pytest.raises(InputError, match="from 0 or from 1; export it again"):
        read(qualtrics(asked, MIDDLE, lowest))


def test_questions_in_another_order_are_refused(read, asked):
    with pytest.raises(InputError, match=r"Q\d+ asks .* unlike"):
        read(qualtrics(asked[::-1], MIDDLE))


def test_without_texts_the_numbers_count_and_a_shift_is_refused(read, asked):
    header, answers = ["participant", *(f"Q{n}" for n in range(1, 31))], [MIDDLE[method] for _, method in asked]
    assert read([header, ["synthetic", *answers, "Fine", 5]])[0] == MIDDLE
    with pytest.raises(InputError, match="shifted the numbering"):
        read([header, ["synthetic", 1, *answers, "Fine"]])


@pytest.mark.parametrize(("ratings", "lowest"), [(MIDDLE, 0), (WHOLE_SCALE, 1)])
def test_wenjuanxing(read, asked, ratings, lowest):
    texts = ["年龄", *(text for text, _ in asked)]
    answers = [ratings[method] + lowest for _, method in asked]
    header = ["序号", "所用时间", *(f"{n}、{text}" for n, text in enumerate(texts, 1))]
    given, collected = read([header, [1, "60秒", 30, *answers], [2, "60秒", 30, "(跳过)", *answers[1:]]])
    assert (given, collected.participants) == (ratings, ["1", "2"])
