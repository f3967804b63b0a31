import wave

import av
import numpy as np
import pytest

from vidanimator.character.animation import Animation, Skin
from vidanimator.character.mesh import Material, Mesh
from vidanimator.render.camera import Camera
from vidanimator.render.movie import render_movie
from vidanimator.render.picture import draw_still
from vidanimator.render.settings import RenderSettings

RED = Material(colour=(0.578, 0.0, 0.0, 1.0), extensions={"KHR_materials_unlit": {}})  # sRGB (200, 0, 0)
FACES = np.array([[0, 1, 2], [0, 2, 3]])
SQUARE = Mesh(np.array([[-1.0, 0, 0], [1, 0, 0], [1, 2, 0], [-1, 2, 0]]), FACES, materials=(RED,))
CAMERA = Camera(np.array([0, 1, 2.0]), np.array([0, 1, 0.0]), 90.0)


def test_square_has_its_size_and_colour():
    red = (draw_still(SQUARE, CAMERA, 64, 64) == (200, 0, 0)).all(axis=2)
    assert red[16:48, 16:48].all()
    assert red.sum() == 32 * 32


def test_face_that_passes_behind_the_eye_is_clipped():
    ground = Mesh(np.array([[-9, 0.5, 9], [9, 0.5, 9], [9, 0.5, 0], [-9, 0.5, 0]]), FACES, materials=(RED,))
    red = (draw_still(ground, CAMERA, 64, 64) == (200, 0, 0)).all(axis=2)
    assert red[40:].all()
    assert not red[:40].any()


def test_movie_has_true_colour_and_sound_in_step(tmp_path):
    samples = np.zeros(3 * 44100, np.int16)
    samples[66150:70000] = 20000 * np.sin(np.arange(3850) / 5)  # a beep at 1.5 s
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    skin = Skin(("Hips",), (-1,), (0,), np.zeros((1, 3)), np.zeros((4, 4), int), np.tile([1.0, 0, 0, 0], (4, 1)))
    animation = Animation(skin, 30.0, 1.0, np.tile([0, 0, 0, 1.0], (30, 1, 1)), np.zeros((30, 1, 3)))
    path = tmp_path / "a.mp4"
    render_movie(SQUARE, animation, path, RenderSettings(127, 72), tmp_path / "a.wav")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(path) as movie:
        frames = list(movie.decode(video=0))
    assert (len(frames), frames[0].width, frames[0].format.name, frames[0].colorspace) == (30, 128, "yuv420p", 1)
    assert frames[0].to_ndarray(format="rgb24")[36, 64].tolist() == pytest.approx((200, 0, 0), abs=4)
    with av.open(path) as movie:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in movie.decode(audio=0)])
    assert np.argmax(np.abs(sound) > 0.1) / 48000 == pytest.approx(0.5, abs=0.005)
    assert len(sound) / 48000 == pytest.approx(1, abs=0.03)
