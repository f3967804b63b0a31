"""A body that lacks limbs shows the human's with its trunk: it bends, twists, stretches and waddles."""

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.kinematics import Turns, headings
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import Leg
from vidanimator.model.roles import ARM, SIDES, TRUNK
from vidanimator.model.welding import face_areas
from vidanimator.transfer.gestures import Gestures, eased
from vidanimator.transfer.travel import flight, hip_path

BEND = np.radians([42.0, 75.0, 42.0])  # at the head, towards hands that are far to the side, up (if it lies) or ahead
TWIST = np.radians(35.0)  # for one hand an arm's length ahead of the other
STRETCH = 0.35  # of the spine's length, with both hands overhead
BEND_EASE = 0.06  # seconds: a trunk is slower than a hand
# The share of a bend that each part takes, counted from the floor.
SHARES = {"Hips": 0.3, "Spine": 0.5, "Spine1": 0.7, "Spine2": 0.85, "Neck": 1.0, "Head": 1.0}
PLAIN_ARMS = 0.1  # of the surface: arms that hold this much need no help from the trunk
THIN_ARMS = 0.08  # the same for an upright biped, whose arms are read more easily
UPRIGHT = 0.75  # the height gained along the spine, over its length, from which a biped is built like a human
WADDLE = np.radians(12.0)  # away from a lifted foot
STEP_HEIGHT = 0.12  # hip heights, of a foot that is plainly lifted
DEEPEST_CROUCH = 0.6  # of the hips' height
SWEEP = 0.6  # what the hands' sweep to one side counts for, against one being higher than the other


def arm_surface(anatomy: Anatomy) -> float:
    """The share of the surface that the arms hold. A human's is a sixth."""
    arms = anatomy.hold([bone for bone, part in enumerate(anatomy.parts) if part in ARM]) > 0.5
    areas = face_areas(anatomy.vertices, anatomy.faces)
    return float(areas @ arms[anatomy.faces].mean(axis=1) / areas.sum())


def trunk_share(anatomy: Anatomy, legs: list[Leg]) -> float:
    """How much of the arms' movement the trunk must show: 1 with no arms, and 0 with plain ones or with forelegs."""
    if len(legs) > 2:
        return 0.0
    enough = THIN_ARMS if legs and _spine(anatomy)[1] > UPRIGHT else PLAIN_ARMS
    return max(1 - arm_surface(anatomy) / enough, 0.0)


def bend_trunk(anatomy: Anatomy, legs: list[Leg], human: Clip, turns: Turns, amount: float) -> Turns:
    """The head end goes where the hands go, and a base with no legs rocks from foot to foot."""
    spine, hips = _spine(anatomy), anatomy.skeleton.hips
    facing = Rotation.from_euler("y", headings(turns[:, hips])[:, None])
    pull, wring = _pull(human)
    bend = amount * trunk_share(anatomy, legs) * (np.cross(spine, BEND * pull) + TWIST * np.outer(wring, [0, 1, 0]))
    rock = np.zeros((human.frames, 3))
    if not legs:
        lifted = np.tanh(foot_contacts(human).clearance / (STEP_HEIGHT * human.skeleton.hip_height))
        rock = amount * WADDLE * np.outer(eased(lifted @ [1, -1], BEND_EASE, human.fps), np.cross([1, 0, 0], spine))
    # Only a base that stands on end can tip. Legs stay where they are, and so does a snake's tail.
    shares = SHARES | {"Hips": 0.0 if legs else SHARES["Hips"] * max(spine[1], 0)}
    turns, added = turns.copy(), {}
    for bone in anatomy.body:
        role = anatomy.skeleton.roles[bone]
        if role in shares:
            vectors = shares[role] * bend + (1 - shares[role]) * rock
            added[bone] = Rotation.from_rotvec(facing.apply(vectors)).as_matrix()
        elif bone != hips and anatomy.hosts[bone] in added and not any(bone in leg.bones for leg in legs):
            added[bone] = added[anatomy.hosts[bone]]
        turns[:, bone] = added.get(bone, np.eye(3)) @ turns[:, bone]
    return turns


def spine_lengths(anatomy: Anatomy, human: Clip, squash: float, amount: float) -> Float[np.ndarray, "frames bones"]:
    """Each bone's share of its length, for a legless character: shorter in a crouch, longer as the hands rise."""
    crouch = 1 - (hip_path(human)[:, 1] - flight(human)) / human.skeleton.hip_height
    reach = amount * trunk_share(anatomy, []) * STRETCH * _pull(human)[0] @ _spine(anatomy)
    spine = [role in TRUNK or role == "Neck" for role in anatomy.skeleton.roles]
    return 1 + np.outer(reach - squash * np.clip(crouch, 0, DEEPEST_CROUCH), spine)


def _pull(human: Clip) -> tuple[Float[np.ndarray, "frames 3"], Float[np.ndarray, " frames"]]:
    """Where the hands draw the body (to its left, up and ahead), and how they turn it to its left. Each is under 1."""
    hands = eased(Gestures.of(human).hands, BEND_EASE, human.fps)
    left, right = (hands[:, side] for side in range(len(SIDES)))
    sideways = SWEEP * (left[:, 0] + right[:, 0]) + left[:, 1] - right[:, 1]
    pull = np.column_stack([np.tanh(sideways), 0.5 + (left[:, 1] + right[:, 1]) / 4, (left[:, 2] + right[:, 2]) / 2.5])
    return pull, np.tanh(right[:, 2] - left[:, 2])


def _spine(anatomy: Anatomy) -> Float[np.ndarray, "3"]:
    """The direction from the hips to the neck, in the plane of symmetry."""
    skeleton = anatomy.skeleton
    top = next((skeleton.index(role) for role in ("Neck", "Head") if role in skeleton.roles), skeleton.hips)
    line = (anatomy.heads[top] - anatomy.heads[skeleton.hips]) * [0, 1, 1] + [0, 1e-9, 0]
    return line / np.linalg.norm(line)
