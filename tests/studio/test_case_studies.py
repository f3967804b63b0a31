"""Section 7.3 of the VidAnimator paper, by mouse and keys, on the tutorial's example projects."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.server.projects import labels, points, write_motion
from tests.studio import case_studies


@pytest.fixture
def example(serve, folder):
    """With a second of motion in the place of the video."""
    return lambda name: serve(case_studies.copy_example(name, folder, write_motion(folder / "dance.bvh")))


@pytest.fixture
def work_through(open_tab):
    def work(client, lesson):
        tab = open_tab(client, "weights")
        tab.settle()
        preview = tab.region("Preview").locator("[data-animation]")
        before = preview.get_attribute("data-animation")
        list(lesson(tab))
        tab.settle()
        assert before != preview.get_attribute("data-animation") == client.settled()["results"]["animation"]
        assert tab.selected() == 0

    return work


def test_one_arm_is_repaired_from_the_other(example, work_through):
    client = example("arm-start")
    spots, before = points(client), labels(client)
    limb = (spots[:, 0] < -0.28) & (spots[:, 1] < 0.58)
    twins = KDTree(spots).query(spots[limb] * [-1, 1, 1])[1]
    assert set(before[limb]) == {"Spine2"}
    work_through(client, case_studies.arm)
    after = labels(client)
    assert np.mean(after[limb] == np.char.replace(before[twins], "Left", "Right")) > 0.9
    assert (after == before)[spots[:, 0] > -0.22].all()
    assert set(labels(example("arm-done"))[limb]) == {"RightForeArm", "RightHand"}


def test_the_back_of_the_head_moves_from_chest_to_head(example, work_through):
    client = example("head-start")
    (_, y, z), before = points(client).T, labels(client)
    assert set(before[(y > 0.67) & (z < -0.03)]) == {"Spine2"}
    work_through(client, case_studies.head)
    assert (labels(client) == before)[y < 0.58].all()
    for repaired in client, example("head-done"):
        assert set(labels(repaired)[y > 0.66]) == {"Head"}


def test_the_flowers_stem_follows_the_left_leg_and_its_leaves_the_arms(example, work_through):
    client = example("flower-start")
    work_through(client, case_studies.flower)
    x, y, _ = points(client).T
    leaves = (y > 0.3) & (y < 0.44)
    for finished in client, example("flower-done"):
        parts = labels(finished)
        assert set(parts[y < 0.27]) == {"LeftUpLeg", "LeftLeg", "LeftFoot"}
        assert set(parts[leaves & (x > 0.07)]) == {"LeftArm", "LeftForeArm"}
        assert set(parts[leaves & (x < -0.07)]) == {"RightArm", "RightForeArm"}
