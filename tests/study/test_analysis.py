import csv
import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from vidanimator.cli.commands import commands
from vidanimator.errors import InputError
from vidanimator.study.ratings import Rating
from vidanimator.study.sheets import question_sheets
from vidanimator.study.spreadsheet import read_ratings
from vidanimator.study.statistics import compare

EXAMPLE = Path(__file__).parents[2] / "examples" / "synthetic-ratings.csv"
HEADER = "participant,case,category,method,similarity,smoothness\n"
CLEAN = HEADER + "".join(
    f"synthetic-{name},{case},{category},{method},{first},{second}\n"
    for name, case, category, method, first, second in [
        ("a", "fox", "humanoid", "baseline", 1, 3),
        ("a", "fox", "humanoid", "refined", 2, 3),
        ("b", "fox", "humanoid", "baseline", 2, 4),
        ("b", "fox", "humanoid", "refined", 4, 4),
        ("c", "fox", "humanoid", "baseline", 0, 6),
        ("c", "fox", "humanoid", "refined", 5, 6),
        ("c", "café", "non-humanoid", "baseline", 4, 0),
        ("c", "café", "non-humanoid", "refined", 5, 0),
    ]
)


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def analyse(text, *options):
    Path("r.csv").write_text(text, encoding="utf-8")
    CliRunner().invoke(commands, ["study", "analyse", "r.csv", *options], catch_exceptions=False)
    return json.loads(Path("analysis/summary.json").read_text())


def test_figures_against_a_calculation_by_hand():
    summary = analyse(CLEAN)
    # The participants' means are 1, 2, 2 and 2, 4, 5, so the differences are 1, 2, 3.
    found, t = summary["similarity"], 2 * math.sqrt(3)
    expected = {"baseline_mean": 5 / 3, "refined_mean": 11 / 3, "t": t, "p": 1 - t / math.sqrt(2 + t * t)}
    expected |= {"difference_sd": 1, "cohens_dz": 2, "wilcoxon_w": 0, "wilcoxon_p": 2 / 8, "rank_biserial": 1}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["difference_ci"] == pytest.approx([2 - 4.302653 / math.sqrt(3), 2 + 4.302653 / math.sqrt(3)])
    assert (summary["smoothness"]["t"], summary["smoothness"]["wilcoxon_p"]) == (None, None)
    assert summary["categories"]["non-humanoid"]["similarity"]["refined_mean"] == 5
    assert Path("analysis/report.html").read_text(encoding="utf-8").count("<svg") == 2


def test_the_wilcoxon_p_with_ties_counts_every_assignment_of_signs():
    differences = np.array([1, 1, -1, 2, 2, 3, -2, 1, 3, 0])
    ratings = [
        Rating(f"synthetic-{n}", "fox", "x", method, {"similarity": 3 + step * (method == "refined")})
        for n, step in enumerate(differences)
        for method in ("baseline", "refined")
    ]
    ranks = stats.rankdata(np.abs(differences[:-1]))
    sums = np.abs(np.array(list(itertools.product([-1, 1], repeat=9))) @ ranks)
    expected = np.mean(sums >= abs(np.sign(differences[:-1]) @ ranks))
    assert compare(ratings, "similarity")["wilcoxon_p"] == pytest.approx(expected)


def test_exclusions_are_counted_and_leave_the_rest_alone():
    more = "synthetic-a,café,non-humanoid,refined,6,\nsynthetic-d,fox,humanoid,refined,6,6\n"
    more += "pilot,fox,humanoid,baseline,6,6\npilot,fox,humanoid,refined,0,0\n"
    summary = analyse(CLEAN + more, "--exclude", "Pilot")
    assert list(summary["exclusions"].values()) == [0, 1, 3, 1, 1, 0]
    assert summary["similarity"] == analyse(CLEAN)["similarity"]


def test_the_example_and_its_export_agree():
    summary = analyse(EXAMPLE.read_text().replace("synthetic-01", "=synthetic<b>").replace("flower", "<b>"))
    exported = Path("analysis/ratings.csv").read_text()
    assert "\n'=synthetic<b>," in exported and "<b></" not in Path("analysis/report.html").read_text(encoding="utf-8")
    assert summary["participants"] == 12 and analyse(exported) == summary


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(";4\n", ";4,0\n").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        ("sep=,\nSynthetic ratings,,,,,\n\n" + CLEAN.replace("\n", ",,\n,,,,,\n") + HEADER).encode(),
        CLEAN.replace(",", " , ").replace("refined", "REFINED").replace("participant", "Participant ID").encode(),
        CLEAN.replace("similarity", "Similarity (0-6)").replace("non-humanoid,ref", "Non humanoid,ref").encode(),
        "\n".join('"' + '","'.join(["note", *line.split(",")[::-1]]) + '"' for line in CLEAN.splitlines()).encode(),
    ],
)
def test_a_file_as_spreadsheets_save_it(saved):
    Path("clean.csv").write_text(CLEAN, encoding="utf-8")
    Path("saved.csv").write_bytes(saved)
    assert read_ratings(Path("saved.csv")) == read_ratings(Path("clean.csv"))


def test_names_in_other_scripts_are_read_from_unicode_and_never_guessed():
    text = CLEAN.replace("café", "fern").replace("fox", "栗狡饺杯")
    Path("saved.csv").write_text(text, encoding="utf-8")
    assert read_ratings(Path("saved.csv"))[0].case == "栗狡饺杯"
    Path("saved.csv").write_text(text, encoding="gbk")
    with pytest.raises(InputError, match="save it as CSV UTF-8"):
        read_ratings(Path("saved.csv"))


def test_a_legend_holds_a_long_name_whole():
    analyse(CLEAN.replace("non-humanoid", name := "characters with more or fewer limbs than a person"))
    assert f">{name}</text>" in Path("analysis/categories.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("4,4", "4,7"), "row 5: smoothness is '7'"),
        ("Title\n\n" + CLEAN.replace("1,3", "-1,3"), "row 4: similarity is '-1'"),
        (CLEAN.replace("1,3", "good,3"), "row 2: similarity is 'good'"),
        (CLEAN.replace("1,3", "1,5,3"), "row 2: there are more cells"),
        (CLEAN.replace("refined,2", "ours,2"), "row 3: method is 'ours'"),
        (CLEAN.replace("refined,2", "baseline,2"), "row 3: .* already rated fox .* in row 2"),
        (CLEAN.replace("humanoid,refined,2", "animal,refined,2"), "row 3: case fox is in animal"),
        (CLEAN + ",,,,2.9,3.3\n", "row 10: participant is empty"),
        (CLEAN.replace("smoothness", "smooth"), "no column named smoothness"),
        (CLEAN.replace("ness", "ness,notes").replace("4,4", '4,4,"he said ok'), "row 5: a quote is not closed"),
        ("PK\3\4", "save it as CSV"),
        ("participant,Q1,Q2,Q3,Q4\nsynthetic,1,2,3,4", "with --key"),
        (HEADER, "nobody has rated"),
    ],
)
def test_refusals_name_the_row_and_write_nothing(text, message):
    with pytest.raises(InputError, match=message):
        analyse(text)
    assert not Path("analysis").exists()


def test_notes_on_several_lines_and_a_platforms_extra_headers_change_nothing():
    clean = analyse(CLEAN)
    assert analyse(CLEAN.replace("ness", "ness,notes").replace("4,4", '4,4,"one\na, b, c, d, e, f, g"')) == clean
    extra = "Who,Which,Kind,Side,Alike?,Smooth?\n" + ",".join(['"{""ImportId"":""QID1""}"'] * 6) + "\n"
    assert analyse(CLEAN.replace(HEADER, HEADER + extra)) == clean


def test_the_sheet_has_29_questions_and_its_answers_come_back_through_the_key(study, built):
    sheet, key = (list(csv.DictReader(data.decode().splitlines())) for data in question_sheets(study))
    assert len([row for row in sheet if row["question"].startswith("Q")]) == 29
    assert not any(word in str(sheet) for word in ("baseline", "refined", "case0", "humanoid"))
    texts, clips = {row["question"]: row["text"] for row in sheet}, {clip.id: clip for clip in study.clips}
    for row in key:
        assert texts[row["question"]] == f"{row['side'].title()}: {study.wording[row['measure']]}"
        assert getattr(clips[row["clip"]], row["side"]) == row["method"]
    answers = {("baseline", "similarity"): "1", ("refined", "similarity"): "6 Strongly agree"}
    export = ["participant;" + ";".join(f"{row['question']}. {texts[row['question']]}" for row in key)]
    export += [
        f"synthetic-{n};" + ";".join(answers.get((row["method"], row["measure"]), "3") for row in key) for n in "ab"
    ]
    summary = analyse("\n".join(export), "--key", "study")
    assert [
        summary[each][f"{method}_mean"] for each in ("similarity", "smoothness") for method in ("baseline", "refined")
    ] == [1, 6, 3, 3]
