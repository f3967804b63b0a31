"""The fixture has a study as the first release built it, synthetic answers that it saved, and its summary of them.

synthetic-1 rated both clips, synthetic-2 could not play one, and synthetic-3 stopped after one.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from vidanimator.errors import InputError
from vidanimator.study.analysis import analyse_study
from vidanimator.study.app import create_app
from vidanimator.study.questionnaire import read_questionnaire
from vidanimator.study.responses import Responses


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "version_1" / "study", tmp_path / "study")


def analysed(folder):
    return analyse_study(folder, folder.with_name("analysis"), None, [])[0]


def test_it_is_analysed_whole(folder):
    then, now = json.loads((folder / "summary.json").read_text()), analysed(folder)
    assert now["participants"] == 3 and then["exclusions"].items() <= now["exclusions"].items()
    for measure in "similarity", "smoothness":
        for figure, value in then[measure].items():
            assert now[measure][figure] == pytest.approx(value)
    people = (folder.with_name("analysis") / "participants.csv").read_text(encoding="utf-8-sig")
    assert people.count(",Never,Synthetic comment 很好") == 2 and ",40,Never," in people


def test_it_is_served_on(folder):
    study = read_questionnaire(folder)
    with closing(Responses(folder / "responses.db", study)) as responses:
        client = TestClient(create_app(study, folder / "stimuli", responses))
        sitting = client.get("/api/sitting?participant=synthetic-3").json()
        assert len(sitting["progress"]["answers"]) == 6 and sitting["study"]["wording"]["lowest"] == "Not at all"
        events = [{"kind": "played", "about": clip.id} for clip in study.clips]
        events += [{"kind": "answer", "about": question, "value": 6} for question in study.ratings()]
        for event in *events, {"kind": "finish"}:
            assert client.post("/api/events", json={"participant": "synthetic-3", **event}).status_code == 204
    summary = analysed(folder)
    assert (summary["similarity"]["refined_mean"], summary["unfinished"]) == (pytest.approx((3 + 4 + 6) / 3), 0)


def test_a_category_corrected_by_a_later_build_reaches_the_analysis(folder):
    built = folder / "study.json"
    built.write_text(built.read_text().replace('"other"', '"animal"'))
    assert list(analysed(folder)["categories"]) == ["animal", "humanoid"]
    built.write_text(built.read_text().replace("clip-", "another-"))  # no longer the study that was answered
    assert list(analysed(folder)["categories"]) == ["humanoid", "other"]


def test_an_analysis_leaves_no_earlier_participants_and_replaces_no_file_of_the_user_s(folder):
    analysed(folder)
    out, sheet = folder.with_name("analysis"), folder / "sheet.csv"
    shutil.copy(out / "ratings.csv", sheet)
    assert (out / "participants.csv").exists()
    analyse_study(sheet, out, None, ["synthetic-3"])
    assert not (out / "participants.csv").exists()
    (out / "ratings.csv").write_text("my own")
    with pytest.raises(InputError, match=r"ratings\.csv has been changed"):
        analysed(folder)
    assert (out / "ratings.csv").read_text() == "my own"
