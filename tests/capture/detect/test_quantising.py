import numpy as np
import pytest

from vidanimator.capture.detect.blazepose import LANDMARK_SIZE, SILHOUETTE, BlazePose, lightened
from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.detect.litert import load_model, run_model
from vidanimator.capture.detect.model_files import model_files
from vidanimator.capture.detect.pruning import without_output
from vidanimator.capture.detect.search import look, search_regions
from vidanimator.formats.video.reader import read_pixels
from vidanimator.sample_files import SAMPLE_VIDEO

FILES = model_files(None)


@pytest.fixture(scope="module")
def crops():
    model, frames = BlazePose(*FILES, fast=True), [Frame(*each[1:]) for each in read_pixels(SAMPLE_VIDEO, 0, 3, 1.1)]
    found = [look(model, frame, False, [], search_regions(*frame.size)[:1])[0] for frame in frames]
    return [each.next_crop.cut(frame, LANDMARK_SIZE) for each, frame in zip(found, frames, strict=True)]


@pytest.mark.parametrize("file", FILES[1:], ids=lambda file: file.stem)
@pytest.mark.parametrize("light", [1, 0.2, 2.5])
def test_a_model_in_eight_bits_sees_what_it_saw_in_floats(crops, file, light):
    whole, rounded = load_model(file, LANDMARK_SIZE), load_model(file, LANDMARK_SIZE, lightened)
    assert any(tensor["dtype"] == np.int8 for tensor in rounded.get_tensor_details())
    exact, near = (
        np.array([run_model(model, np.minimum(light * crop, 1))[0].reshape(-1, 5)[11:33, :2] for crop in crops])
        for model in (whole, rounded)
    )
    assert np.median(np.linalg.norm(exact - near, axis=-1)) < 1.5  # pixels of the crop


def test_a_model_that_was_not_measured_stays_in_floats():
    other = FILES[1].read_bytes() + bytes(4)
    assert lightened(other) == without_output(other, SILHOUETTE)
