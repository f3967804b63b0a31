"""The unknowns of a frame: the body's shift in metres, then joints' turns from the transferred pose in radians."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial.transform import Rotation

from vidanimator.model.roles import LEG, NECK_AND_HEAD, TRUNK, both_sides
from vidanimator.polish.body import Body
from vidanimator.polish.posed import Markers, Posed

SHIFTS = 3  # the first unknowns, along the world's axes
BENDS = (0.05, 2.6)  # radians between which an elbow or a knee stays, unless transfer put it beyond them
PLAIN_BEND = 0.15  # the sine of a bend that is large enough to show the plane of its hinge
# Radians about each axis, beyond which a foot slides or a palm lies askew rather than wring its joint.
MOST_TURN = {
    role: most
    for part, most in {"Shoulder": 0.45, "Hand": 0.9, "UpLeg": 0.7, "Foot": 0.8}.items()
    for role in both_sides(part)
}
NEAR_FLOOR = 0.03  # heights


@dataclass(frozen=True)
class Freedoms:
    """A joint's unknowns times their axes add up to a rotation vector, so no bone can change its length."""

    bones: Int[np.ndarray, " unknowns"]
    limbs: Int[np.ndarray, " unknowns"]  # 0 for the body and its legs, and a further number for each arm
    axes: Float[np.ndarray, "frames unknowns 3"]  # in the world, in the transferred pose
    limits: Float[np.ndarray, "frames unknowns 2"]
    moves: Float[np.ndarray, "bones unknowns"]  # 1 where the unknown moves the bone

    def apply(
        self, start: Posed, values: Float[np.ndarray, "frames unknowns"]
    ) -> tuple[Posed, Float[np.ndarray, "frames unknowns 6"]]:
        """The corrected pose, and each unknown's twist there: its angular velocity and its velocity at the origin."""
        anatomy, axes, bones = start.anatomy, self.axes[start.span, SHIFTS:], self.bones[SHIFTS:]
        free, column = np.unique(bones, return_inverse=True)
        vectors = np.eye(len(free))[column].T @ (axes * values[:, SHIFTS:, None])
        own = dict(zip(free, Rotation.from_rotvec(vectors).as_matrix().swapaxes(0, 1), strict=True))
        # The last row stands for the host of the root.
        changes, positions = np.tile(np.eye(3), (len(values), len(anatomy.parts) + 1, 1, 1)), start.positions.copy()
        hips, *below = anatomy.body
        changes[:, hips], positions[:, hips] = own[hips], positions[:, hips] + values[:, :SHIFTS]
        for bone in below:
            host = anatomy.hosts[bone]
            offset = start.positions[:, bone] - start.positions[:, host]
            positions[:, bone] = positions[:, host] + np.matvec(changes[:, host], offset)
            changes[:, bone] = changes[:, host] @ own[bone] if bone in own else changes[:, host]
        spins = np.matvec(changes[:, np.array(anatomy.hosts)[bones]], _left_jacobian(vectors[:, column], axes))
        twists = np.zeros((*values.shape, 6))
        twists[:, :SHIFTS, 3:] = np.eye(3)
        twists[:, SHIFTS:, :3], twists[:, SHIFTS:, 3:] = spins, np.cross(positions[:, bones], spins)
        return replace(start, turns=changes[:, :-1] @ start.turns, positions=positions), twists


def choose_freedoms(body: Body, posed: Posed) -> Freedoms:
    anatomy, hips = body.anatomy, body.anatomy.skeleton.hips
    trunk = [anatomy.skeleton.index(role) for role in ("Spine", "Spine2", "Head") if role in anatomy.skeleton.roles]
    collars = [arm.collar for arm in body.arms if arm.collar is not None]
    limbs = dict.fromkeys([hips, *(bone for bone in trunk if bone in anatomy.body), *_dragging(body, posed)], 0)
    hinges = set()
    for number, joints in [*((0, leg.joints) for leg in body.legs), *enumerate((arm.joints for arm in body.arms), 1)]:
        held = [bone for bone in joints[1:] if np.isin(anatomy.strongest, anatomy.skeleton.carried_by(bone)).any()]
        limbs |= {bone: number for bone in (joints[0], *held) if anatomy.parts[bone] not in both_sides("ToeBase")}
        hinges |= {bone for bone in held if anatomy.parts[bone] in both_sides("Leg", "ForeArm")}
    limbs |= {bone: next(n for n, arm in enumerate(body.arms, 1) if arm.collar == bone) for bone in collars}

    frames = len(posed.turns)
    columns = [(hips, np.tile(axis, (frames, 1)), _within(frames, np.inf)) for axis in np.eye(SHIFTS)]
    for bone in limbs:
        if bone in hinges:
            columns += [(bone, *each) for each in _hinge(posed, bone)]
        else:
            limits = _within(frames, MOST_TURN.get(anatomy.parts[bone] or "", np.inf))
            carrier = anatomy.hosts[bone] if bone != hips else hips
            columns += [(bone, posed.turns[:, carrier, :, axis], limits) for axis in range(3)]
    bones, axes, bounds = zip(*columns, strict=True)
    moves = np.stack([np.isin(np.arange(len(anatomy.parts)), anatomy.skeleton.carried_by(bone)) for bone in bones], 1)
    numbers = np.array([limbs[bone] for bone in bones])
    return Freedoms(np.array(bones), numbers, np.stack(axes, 1), np.stack(bounds, 1), moves.astype(float))


def _dragging(body: Body, posed: Posed) -> list[int]:
    """The first joint of each chain with no role, such as a tail, that comes down to the floor."""
    anatomy, found = body.anatomy, []
    for bone in anatomy.body[1:]:
        chain, host_role = anatomy.skeleton.carried_by(bone), anatomy.skeleton.roles[anatomy.hosts[bone]]
        if host_role in TRUNK | NECK_AND_HEAD and not anatomy.driven(chain):
            lowest = posed.heights(Markers.outline(anatomy, chain)).min(initial=np.inf)
            found += [bone] * bool(lowest < NEAR_FLOOR * anatomy.height)
    return found


def _hinge(posed: Posed, bone: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The axis and limits of a knee's or an elbow's bend, and of a forearm's twist."""
    anatomy = posed.anatomy
    above, carried = anatomy.leaders[anatomy.hosts[bone]], anatomy.skeleton.carried_by(bone)
    is_knee, middle = anatomy.parts[bone] in LEG, anatomy.vertices[np.isin(anatomy.strongest, carried)].mean(axis=0)
    ends = [anatomy.heads[end] for end in anatomy.driven(carried)[1:2] if anatomy.hold([end]).any()]
    upper = _unit(posed.positions[:, bone] - posed.positions[:, above])
    lower = _unit(posed.turns[:, bone] @ ([*ends, middle][0] - anatomy.heads[bone]))
    # A straight limb has no plane of its own: a knee bends backwards, and an elbow forwards.
    usual = _unit(np.cross(upper, posed.turns[:, above, :, 2])) * (-1 if is_knee else 1)
    seen = np.cross(upper, lower)
    if np.vecdot(seen, usual).mean() < -PLAIN_BEND:  # a bird's knee
        usual = -usual
    axis = _unit(PLAIN_BEND * usual + seen * np.vecdot(_unit(seen), usual)[:, None])
    bend = np.arctan2(np.vecdot(seen, axis), np.vecdot(upper, lower))
    limits = np.column_stack([np.minimum(BENDS[0] - bend, 0), np.maximum(BENDS[1] - bend, 0)])
    return [(axis, limits)] if is_knee else [(axis, limits), (lower, _within(len(axis), np.pi / 2))]


def _within(frames: int, most: float) -> Float[np.ndarray, "frames 2"]:
    return np.tile([-most, most], (frames, 1))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def _left_jacobian(vectors: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """The angular velocity of a rotation vector that changes so (Solà et al. 2018, equation 145)."""
    angles, across = np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-4), np.cross(vectors, changes)
    first, second = (1 - np.cos(angles)) / angles**2, (angles - np.sin(angles)) / angles**3
    return changes + first * across + second * np.cross(vectors, across)
