"""Where the body model's markers are, and how they move with each unknown of the fit.

A Jacobian's columns are a frame's root, angles and eye, then the clip's sizes and camera.
"""

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.capture.fit.body_model import BASIS, FREEDOMS, NODE_OFFSETS, NODE_PARENTS, NODE_SIZES, SIZES, Poses
from vidanimator.model.compiling import compiled
from vidanimator.model.human.joints import JOINTS, PARENTS
from vidanimator.model.kinematics import Turns

Markers = Float[np.ndarray, "frames markers 3"]
Jacobian = Float[np.ndarray, "frames markers 3 columns"]

PER_FRAME = 3 + len(FREEDOMS) + 3
COLUMNS = PER_FRAME + len(SIZES) + 3
ANGLE_COLUMNS, EYE_COLUMNS = slice(3, PER_FRAME - 3), slice(PER_FRAME - 3, PER_FRAME)
SIZE_COLUMNS = slice(PER_FRAME, -3)

# Whether each node lies on the path from the root to each marker.
_paths = np.eye(len(NODE_PARENTS))
for _node, _parent in enumerate(NODE_PARENTS[1:], 1):
    _paths[_node] += _paths[_parent]
_PATHS = _paths[len(JOINTS) :]
_LEVERS = np.argwhere(_PATHS[:, : len(JOINTS), None, None] * BASIS)  # each marker, joint, axis and angle that moves it
_SIZED = (_PATHS[:, None] * np.equal.outer(np.arange(len(SIZES)), NODE_SIZES)).reshape(-1, len(NODE_SIZES))


def stepped(poses: Poses, each: Float[np.ndarray, "frames per_frame"], shared: Float[np.ndarray, " shared"]) -> Poses:
    root, angles, eye = (
        poses.root + each[:, :3],
        poses.angles + each[:, ANGLE_COLUMNS],
        poses.eye + each[:, EYE_COLUMNS],
    )
    return Poses(poses.base, root, angles, eye, poses.sizes + shared[:-3], poses.camera + shared[-3:])


def joint_turns(poses: Poses) -> Turns:
    """Each joint's rotation in the camera's axes."""
    vectors = _rotation_vectors(poses)
    turns = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix().reshape(*vectors.shape, 3)
    for joint, parent in enumerate(PARENTS):
        turns[:, joint] = (poses.base if parent < 0 else turns[:, parent]) @ turns[:, joint]
    return turns


def marker_positions(poses: Poses) -> Markers:
    return _placed(poses)[2][:, len(JOINTS) :]


def _placed(poses: Poses) -> tuple[Turns, np.ndarray, np.ndarray]:
    """The joints' turns, each node's offset from its parent before sizing, and its position."""
    turns = joint_turns(poses)
    bones = np.einsum("fnab,nb->fna", turns[:, NODE_PARENTS], NODE_OFFSETS)
    return turns, bones, poses.root[:, None] + _paths @ (bones * poses.sizes[NODE_SIZES, None])


def place_markers(poses: Poses) -> tuple[Markers, Jacobian]:
    """The markers in the camera's axes."""
    frames, (turns, bones, nodes) = len(poses.root), _placed(poses)
    points = nodes[:, len(JOINTS) :]

    # A change in a rotation vector turns everything beyond its joint about a column of the right Jacobian of SO(3).
    axes = turns @ _right_jacobian(_rotation_vectors(poses))
    jacobian = np.zeros((*points.shape, COLUMNS))
    jacobian[..., :3] = np.eye(3)
    _add_levers(jacobian, nodes, axes, _LEVERS, BASIS)
    jacobian[..., SIZE_COLUMNS] = (_SIZED @ bones).reshape(frames, -1, len(SIZES), 3).swapaxes(2, 3)
    return points, jacobian


@compiled()
def _add_levers(jacobian: Jacobian, nodes: np.ndarray, axes: Turns, levers: np.ndarray, basis: np.ndarray) -> None:
    for frame in range(len(nodes)):
        for lever in range(len(levers)):
            marker, joint, axis, angle = levers[lever, 0], levers[lever, 1], levers[lever, 2], levers[lever, 3]
            point = len(basis) + marker
            for x in range(3):
                y, z = (x + 1) % 3, (x + 2) % 3
                speed = axes[frame, joint, y, axis] * (nodes[frame, point, z] - nodes[frame, joint, z])
                speed -= axes[frame, joint, z, axis] * (nodes[frame, point, y] - nodes[frame, joint, y])
                jacobian[frame, marker, x, 3 + angle] += basis[joint, axis, angle] * speed


def camera_turn(camera: Float[np.ndarray, "3"]) -> Float[np.ndarray, "3 3"]:
    """Takes the camera's axes to the world's."""
    return Rotation.from_euler("XZ", camera[:2]).as_matrix()


def to_world(points: Markers, jacobian: Jacobian, camera: Float[np.ndarray, "3"]) -> tuple[Markers, Jacobian]:
    """The markers with Y up and the floor at y = 0."""
    turn = camera_turn(camera)
    points, jacobian = points @ turn.T, turn @ jacobian
    jacobian[..., -3], jacobian[..., -2] = np.cross([1.0, 0, 0], points), np.cross(turn[:, 2], points)
    jacobian[..., 1, -1] = 1
    return points + np.array([0, camera[2], 0]), jacobian


def _rotation_vectors(poses: Poses) -> Float[np.ndarray, "frames joints 3"]:
    return (poses.angles @ BASIS.reshape(-1, len(FREEDOMS)).T).reshape(-1, len(JOINTS), 3)


def _cross_matrix(vectors: Float[np.ndarray, "*batch 3"]) -> Float[np.ndarray, "*batch 3 3"]:
    return np.cross(np.eye(3), vectors[..., None, :])


def _right_jacobian(vectors: Float[np.ndarray, "*batch 3"]) -> Float[np.ndarray, "*batch 3 3"]:
    angle = np.maximum(np.linalg.norm(vectors, axis=-1), 1e-4)[..., None, None]
    cross = _cross_matrix(vectors)
    return np.eye(3) - (1 - np.cos(angle)) / angle**2 * cross + (angle - np.sin(angle)) / angle**3 * cross @ cross
