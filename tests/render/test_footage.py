from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.figures import dancing
from tests.render.figures import CAMERA, SQUARE, carried
from vidanimator.errors import InputError
from vidanimator.formats.images import read_image
from vidanimator.formats.video.writer import write_mp4
from vidanimator.model.footage import Plate
from vidanimator.render.camera import Camera
from vidanimator.render.footage.layouts import lay_out, source_windows
from vidanimator.render.footage.matching import matching_scene, measure_stock
from vidanimator.render.movie import Film
from vidanimator.render.settings import RenderSettings, SceneSettings
from vidanimator.render.shot import Source

SECOND = carried(SQUARE, np.zeros((30, 3)), start=1.0)
CLEAR = SceneSettings("transparent")


def counting(path, width=46, height=80, frames=25):
    """Ten levels brighter in each tenth of a second."""
    write_mp4((np.full((height, width, 3), 10 * frame, np.uint8) for frame in range(frames)), 10, path)
    return path


def is_red(pixels):
    return pixels[..., 0].astype(int) - pixels[..., 1] > 100


def filmed_by(camera, aspect=1):
    lens = camera.projection(aspect, 1) / [[aspect], [1], [1]]
    return replace(SECOND, projection=np.tile(np.c_[lens, -lens @ camera.eye], (30, 1, 1)))


@pytest.mark.parametrize("layout", ["side_by_side", "picture_in_picture"])
@pytest.mark.parametrize(("size", "shape"), [((160, 90), (46, 80)), ((90, 160), (46, 80)), ((90, 160), (80, 46))])
def test_the_source_fills_its_pane_and_is_in_step(tmp_path, layout, size, shape):
    film = Film(SECOND, RenderSettings(*size, CLEAR, layout=layout), Source(counting(tmp_path / "a.mp4", *shape)))
    pictures = np.array(list(film.pictures(np.arange(0, 30, 3))))
    assert pictures.shape == (10, size[1], size[0], 4)
    left, top, width, height = (laid := lay_out(layout, size, shape[0] / shape[1])).source
    pane = pictures[:, top + 2 : top + height - 2, left + 2 : left + width - 2, 0].astype(int)
    assert np.abs(pane - np.arange(100, 200, 10)[:, None, None]).max() < 4
    left, top, width, height = laid.characters
    assert is_red(pictures[:, top + height // 2, left + width // 2]).all()


def test_the_crop_follows_the_person_and_grows_to_hold_two():
    def standing_at(x):
        lens = np.array([[0.3, 0, 0, x], [0, -0.4, 0, 0.5], [0, 0, 0, 1]])
        return replace(dancing(), projection=np.tile(lens, (dancing().frames, 1, 1)))

    left, _, width, height = source_windows([standing_at(0.75)], np.array([1.0]), 16 / 9, (90, 160))[0]
    assert (left + width / 2, height) == pytest.approx((0.75, 1), abs=0.04)
    left, _, width, _ = source_windows([standing_at(0.2), standing_at(0.8)], np.array([1.0]), 16 / 9, (90, 160))[0]
    assert left < 0.17 and left + width > 0.83


def test_a_motion_with_no_video_has_the_neutral_human_beside_it():
    settings = RenderSettings(160, 90, SceneSettings("green"), layout="side_by_side")
    human = dancing().map_curves(lambda curve: curve[60:90])
    first, last = Film(SECOND, settings, Source(people=(human,))).pictures(np.array([0, 29]))
    assert np.mean(np.abs(first.astype(int) - last)[:, :80].max(axis=2) > 40) > 0.01
    assert is_red(first[:, 80:]).any() and not is_red(first[:, :80]).any()


def test_an_image_is_cropped_to_fill_the_picture_and_a_short_video_plays_again(tmp_path):
    Image.fromarray(np.repeat([[[0, 0, 250], [0, 250, 0], [0, 0, 250]]], 40, axis=1).repeat(40, 0).astype("u1")).save(
        image := tmp_path / "a.PNG"
    )
    (picture,) = Film(SECOND, RenderSettings(64, 64, SceneSettings("custom", image))).pictures(np.arange(1))
    assert tuple(picture[0, 2, :3]) == (0, 250, 0) and is_red(picture[32, 32])
    film = Film(SECOND, RenderSettings(64, 64, SceneSettings("custom", counting(tmp_path / "a.mp4", frames=5))))
    assert [each[0, 0, 0] for each in film.pictures(np.array([3, 12, 18]))] == pytest.approx([10, 40, 10], abs=3)
    image.write_bytes(image.read_bytes()[:60])
    with pytest.raises(InputError, match="not an image"):
        read_image(image)


@pytest.mark.parametrize("up", [(0, 1, 0), (0.3, 1, 0)])
def test_in_the_video_the_picture_has_its_size_and_the_character_its_place(tmp_path, up):
    camera = Camera(np.array([1, 1.5, 6.0]), np.array([0.5, 1, 0]), 50.0, up)
    source = Source(counting(tmp_path / "a.mp4", 200, 100))
    (picture,) = Film(filmed_by(camera, 2), RenderSettings(scene=SceneSettings("video")), source).pictures(np.arange(1))
    corners = (SQUARE.vertices - camera.eye) @ camera.projection(200, 100).T
    corners, covered = corners[:, :2] / corners[:, 2:], np.argwhere(is_red(picture))[:, ::-1] + 0.5
    assert picture.shape[:2] == (100, 200) and picture[0, 0, 0] == pytest.approx(100, abs=3)
    assert np.r_[covered.min(0), covered.max(0)] == pytest.approx(np.r_[corners.min(0), corners.max(0)], abs=2)
    assert (picture[..., 1] < 90)[~is_red(picture)].any()  # its shadow


@pytest.mark.parametrize("up", [(1, 0, 0), (-1, 0, 0), (0, -1, 0)])
def test_a_video_that_is_stored_on_its_side_comes_out_upright(tmp_path, up):
    low = filmed_by(Camera(np.array([0, 2.5, 9.0]), np.array([0, 2.5, 0]), 50.0, up))
    film = Film(low, RenderSettings(scene=SceneSettings("video")), Source(counting(tmp_path / "a.mp4", 80, 80)))
    row, column = np.argwhere(is_red(next(film.pictures(np.arange(1))))).mean(axis=0)
    assert row > 50 and column == pytest.approx(40, abs=2)


def test_a_passer_by_stays_in_front_and_a_kept_performer_has_the_character_beside_them(tmp_path):
    left_half = np.packbits(np.tile(np.arange(64) < 32, (1, 64, 1)), axis=2)
    plate = Plate(1 + np.arange(30) / 30, 30, np.array([3]), np.eye(2, 3)[None] / 64, left_half)
    source, settings = (
        Source(counting(tmp_path / "a.mp4", 80, 80), plate=plate),
        RenderSettings(scene=SceneSettings("video")),
    )
    clear, crossed = map(is_red, Film(filmed_by(CAMERA), settings, source).pictures(np.array([2, 3])))
    assert clear[40, 25] and not crossed[40, 25] and crossed[40, 55]
    settings = RenderSettings(scene=SceneSettings("video", keeps_performer=True))
    slim = carried(replace(SQUARE, vertices=SQUARE.vertices * (0.25, 0.8, 1)), np.zeros((30, 3)), start=1.0)
    (beside,) = Film(replace(slim, projection=filmed_by(CAMERA).projection), settings, source).pictures(np.arange(1))
    columns = np.argwhere(is_red(beside))[:, 1]
    assert abs(columns.mean() - 40) > 8 and 0 < columns.min() < columns.max() < 79


def test_light_and_grain_come_from_the_picture():
    ramp = np.linspace(0.3, 1, 96)[None, :, None] * np.ones((96, 1, 1))
    bright, dim = (
        matching_scene([(ramp * each).astype("u1")], CAMERA).look for each in ((250, 250, 250), (90, 60, 30))
    )
    assert dim.key.strength < 0.6 * bright.key.strength and bright.key.towards[0] > 0
    red, _, blue = bytes.fromhex(dim.key.colour[1:])
    assert red > blue + 40
    noisy = (128 + np.random.default_rng(0).normal(0, 4, (96, 96, 3))).astype("u1")
    assert measure_stock([noisy]).grain == pytest.approx(4, rel=0.2)
    assert measure_stock([(250 * ramp).astype("u1").repeat(3, 2)]).grain < 0.5


def test_a_green_backdrop_tints_the_light_only_a_little():
    green = np.full((90, 160, 3), (0, 177, 64), np.uint8)
    look = matching_scene([green], Camera(np.array([0, 1.0, 4]), np.array([0, 1.0, 0]), 40)).look
    for colour in look.key.colour, look.sky, look.bounce:
        red, strongest, _ = bytes.fromhex(colour[1:])
        assert 200 < red < strongest
