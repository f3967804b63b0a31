from dataclasses import replace

import numpy as np
import pytest
import trimesh

from tests.render.figures import CAMERA, CORNERS, FACES, RED, SQUARE, UNLIT, draw_still, textured
from vidanimator.model.mesh import Material, Mesh
from vidanimator.render.camera import Camera
from vidanimator.render.looks import LOOKS, Light
from vidanimator.render.raster.textures import CLAMP, MIRROR, NEAREST, REPEAT
from vidanimator.render.scene import Scene
from vidanimator.render.sets.building import set_mesh
from vidanimator.render.sets.shapes import Piece

BLACK = Scene(replace(LOOKS["green"], background="#000000"))
CLEAR = Scene(replace(LOOKS["transparent"], shadow="#ffffff"))


def draw(mesh, scene=BLACK):
    return draw_still(mesh, CAMERA, 64, 64, scene).astype(int)


def is_red(picture):
    return (picture[..., :3] == (200, 0, 0)).all(axis=2)


def test_square_has_its_size_and_colour():
    red = is_red(draw(SQUARE))
    assert red[16:48, 16:48].all()
    assert red.sum() == 32 * 32


def test_face_that_passes_behind_the_eye_is_clipped():
    red = is_red(draw(Mesh(np.array([[-9, 0.5, 9], [9, 0.5, 9], [9, 0.5, 0], [-9, 0.5, 0]]), FACES, materials=(RED,))))
    assert red[40:].all()
    assert not red[:40].any()


def test_collapsed_faces_draw_nothing():
    ends = np.random.default_rng(0).uniform(-1, 1, (200, 2, 3))
    lines = np.concatenate([ends, ends.mean(axis=1, keepdims=True)], axis=1).reshape(-1, 3)
    assert not draw(Mesh(lines, np.arange(600).reshape(-1, 3), materials=(RED,))).any()


def test_edge_mixes_light_and_alpha_is_straight():
    halfway = replace(SQUARE, vertices=CORNERS + np.array([1 / 32, 0, 0]))
    assert draw(halfway)[32, 16].tolist() == [146, 0, 0]  # half of the light, where half of the value would be 100
    assert draw(halfway, CLEAR)[32, 15:18].tolist() == [[0, 0, 0, 0], [200, 0, 0, 128], [200, 0, 0, 255]]


def test_fine_texture_is_filtered_to_its_mean_light():
    chequer = 255 * (np.indices((256, 256)).sum(axis=0) % 2)
    assert np.abs(draw(textured(chequer))[17:47, 17:47] - 188).max() <= 1


@pytest.mark.parametrize(("wrap", "padding"), [(CLAMP, "edge"), (MIRROR, "symmetric"), (REPEAT, "wrap")])
def test_a_texture_wraps_as_its_sampler_says_and_keeps_every_level(wrap, padding):
    mesh = textured(texels := np.arange(256).reshape(16, 16))
    texture = replace(mesh.materials[0].maps[0], sampler={"wrapS": wrap, "wrapT": wrap, "magFilter": NEAREST})
    mesh = replace(mesh, uvs=(2 * mesh.uvs[0] - 0.5,), materials=(replace(mesh.materials[0], maps=(texture,)),))
    picture = draw_still(mesh, CAMERA, 128, 128, BLACK)
    assert np.array_equal(picture[32:96:2, 32:96:2, 0], np.pad(texels, 8, padding))


def test_texture_coordinates_that_are_not_numbers_spoil_only_their_own_faces():
    mesh = textured([[[200, 0, 0]]])
    mesh.uvs[0][1] = np.nan
    assert is_red(draw(mesh))[17:30, 17:30].all()


@pytest.mark.parametrize(("width", "height"), [(1, 1), (3, 17), (30, 33)])
def test_a_picture_of_any_size_is_filled_to_its_edges(width, height):
    wall = replace(SQUARE, vertices=(CORNERS - (0, 1, 0)) * 9)
    assert is_red(draw_still(wall, CAMERA, width, height, BLACK)).sum() == width * height


def test_vertex_colours_blend_in_light():
    colours = np.array([[1, 0, 0, 1], [0, 0, 1, 1], [0, 0, 1, 1], [1, 0, 0, 1.0]])
    picture = draw(Mesh(CORNERS, FACES, colours=colours, materials=(Material(extensions=UNLIT),)))
    assert picture[32, 31:33].mean(axis=0) == pytest.approx((188, 0, 188), abs=1)


def test_cut_out_shows_what_is_behind_and_casts_no_shadow():
    leaf = textured([[[200, 0, 0, 0], [200, 0, 0, 255]]], alpha_mode="MASK")
    red = is_red(draw(leaf))
    assert red[16:48, 32:48].all()
    assert red.sum() == 32 * 16
    backlit = Scene(replace(LOOKS["transparent"], key=Light((0, 1, -1), "#ffffff", 1)))
    floor = draw(leaf, backlit)[58, :, 3]
    assert floor[16] < 3
    assert floor[48] > 40


@pytest.mark.parametrize("alpha", [0.25, 0.4, 0.9])
def test_blended_material_covers_its_share(alpha):
    glass = replace(SQUARE, materials=(replace(RED, colour=(1, 0, 0, alpha), alpha_mode="BLEND"),))
    assert draw(glass, CLEAR)[16:48, 16:48, 3].mean() / 255 == pytest.approx(alpha, abs=1 / 32)


def test_shadow_falls_away_from_the_light_with_a_soft_edge():
    ball = trimesh.creation.icosphere(2, 0.5).apply_translation((0, 1, 0))
    above = Camera(np.array([0, 200, 0.01]), np.zeros(3), np.degrees(2 * np.arctan(2 / 200)))  # 50 pixels a metre
    scene = Scene(replace(LOOKS["transparent"], key=Light((-1, 1, 0), "#ffffff", 1)))
    row = draw_still(Mesh(ball.vertices, ball.faces), above, 200, 200, scene)[100, :, 3].astype(int)
    tip = 100 + 50 * (1 + 0.5 * np.sqrt(2))
    assert row[:50].max() == 0
    assert np.flatnonzero(row > row[175] / 2)[-1] == pytest.approx(tip, abs=2)
    assert np.sum((row[175:] > 0.1 * row[175]) & (row[175:] < 0.9 * row[175])) >= 5


def test_set_and_character_hide_each_other_by_depth():
    def wall(z, colour, alpha=1.0):
        return Piece(CORNERS * (9, 9, 1) + (0, -5, z), FACES, np.zeros((4, 4))).coloured(colour, alpha)

    picture = draw(SQUARE, replace(BLACK, scenery=set_mesh([wall(-2, (0, 0, 1)), wall(-1, (0, 1, 0), 0.5)])))
    assert is_red(picture).sum() == 32 * 32
    assert picture[4, 4] == pytest.approx((0, 128, 128), abs=1)
    assert (draw(SQUARE, replace(BLACK, scenery=set_mesh([wall(1, (0, 0, 1))]))) == (0, 0, 255)).all()


def test_toon_has_flat_tones_inside_an_outline():
    ball = trimesh.creation.icosphere(3)
    mesh = Mesh(ball.vertices + np.array([0, 1, 0]), ball.faces, materials=(Material(colour=(0.5, 0.1, 0.1, 1)),))
    picture = draw_still(mesh, None, 320, 320, Scene(replace(LOOKS["toon"], transparent=True, shadow="#ffffff")))
    solid = picture[..., 3] == 255
    counts = np.unique(picture[solid], axis=0, return_counts=True)[1]
    assert np.sort(counts)[-2:].sum() > 0.85 * solid.sum()
    assert picture[160, solid[160]][0, :3].tobytes().hex() == LOOKS["toon"].outline[1:]
