import io

import numpy as np
import pytest
import trimesh
from PIL import Image

from tests.formats.test_meshes import POINTS, TEXTURED
from vidanimator.errors import InputError
from vidanimator.formats.meshes import read_mesh
from vidanimator.model.mesh import BASE_COLOUR, METALLIC_ROUGHNESS


def dressed(folder, lines, heading=""):
    (folder / "a.obj").write_text(TEXTURED)
    (folder / "a.mtl").write_text(f"{heading}\nnewmtl skin\n{lines}\n")
    return read_mesh(folder / "a.obj")


def texels(mesh, slot):
    return np.asarray(Image.open(io.BytesIO(mesh.images[mesh.materials[0].map(slot).image])))


@pytest.mark.parametrize(("line", "alpha"), [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d 1", 1), ("d 0", 1)])
def test_mtl_opacity(tmp_path, line, alpha):
    (tmp_path / "a.obj").write_text(TEXTURED)
    (tmp_path / "a.mtl").write_text(f"newmtl skin\n{line}\n")
    (material,) = read_mesh(tmp_path / "a.obj").materials
    assert (material.colour[3], material.alpha_mode) == (alpha, "BLEND" if alpha < 1 else "OPAQUE")


def test_opacity_map_becomes_the_colour_maps_alpha(tmp_path):
    Image.new("RGB", (2, 1), "red").save(tmp_path / "leaf.png")
    Image.frombytes("L", (2, 1), bytes([0, 255])).save(tmp_path / "mask.png")
    (tmp_path / "a.obj").write_text(TEXTURED)
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd leaf.png\nmap_d mask.png\n")
    mesh = read_mesh(tmp_path / "a.obj")
    image = Image.open(io.BytesIO(mesh.images[mesh.materials[0].maps[0].image]))
    assert (mesh.materials[0].alpha_mode, np.asarray(image).tolist()) == ("MASK", [[[255, 0, 0, 0], [255, 0, 0, 255]]])


@pytest.mark.parametrize(
    ("images", "taken"),
    [(["cow_texture.png", "cow.png"], 1), (["cow.png"], 0), (["cow_a_color.png", "cow_color.png"], 0)],
)
def test_obj_with_no_materials_takes_only_a_clearly_named_texture(tmp_path, listener, images, taken):
    for name in images:
        Image.new("RGB", (2, 2), "red").save(tmp_path / name)
    path = tmp_path / "cow_low.obj"
    path.write_text(TEXTURED.partition("\n")[2].replace("usemtl skin", ""))
    assert len(read_mesh(path, listener).images) == len(listener.warnings) == taken
    assert listener.files == [tmp_path, *(tmp_path / name for name in images[:taken])]
    assert "cow" not in str(listener.warnings)


def test_an_opacity_map_is_blended_where_more_than_its_edges_are_see_through(tmp_path):
    alpha = np.tile(np.r_[[0] * 31, 80, 160, [255] * 31], (64, 1)).astype(np.uint8)
    Image.fromarray(alpha).save(tmp_path / "leaf.png")
    alpha[40:52, 40:52] = 100
    Image.fromarray(alpha).save(tmp_path / "visor.png")
    assert [dressed(tmp_path, f"map_d {x}.png").materials[0].alpha_mode for x in ("leaf", "visor")] == ["MASK", "BLEND"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
def test_material_names_match_in_any_encoding(tmp_path, encoding):
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\n{POINTS}usemtl шлем\nf 1 2 3\nusemtl плащ\nf 3 2 1\n", encoding)
    (tmp_path / "a.mtl").write_text("newmtl плащ\nKd 0 0 1\nnewmtl шлем\nKd 1 0 0\n", encoding)
    mesh = read_mesh(tmp_path / "a.obj")
    assert [mesh.materials[index].colour[:3] for index in mesh.face_materials] == [(1, 0, 0), (0, 0, 1)]
    assert mesh.materials[0].name == "шлем".encode(encoding).decode(errors="replace")


@pytest.mark.parametrize("line", ["-s 2 3 1 {}", "{} -s 2 3 1", "-clamp on {} -bm 1 -s 2 3 # a note"])
def test_a_map_s_options_may_stand_on_either_side_of_its_name(tmp_path, line):
    Image.new("RGB", (1, 1)).save(tmp_path / "v1.2 -old.png")
    (texture,) = dressed(tmp_path, "map_Kd " + line.format("v1.2 -old.png")).materials[0].maps
    assert texture.placement()[1].diagonal().tolist() == [2, 3]


def test_blender_s_names_for_roughness_and_metalness_count_only_in_its_files(tmp_path):
    Image.new("L", (1, 1), 50).save(tmp_path / "rough.png")
    Image.new("L", (1, 1), 200).save(tmp_path / "metal.png")
    lines = "map_Ns rough.png\nmap_refl metal.png"
    mesh = dressed(tmp_path, lines, "# Blender 4.2.0 MTL File: 'None'")
    assert texels(mesh, METALLIC_ROUGHNESS)[0, 0, 1:].tolist() == [50, 200]
    assert dressed(tmp_path, lines, "# 3ds Max Wavefront OBJ Exporter").materials[0].maps == ()


@pytest.mark.parametrize("name", ["grey.png", "grey.tif"])
def test_a_16_bit_grey_texture_keeps_its_shade(tmp_path, name):
    Image.fromarray(np.full((1, 1), 100 * 257, np.uint16)).save(tmp_path / name)
    mesh = dressed(tmp_path, f"map_Kd {name}\nmap_Pr {name}")
    assert texels(mesh, BASE_COLOUR)[0, 0] == texels(mesh, METALLIC_ROUGHNESS)[0, 0, 1] == 100


def test_zbrush_s_polypaint_colours_the_vertices_unless_there_is_a_texture(tmp_path):
    paint = "#MRGB ffff0000ff00ff00\n#MRGB 000000bc\n"
    (tmp_path / "a.obj").write_text(TEXTURED + paint)
    mesh = read_mesh(tmp_path / "a.obj")
    assert mesh.colours * mesh.materials[0].colour == pytest.approx(np.c_[np.diag([1, 1, 0.5]), [1] * 3], abs=0.01)
    Image.new("RGB", (1, 1)).save(tmp_path / "skin.png")
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd skin.png")
    assert read_mesh(tmp_path / "a.obj").colours is None


def test_a_file_cut_off_in_a_line_is_refused_and_one_without_a_last_line_break_is_not(tmp_path):
    path, text = tmp_path / "a.obj", trimesh.creation.icosphere(1).export(file_type="obj").strip()
    for end in [100, *range(len(text) - 400, len(text) - 380), len(text) - 3]:
        if text[end - 1] != "\n":
            path.write_text(text[:end])
            with pytest.raises(InputError, match="cut off"):
                read_mesh(path)
    path.write_text(text)
    assert len(read_mesh(path).faces) == 80
