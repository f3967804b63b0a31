import numpy as np
import pytest

from tests.figures import dancing
from vidanimator.capture.mesh_sequence import capture_sequence
from vidanimator.errors import InputError
from vidanimator.formats.obj.points import read_obj_points
from vidanimator.formats.obj.sequence import list_sequence
from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import side_joints
from vidanimator.model.roles import SIDES
from vidanimator.model.skin import bone_transforms, skin_points
from vidanimator.rigging.automatic import rig_mesh

FRAMES = list(range(0, 240, 20))


def write_obj(path, vertices, faces=()):
    lines = [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in vertices] + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]
    path.write_text("\n".join(lines))


@pytest.fixture
def folder(tmp_path):
    body = load_human()
    write_obj(tmp_path / "rest.obj", 100 * body.vertices, body.faces)
    for number, transforms in enumerate(bone_transforms(body.joints, *dancing().world())[FRAMES]):
        write_obj(tmp_path / f"take2_{number}.obj", 100 * skin_points(body.vertices, body.weights, transforms))
    return tmp_path


def test_a_moving_mesh_gives_back_the_motion_that_moved_it(folder):
    motion = capture_sequence(*list_sequence(folder), 30, rig_mesh)
    limbs = [joint for side in SIDES for joint in side_joints(side, "ForeArm", "Hand", "Leg", "Foot")]
    ours, truth = motion.world()[1][:, limbs] / motion.skeleton.hip_height, dancing().world()[1][FRAMES][:, limbs]
    truth = (truth - dancing().root[0] * [1, 0, 1]) / dancing().skeleton.hip_height
    assert np.linalg.norm(ours - truth, axis=2).mean() < 0.06


def test_a_frame_of_another_mesh_is_named(folder):
    write_obj(folder / "take2_3.obj", np.eye(3))
    with pytest.raises(InputError, match=r"take2_3\.obj has 3 vertices"):
        capture_sequence(*list_sequence(folder), 30, rig_mesh)


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        (["1.obj", "2.obj"], "no rest mesh"),
        (["rest.obj", "tpose.obj", "1.obj"], "2 rest meshes"),
        (["rest.obj"], "has 0 OBJ frames"),
        (["rest.obj", "1.obj", "2.obj", "4.obj"], "lacks frame 3"),
        (["rest.obj", "a1.obj", "b01.obj"], "same frame number"),
        (["rest.obj", "1.obj", "prop.obj"], "no frame number"),
    ],
)
def test_an_ambiguous_folder_is_refused(tmp_path, names, complaint):
    for name in names:
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=complaint):
        list_sequence(tmp_path)


def test_frames_are_ordered_by_number_whatever_their_case(tmp_path):
    for name in ("Forest_10.OBJ", "forest_8.obj", "forest_9.obj", "Forest_Rest.obj", "forest.mtl", "._forest_8.obj"):
        (tmp_path / name).touch()
    rest, frames = list_sequence(tmp_path)
    assert [file.name for file in (rest, *frames)] == [
        "Forest_Rest.obj",
        "forest_8.obj",
        "forest_9.obj",
        "Forest_10.OBJ",
    ]


def test_points_are_read_as_people_save_them(tmp_path):
    (tmp_path / "1.obj").write_bytes(b"\xef\xbb\xbfv 1 2 3 0.5 0.5 0.5\r\nvn 0 1 0\r\n\r\n  v\t4 5 6e0 # tip\r\n")
    assert read_obj_points(tmp_path / "1.obj").tolist() == [[1, 2, 3], [4, 5, 6]]
