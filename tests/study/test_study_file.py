from pathlib import Path

import pytest

from vidanimator.errors import InputError
from vidanimator.study.questionnaire import draw_sides
from vidanimator.study.study_file import read_study

CASE = "cases: [{category: humanoid, project: hero.yaml}]\n"


@pytest.fixture
def read(tmp_path):
    patch = "{kind: offset, joint: Head, rotate: [0, 9, 0]}"
    (tmp_path / "hero.yaml").write_text(f"video: a.mp4\ncharacter: b.obj\nscene: neon\npatches: [{patch}]\n")

    def read(text):
        (tmp_path / "study.yaml").write_text(text)
        return read_study(tmp_path / "study.yaml")

    return read


def sides(study):
    return [(len(each.patches), each.polish.feet, each.scene.option) for each in study.cases[0].projects.values()]


def test_the_conditions(read):
    assert sides(read(CASE)) == [(0, True, "neon"), (1, True, "neon")]
    other = read(CASE + "scene: stage\nconditions: {baseline: {polish: none}}")
    assert sides(other) == [(1, False, "stage"), (1, True, "stage")]
    assert sides(read(CASE.replace("}", ", refined: {scene: toon}}"))) == [(0, True, "neon"), (1, True, "toon")]


def test_the_example_is_valid():
    study = read_study(Path(__file__).parents[2] / "examples" / "study.yaml")
    assert [asked.kind for asked in study.questionnaire.background] == ["number", "choice"]
    assert all(case.projects["refined"].character.path.is_file() for case in study.cases)


def test_sides_are_balanced_and_depend_on_the_seed_alone():
    draws = [[left for left, _ in draw_sides(7, seed)] for seed in range(20)]
    assert {draw.count("refined") for draw in draws} == {3, 4} and len(set(map(tuple, draws))) > 5
    assert draw_sides(8, 3)[:7] == draw_sides(7, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: x", "no cases"),
        (CASE + "concent: x", "nearest valid key is consent"),
        (CASE + "scen: x", "nearest valid key is scene"),
        (CASE + "future: 1\nversion: 3", "upgrade"),
        (CASE.replace("category: humanoid, ", ""), "case 1 has no category"),
        ("cases: [{category: x, video: a.mp4}]", "case 1: The project has no character.path"),
        (CASE.replace("}", ", video: a.bvh}"), "no video to show"),
        (CASE.replace("}", "}, {category: x, project: hero.yaml}"), "two cases are named 'b-a'"),
        (CASE + "conditions: {refined: {camera: orbit}}", "differ in camera"),
        (CASE + "conditions: {refined: {video.start: 1}}", "differ in video"),
        (CASE + "background: [{question: Why, kind: choice}]", "needs options"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
