import cv2
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from vidanimator.capture.plate.alignment import View
from vidanimator.capture.plate.filling import Interval, emptied, paint_out
from vidanimator.capture.plate.flows import carried_part


def room(seed=0, shift=0.0):
    """A camera that moves sideways sees the floor, in the lower half, pass more quickly than the wall."""
    noise = gaussian_filter(np.random.default_rng(seed).normal(size=(240, 480, 4)), (5, 5, 2))
    y, x = np.indices((240, 320), np.float32)
    x += 80 + shift * (1 + (y - 120).clip(min=0) / 80)
    return cv2.remap((128 + 35 * noise / noise.std()).clip(0, 255).astype(np.uint8), x, y, cv2.INTER_LINEAR)


def view(pixels, person):
    pixels, people = pixels.copy(), np.zeros((120, 160), np.uint8)
    pixels[60:200, 2 * person + 6 : 2 * person + 34], people[27:103, person : person + 20] = (255, 0, 0, 255), 1
    return View(pixels, people, np.eye(3))


def psnr(ours, theirs, person):
    return cv2.PSNR(*(each[60:200, 2 * person + 6 : 2 * person + 34, :3] for each in (ours, theirs)))


@pytest.mark.parametrize(("step", "least"), [(0, 50), (4, 30)])
def test_the_background_comes_from_the_frames_that_show_it(step, least):
    key = emptied(view(room(), 70), [view(room(shift=step), 78), view(room(shift=2 * step), 110)], None)
    assert psnr(key.pixels, room(), 70) > least
    frame = view(room(shift=step / 2), 74)
    assert psnr(paint_out(frame, frame.people, Interval.of(key, key), 0), room(shift=step / 2), 74) > least


def test_another_shot_is_not_pasted_in_and_what_no_frame_shows_is_inpainted():
    alone, across_a_cut = (emptied(view(room(), 70), others, None).pixels for others in ([], [view(room(1), 20)]))
    assert np.array_equal(alone, across_a_cut) and psnr(alone, room(), 70) > 15


@pytest.mark.parametrize("progress", [0.3, 0.7])
def test_the_further_end_of_an_interval_is_reached_through_the_nearer(progress):
    frame, truth = view(room(shift=8 * progress), 74), room(shift=8 * progress)
    sources = Interval.of(view(room(), 10), view(room(shift=8), 130)).sources(frame, progress)
    assert sorted(share for _, share, _ in sources) == pytest.approx([0.3, 0.7])
    for end, _, flow in sources:
        assert psnr(carried_part(end.pixels, flow, np.s_[0:120, 0:160]), truth, 74) > 30


@pytest.mark.parametrize("progress", [0.3, 0.7])
def test_across_a_cut_a_frame_is_filled_from_its_own_shot(progress):
    frame, interval = view(room(1), 74), Interval.of(view(room(), 10), view(room(1), 130))
    assert psnr(paint_out(frame, frame.people, interval, progress), room(1), 74) > 45
