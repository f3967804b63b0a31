from dataclasses import replace

import numpy as np
import pytest

from tests.figures import dancing, held, human, transferred
from vidanimator.capture.resample import resample_motion
from vidanimator.model.human.joints import INDEX
from vidanimator.polish.quality import measure_quality
from vidanimator.reporting import Reporter


class Warnings(Reporter, list):
    warn = list.append


def test_jitter_does_not_grow_with_the_frame_rate():
    motions = [resample_motion(dancing(), 1, 4, fps) for fps in (24, 120)]
    slow, fast = (measure_quality(each, transferred(each, *human()).performers[0])["jitter"] for each in motions)
    assert fast == pytest.approx(slow, rel=0.1) and slow > 1


def test_a_stretched_leg_is_measured_and_warned_of_with_its_times():
    motion = replace(held(60), start=10)
    (performer,), warnings = transferred(motion, *human()).performers, Warnings()
    assert max(measure_quality(motion, performer, warnings).values()) == 0 and not warnings

    clip, knee = performer.clips[0], INDEX["LeftLeg"]
    clip.translations[15:46, knee] *= 3
    figures, lengths = measure_quality(motion, performer, warnings), np.linalg.norm(clip.translations[0], axis=1)
    assert figures["bone_stretch"] == pytest.approx(200 * lengths[knee] / lengths[knee : knee + 3].sum(), abs=0.01)
    assert figures["webbing"] > 1
    assert any("length" in each and "from 10.5 to 11.5 s" in each for each in warnings)
