import subprocess
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image

from vidanimator.errors import InputError
from vidanimator.formats.meshes import read_mesh

POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
TEXTURED = "mtllib A.MTL\n" + POINTS + "vt 0 0\nvt 1 0\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3\n"


def shape(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


@pytest.mark.parametrize("name", ["avocado.obj", "dinosaur_kaiju.glb", "trex.stl", "cactus.gltf"])
def test_shape_matches_another_reader(data, name):
    path = data / "characters/unrigged" / name
    ours, theirs = shape(read_mesh(path)), trimesh.load_mesh(path)
    assert ours.bounds == pytest.approx(theirs.bounds, abs=1e-4)
    assert ours.area == pytest.approx(theirs.area, rel=1e-2)


def test_quantised_mesh_matches_its_original(data):
    packed, plain = data / "formats/gltf/horse_quantized.glb", data / "characters/unrigged/horse.glb"
    assert shape(read_mesh(packed)).bounds == pytest.approx(shape(read_mesh(plain)).bounds, abs=2e-3)


def test_mirrored_nested_nodes_keep_faces_outward(tmp_path):
    scene = trimesh.Scene()
    scene.graph.update("mirror", matrix=np.diag([-0.01, 0.01, 0.01, 1]))
    shift = trimesh.transformations.translation_matrix((100, 0, 0))
    scene.add_geometry(trimesh.creation.box((100, 100, 100)), parent_node_name="mirror", transform=shift)
    scene.export(tmp_path / "a.glb")
    mesh = read_mesh(tmp_path / "a.glb")
    assert shape(mesh).volume == pytest.approx(1)
    assert np.sum(mesh.normals * (mesh.vertices - (-1, 0, 0)), axis=1) == pytest.approx(0.5)


def test_the_usual_formats_and_pose_patches_import_no_other_formats_libraries():
    modules = "vidanimator.formats.meshes, vidanimator.formats.gltf.writer, vidanimator.edits.pose"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"trimesh", "ufbx", "DracoPy", "numba", "av", "scipy.interpolate"} & set(loaded)


def test_concave_polygon_keeps_its_area(tmp_path):
    (tmp_path / "a.obj").write_text("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6")
    assert shape(read_mesh(tmp_path / "a.obj")).area == pytest.approx(3)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_texture_is_found_in_another_case_behind_backslashes(tmp_path, listener, ending):
    (tmp_path / "maps").mkdir()
    Image.new("RGB", (2, 2), "red").save(tmp_path / "maps/my skin.png")
    (tmp_path / "a.obj").write_text(TEXTURED, "utf-8-sig", newline=ending)
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd -bm 1 .\\Maps\\My Skin.PNG\n", "utf-8-sig", newline=ending)
    mesh = read_mesh(tmp_path / "a.obj", listener)
    assert mesh.images == ((tmp_path / "maps/my skin.png").read_bytes(),)
    assert mesh.uvs[0].tolist() == [[0, 1], [1, 1], [0, 0]]
    assert all(
        any(x.exists() and x.samefile(tmp_path / y) for x in listener.files) for y in ("a.mtl", "maps/my skin.png")
    )


def test_texture_is_found_with_its_accents_spelt_as_macos_spells_them(tmp_path):
    Image.new("RGB", (2, 2), "red").save(tmp_path / "te\N{COMBINING CIRCUMFLEX ACCENT}te.png")
    (tmp_path / "a.obj").write_text(TEXTURED)
    (tmp_path / "a.mtl").write_text("newmtl skin\nmap_Kd tête.png\n", "utf-8")
    assert len(read_mesh(tmp_path / "a.obj").images) == 1


def test_every_place_that_could_change_the_result_is_reported_before_it_is_read(tmp_path, listener):
    (tmp_path / "a.obj").write_text(TEXTURED.replace("A.MTL", "a.mtl"))
    (tmp_path / "maps").mkdir()

    def read_file(path):
        listener.files.append(path.relative_to(tmp_path).as_posix())
        if path.name == "a.mtl":
            path.write_text("newmtl skin\nmap_Kd maps/skin.png")

    listener.read_file = read_file
    read_mesh(tmp_path / "a.obj", listener)
    assert set(listener.files) == {"a.mtl", "maps/skin.png", "maps", "skin.png", ".", "textures/skin.png"}


def test_warnings_hold_neither_the_mesh_s_name_nor_a_folder(tmp_path, listener):
    (tmp_path / "secret.obj").write_text(TEXTURED)
    (tmp_path / "a.mtl").write_bytes(b"newmtl skin\nmap_Kd C:\\Users\\secret\\sk\xefn.png")
    read_mesh(tmp_path / "secret.obj", listener)
    (warning,) = listener.warnings
    assert "texture sk\N{REPLACEMENT CHARACTER}n.png" in warning and "secret" not in warning


@pytest.mark.parametrize("name", ["gone.png", "notes.txt", "notes.png"])
def test_texture_that_is_no_image_is_named_and_left_out(tmp_path, listener, name):
    for file, text in {
        "notes.txt": "x",
        "notes.png": "x",
        "a.obj": TEXTURED,
        "a.mtl": f"newmtl skin\nmap_Kd {name}",
    }.items():
        (tmp_path / file).write_text(text)
    assert read_mesh(tmp_path / "a.obj", listener).images == ()
    assert name in listener.warnings[0]


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("a.obj", "", "empty"),
        ("a.obj", "# nothing", "no mesh"),
        ("a.obj", POINTS, "point cloud"),
        ("a.obj", POINTS + "v nan 0 0\nf 1 2 4", "NaN"),
        ("a.obj", POINTS + "f 1 2 9", "does not hold"),
        ("a.obj", "v 0,5 0 0", "line 1"),
        ("a.glb", "hello", "damaged"),
        ("a.fbx", POINTS + "f 1 2 3", "not an FBX"),
        ("a.stl", "solid a\nfacet", "cut short"),
        ("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nelement face 2000001\nend_header\n", "2,000,000"),
    ],
)
def test_bad_files_are_refused(tmp_path, name, text, fault):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name} .*{fault}"):
        read_mesh(tmp_path / name)
