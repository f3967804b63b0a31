import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.render.figures import CAMERA, CORNERS, FACES, draw_still
from vidanimator.formats.mesh.pieces import merge
from vidanimator.formats.vrm.mtoon import read_toon
from vidanimator.model.mesh import NORMAL, Material, Mesh, TextureMap, Toon
from vidanimator.render.looks import LOOKS, Light
from vidanimator.render.scene import Scene
from vidanimator.render.shading.environment import directions

GREY = Material(colour=(0.5, 0.5, 0.5, 1), roughness=1)
WALL = Mesh(CORNERS, FACES, uvs=(np.array([[0.0, 1], [1, 1], [1, 0], [0, 0]]),), materials=(GREY,))


def lit(mesh, towards=(0, 0.2, 1), strength=0.7, **scene):
    look = replace(LOOKS["custom"], key=Light(towards, "#ffffff", strength), fills=())
    return draw_still(mesh, CAMERA, 64, 64, Scene(look, **scene)).astype(int)


@pytest.mark.parametrize(("texel", "side"), [((218, 128, 218), (1, 0.1, 0.4)), ((128, 218, 218), (0, 1, 0.4))])
def test_a_normal_map_turns_a_surface_to_the_right_or_upward(texel, side):
    Image.new("RGB", (2, 2), texel).save(image := io.BytesIO(), "png")
    bumped = replace(WALL, materials=(replace(GREY, maps=(TextureMap(NORMAL, 0),)),), images=(image.getvalue(),))
    assert lit(bumped, side)[32, 32, 0] > lit(WALL, side)[32, 32, 0] + 15


def test_a_corner_gets_less_ambient_light():
    shelf = replace(WALL, vertices=np.array([[-1.0, 1, 0], [1, 1, 0], [1, 1, 0.5], [-1, 1, 0.5]]))
    cornered, alone = lit(merge([WALL, shelf]), strength=0), lit(WALL, strength=0)
    assert cornered[33, 32, 0] < alone[33, 32, 0] - 10
    assert cornered[45, 32, 0] == pytest.approx(alone[45, 32, 0], abs=3)


def test_a_mirror_shows_what_is_behind_the_camera():
    mirror = replace(WALL, materials=(Material(metallic=1, roughness=0),))
    red, _, blue = lit(mirror, (1, 1, 0), surroundings=np.where(directions()[:, 2:] > 0, [1, 0, 0], [0, 0, 1.0]))[
        26, 32
    ]
    assert red > blue + 25


def test_mtoon_is_in_its_shade_s_colour_away_from_the_light_though_it_falls_back_to_unlit():
    toon = Toon((0.6, 0, 0), False, 0, 0.9, 0, (0, 0, 0))
    wall = replace(WALL, materials=(replace(GREY, toon=toon, extensions={"KHR_materials_unlit": {}}),))
    assert np.ptp(lit(wall)[32, 32]) < 10 < 60 < np.ptp(lit(wall, (0, 1, -1))[32, 32])


def test_both_versions_of_mtoon_read_alike():
    new = {"shadeColorFactor": [0.214, 1, 0], "shadingShiftFactor": -0.1, "outlineWidthMode": "worldCoordinates"}
    new = {"materials": [{"extensions": {"VRMC_materials_mtoon": new | {"outlineWidthFactor": 0.002}}}]}
    numbers = {"_ShadeShift": 0, "_ShadeToony": 0.8, "_OutlineWidth": 0.2, "_OutlineWidthMode": 1}
    old = {"shader": "VRM/MToon", "floatProperties": numbers, "vectorProperties": {"_ShadeColor": [0.5, 1, 0, 1]}}
    old = {"materials": [{}], "extensions": {"VRM": {"materialProperties": [old]}}}
    ours, theirs = (np.hstack(list(vars(read_toon(each, 0)).values())) for each in (old, new))
    assert ours == pytest.approx(theirs, abs=1e-3) and read_toon({"materials": [{}]}, 0) is None
