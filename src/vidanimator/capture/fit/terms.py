"""What the fit wants: agreement with the picture, a human's poses, smoothness, balance and a floor.

Each constant is the error that one frame may have at a cost of 1.
"""

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.capture.details.turns import TURNED
from vidanimator.capture.fit import body_model
from vidanimator.capture.fit.body_model import MARKER, MASSES, Poses, angles_of, markers
from vidanimator.capture.fit.observations import BONES, Observations
from vidanimator.capture.fit.posing import (
    ANGLE_COLUMNS,
    COLUMNS,
    EYE_COLUMNS,
    PER_FRAME,
    Jacobian,
    Markers,
    Posed,
    to_world,
)
from vidanimator.capture.fit.solver import Term
from vidanimator.capture.fit.touches import Touches, touch_terms
from vidanimator.capture.settings import FitSettings
from vidanimator.model.human.joints import JOINTS

IMAGE_ERROR = 0.011  # metres across the line of sight
HIP_IMAGE_ERROR = 0.022  # metres: nothing on the skin marks the hips
SHAPE_ERROR = 0.1  # metres across the line of sight, in the model's 3D estimate of a bone
DEPTH_ERROR = 0.06  # metres along it
LEAST_BONE_TRUST = 0.2  # the model's guess at a bone outside the picture is better than none
OUTLIER = 2.5  # errors
TURN_ERRORS = np.radians([10.0, 10.0, 4.0])  # of each palm and of the head, by the hand and face models
TURN_OUTLIER = 4.0  # errors
LIMIT_ERROR = np.radians(2.0)
STILL_LEG_ERROR = np.radians(3.0)
JERK = 450.0  # m/s³, of a marker
SNAP = 4.0  # the multiple of JERK beyond which a move is taken to be really sudden
ANGLE_ACCELERATION = 100.0  # rad/s² for each radian of a joint's usual spread
BODY_ACCELERATION = 2.0  # m/s², of the centre of mass along the floor
BALANCE_ERRORS = (0.08, 0.25)  # metres from the centre of mass to the point above the feet: seen, and guessed
UNBALANCED = 1.5  # errors beyond which the person is taken to be leaning on something, or lying
LEVEL_ERROR = np.radians([40.0, 6.0])  # of the camera's pitch and roll
PLANTED_HEIGHT_ERROR = 0.015  # metres
PLANTED_SPEED = 0.08  # m/s
EYE_HEIGHT_ERRORS = (0.001, 0.06)  # metres: of a camera that stands still, and of one that moves
EYE_SPEEDS = (0.005, 0.6)  # m/s, likewise
EYE_ACCELERATION = 1.5  # m/s²
GROUNDED_ERROR = 0.15  # metres from the lowest point to the floor, planted or not

SOLES = markers("heel", "toe")
_SOLE_HEIGHTS = body_model.rest_positions(np.ones(len(body_model.SIZES)))[len(JOINTS) :][SOLES, 1]
# All that may bear weight, and each one's metres above the floor when it does.
SUPPORTS = SOLES + markers("wrist", "knee", "hip", "shoulder")
SUPPORT_HEIGHTS = np.concatenate([_SOLE_HEIGHTS, np.repeat([0.05, 0.06, 0.1, 0.08], 2)])
_LEG_ANGLES = angles_of(*(name for name in JOINTS if name.endswith(("Leg", "Foot"))))
_COUPLING = body_model.coupling()
_IDENTITY = np.eye(COLUMNS)[None, :, None]


def all_terms(
    poses: Poses, seen: Observations, settings: FitSettings, contacts: tuple[np.ndarray, Touches] | None = None
) -> list[Term]:
    """`contacts` say how surely each of SUPPORTS rests on the floor, and what the hands touch."""
    posed = Posed(poses)
    points, jacobian = posed.markers, posed.jacobian()
    terms = [_image(points, jacobian, poses, seen), _shape(points, jacobian, seen).weighted(settings.depth_weight)]
    terms += [_turns(posed, seen), *_body(poses, seen, settings), *_carrying(poses, seen)]
    terms += _dynamics(points, jacobian, poses, seen, settings.smoothing)
    if contacts is not None:
        floor = _floor(*to_world(points[:, SUPPORTS], jacobian[:, SUPPORTS], poses.camera), seen, contacts[0])
        terms += [term.weighted(settings.floor_weight) for term in floor]
        terms += [term.weighted(settings.touch_weight) for term in touch_terms(posed, contacts[1])]
    return terms


def _turns(posed: Posed, seen: Observations) -> Term:
    apart = Rotation.from_matrix(posed.turns[:, TURNED] @ seen.turns.swapaxes(2, 3), assume_valid=True).as_rotvec()
    return Term(apart, posed.spins(TURNED), (seen.turn_trust / TURN_ERRORS)[..., None], outlier=TURN_OUTLIER)


def _image(points: Markers, jacobian: Jacobian, poses: Poses, seen: Observations) -> Term:
    points, axes = (points - poses.eye[:, None]) @ seen.view, seen.view.swapaxes(1, 2)[:, None]
    depth = np.maximum(-points[..., 2:], 0.1)
    rays = points[..., :2] / depth
    slopes = (axes[:, :, :2] + rays[..., None] * axes[:, :, 2:]) / depth[..., None] @ jacobian
    slopes[..., EYE_COLUMNS] = -slopes[..., :3]
    errors = np.full((len(MARKER), 1), IMAGE_ERROR)
    errors[markers("hip")] = HIP_IMAGE_ERROR
    return Term(rays - seen.rays, slopes, (seen.distance[:, None] * seen.trust)[..., None] / errors, outlier=OUTLIER)


def _shape(points: Markers, jacobian: Jacobian, seen: Observations) -> Term:
    # Stretching space along the line of sight gives that direction its own error.
    stretch = np.eye(3) + (SHAPE_ERROR / DEPTH_ERROR - 1) * seen.back[:, :, None] * seen.back[:, None]
    slopes = stretch[:, None] @ _mix(BONES, jacobian)
    trust = np.maximum(seen.trust @ np.abs(BONES).T / 2, LEAST_BONE_TRUST)[..., None]
    return Term((BONES @ points - seen.bones) @ stretch, slopes, trust / SHAPE_ERROR, outlier=OUTLIER)


def _body(poses: Poses, seen: Observations, settings: FitSettings) -> list[Term]:
    frames, angles, slopes = len(poses.angles), poses.angles[..., None], _IDENTITY[:, ANGLE_COLUMNS]
    usual = np.tile(settings.pose_prior_weight**0.5 / body_model.SPREAD, (frames, 1))
    usual[:, _LEG_ANGLES] += seen.legless[:, None] / STILL_LEG_ERROR
    beyond = angles - poses.angles.clip(body_model.LEAST, body_model.MOST)[..., None]
    smooth = seen.unbroken(3) / (ANGLE_ACCELERATION * seen.step[0] ** 2 * body_model.SPREAD[:, None])
    # These hold for the whole clip, but the model errs alike in every frame, so they count in each one too.
    shared = np.tile(np.concatenate([poses.sizes - 1, poses.camera[:2]])[:, None], (frames, 1, 1))
    spreads = np.array([*body_model.SIZES.values(), *LEVEL_ERROR])
    return [
        Term(_COUPLING @ (angles - body_model.USUAL[:, None]), _mix(_COUPLING, slopes), usual[..., None]),
        Term(beyond, slopes, 1 / LIMIT_ERROR * (beyond != 0)),
        Term(angles, slopes, smooth, stencil=(1, -2, 1)).weighted(settings.smoothing),
        Term(shared, _IDENTITY[:, PER_FRAME:-1], 1 / spreads[:, None]),
    ]


def _carrying(poses: Poses, seen: Observations) -> list[Term]:
    """Nothing in the picture says how far the camera travels: planted feet do. It moves gently, at about one height."""
    eye, slopes, step = poses.eye[:, None], _IDENTITY[:, EYE_COLUMNS].swapaxes(1, 2), seen.step[0]
    if not seen.moving.any():
        return [Term(eye, slopes, 1 / EYE_HEIGHT_ERRORS[0])]
    raised, rising = (
        values[:, :, 1:2] for values in to_world(eye, slopes.repeat(len(eye), 0), poses.camera * [1, 1, 0])
    )
    rising[..., -1] = 0
    speeds = np.interp(seen.moving[1:], (0, 1), EYE_SPEEDS)[:, None, None]
    return [
        Term(raised, rising, 1 / EYE_HEIGHT_ERRORS[1]),
        Term(eye, slopes, seen.unbroken(2) / (speeds * step), stencil=(-1, 1)),
        Term(eye, slopes, seen.unbroken(3) / (EYE_ACCELERATION * step**2), stencil=(1, -2, 1)),
    ]


def _dynamics(points: Markers, jacobian: Jacobian, poses: Poses, seen: Observations, smoothing: float) -> list[Term]:
    step, support = seen.step[0], np.zeros(len(MARKER))
    support[SOLES] = 1 / len(SOLES)
    balance = np.interp(seen.legless, (0, 1), BALANCE_ERRORS)[:, None, None]

    def along_floor(shares: np.ndarray) -> tuple[Markers, Jacobian]:
        mixed, slopes = to_world(shares[None] @ points, _mix(shares[None], jacobian), poses.camera)
        return mixed[:, :, ::2], slopes[:, :, ::2]

    jerk = Term(points, jacobian, seen.unbroken(4) / (JERK * step**3), stencil=(-1, 3, -3, 1), outlier=SNAP)
    return [
        jerk.weighted(smoothing),
        Term(*along_floor(MASSES), seen.unbroken(3) / (BODY_ACCELERATION * step**2), stencil=(1, -2, 1)),
        # Whoever does not fall keeps their weight over their feet, which shows which way is down, even in a bow.
        Term(*along_floor(MASSES - support), seen.standing[:, None, None] / balance, outlier=UNBALANCED),
    ]


def _floor(supports: Markers, jacobian: Jacobian, seen: Observations, planted: np.ndarray) -> list[Term]:
    heights, slopes = supports[..., 1:2] - SUPPORT_HEIGHTS[:, None], jacobian[:, :, 1:2]
    lowest = np.arange(len(supports))[:, None], heights.argmin(axis=1)
    present = (1 - seen.legless)[:, None, None]
    staying = np.minimum(planted[1:], planted[:-1])[..., None] * seen.unbroken(2)
    return [
        Term(heights, slopes, planted[..., None] / PLANTED_HEIGHT_ERROR, outlier=OUTLIER),
        Term(heights, slopes, present * (heights < 0) / PLANTED_HEIGHT_ERROR, outlier=OUTLIER),
        Term(heights[lowest], slopes[lowest], present / GROUNDED_ERROR, outlier=1.0),
        Term(supports, jacobian, staying / (PLANTED_SPEED * seen.step[0]), stencil=(-1, 1), outlier=OUTLIER),
    ]


def _mix(shares: Float[np.ndarray, "mixes markers"], jacobian: Jacobian) -> Float[np.ndarray, "frames mixes 3 columns"]:
    return (shares @ jacobian.reshape(*jacobian.shape[:2], -1)).reshape(len(jacobian), -1, *jacobian.shape[2:])
