"""Fits the 22-joint skeleton to a whole clip's landmarks."""

from dataclasses import replace

import numpy as np
from jaxtyping import Bool, Float
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from vidanimator.capture.fit import body_model
from vidanimator.capture.fit.body_model import Poses
from vidanimator.capture.fit.first_guess import first_guess
from vidanimator.capture.fit.footing import (
    carry_camera,
    find_planted,
    level_floor,
    level_soles,
    sole_heights,
    stand_unseen_legs,
)
from vidanimator.capture.fit.observations import LONGEST_FILL, Observations, observe
from vidanimator.capture.fit.posing import PER_FRAME, camera_turn, joint_turns, marker_positions, stepped
from vidanimator.capture.fit.review import projections, review
from vidanimator.capture.fit.solver import minimise
from vidanimator.capture.fit.terms import all_terms
from vidanimator.capture.landmarks import Landmarks
from vidanimator.capture.resample import blend_at
from vidanimator.capture.settings import DEFAULT_FIT, FitSettings
from vidanimator.model.clip import Clip
from vidanimator.model.human.clips import human_clip
from vidanimator.model.human.joints import JOINTS, PARENTS, side_joints
from vidanimator.model.kinematics import continuous, world_to_local
from vidanimator.model.roles import SIDES
from vidanimator.reporting import SILENT, Reporter

WINDOW = 450  # frames fitted at once, which bounds memory
OVERLAP = 30  # frames over which one window fades into the next
EXCERPTS = 10  # stretches of a longer clip from which its sizes and camera are fitted
FREE_STEPS, FLOOR_STEPS = 6, 8  # most solver steps before the floor is known, and with it
FOREARM_TWIST = 0.5  # the share of the palm's turn that the forearm takes
MOST_LISTED = 5  # stretches named in one warning


def fit_motion(
    landmarks: Landmarks, fps: float, reporter: Reporter = SILENT, settings: FitSettings = DEFAULT_FIT
) -> Clip:
    """The motion at `fps`, starting above the origin. Someone who faces the camera faces +Z."""
    seen = observe(landmarks)
    times = landmarks.times[landmarks.found][0] + seen.ticks * seen.step
    _warn(landmarks, seen, times, reporter)
    poses = _fit_clip(seen, settings, reporter)
    planted, confidence = review(poses, seen)

    clock = landmarks.start + np.arange(max(round((landmarks.end - landmarks.start) * fps), 1)) / fps
    to_world = camera_turn(poses.camera)
    hips = continuous(Rotation.from_matrix(to_world @ joint_turns(poses)[:, 0]).as_quat()[:, None])[:, 0]
    root = _at(clock, times, poses.root @ to_world.T + [0, poses.camera[2], 0])
    angles = _at(clock, times, poses.angles).clip(body_model.LEAST, body_model.MOST)
    angles[:, body_model.angles_of("Hips")] = 0
    turns = joint_turns(replace(poses, base=Rotation.from_quat(_at(clock, times, hips)).as_matrix(), angles=angles))
    for side in SIDES:
        twist = FOREARM_TWIST * angles[:, body_model.angles_of(side + "Hand")[0]]
        turns[:, side_joints(side, "ForeArm")[0]] @= Rotation.from_rotvec(np.outer(twist, [1, 0, 0])).as_matrix()

    rest = body_model.rest_positions(poses.sizes)[: len(JOINTS)]
    motion = human_clip(
        float(fps), rest, root - root[0] * [1, 0, 1], world_to_local(PARENTS, turns), start=landmarks.start
    )
    motion = level_soles(level_floor(stand_unseen_legs(motion, _at(clock, times, seen.legless))))
    shown = blend_at(clock, landmarks.times, landmarks.found.astype(float))[:, None]
    return replace(
        motion,
        contacts=shown * blend_at(clock, times, planted),
        confidence=shown * blend_at(clock, times, confidence),
        projection=_at(clock, times, projections(poses, seen, landmarks.width, landmarks.height)),
    )


def _fit_clip(seen: Observations, settings: FitSettings, reporter: Reporter) -> Poses:
    frames, guess = len(seen.ticks), first_guess(seen)
    reporter.progress(0, frames)
    if frames <= WINDOW:
        poses = _fit_window(guess, seen, settings, fit_shared=True)
        reporter.progress(frames, frames)
        return poses

    length = WINDOW // EXCERPTS
    excerpts = (np.linspace(0, frames - length, EXCERPTS).astype(int)[:, None] + np.arange(length)).ravel()
    shared = _fit_window(guess[excerpts], seen[excerpts], settings, fit_shared=True)
    guess = replace(guess, sizes=shared.sizes, camera=shared.camera)
    root, angles, eye = guess.root.copy(), guess.angles.copy(), guess.eye.copy()
    up = camera_turn(guess.camera)[1]
    for first in range(0, frames - OVERLAP, WINDOW - OVERLAP):
        window = slice(first, first + WINDOW)
        fitted = _fit_window(guess[window], seen[window], settings, fit_shared=False)
        share = np.clip(np.arange(len(fitted.root)) / OVERLAP + (first == 0), 0, 1)[:, None]
        share = share**2 * (3 - 2 * share)
        # Each window starts the camera afresh, so it is carried on from where the last one left it.
        carried = np.mean((eye[window] - fitted.eye)[:OVERLAP], axis=0) * (first > 0)
        carried -= up * (carried @ up)
        root[window] += share * (fitted.root + carried - root[window])
        eye[window] += share * (fitted.eye + carried - eye[window])
        angles[window] += share * (fitted.angles - angles[window])
        reporter.progress(min(first + WINDOW, frames), frames)
    return replace(guess, root=root, angles=angles, eye=eye)


def _fit_window(poses: Poses, seen: Observations, settings: FitSettings, fit_shared: bool) -> Poses:
    """First in free space, which shows when the feet are planted; then on a floor."""
    poses = minimise(poses, lambda at: all_terms(at, seen, None, settings), stepped, PER_FRAME, FREE_STEPS, fit_shared)
    poses = carry_camera(marker_positions(poses), poses, seen)
    points = marker_positions(poses)
    planted = find_planted(points, poses, seen)
    if fit_shared:
        lowest, sureness = sole_heights(points, poses).min(axis=1), planted.max(axis=1) + 0.01
        floor = np.quantile(lowest, 0.5, weights=sureness, method="inverted_cdf")
        poses = replace(poses, camera=poses.camera - [0, 0, floor])
    return minimise(
        poses, lambda at: all_terms(at, seen, planted, settings), stepped, PER_FRAME, FLOOR_STEPS, fit_shared
    )


def _at(clock: Float[np.ndarray, " new"], times: Float[np.ndarray, " frames"], values: np.ndarray) -> np.ndarray:
    """A curve that never overshoots, so that it eases across a gap; held before the first time and after the last."""
    if len(times) == 1:
        return np.repeat(values, len(clock), axis=0)
    return PchipInterpolator(times, values)(clock.clip(times[0], times[-1]))


def _warn(landmarks: Landmarks, seen: Observations, times: Float[np.ndarray, " frames"], reporter: Reporter) -> None:
    step = seen.step[0]
    lost, back = np.append(landmarks.start, times + step), np.append(times, landmarks.end)
    if gaps := [gap for gap in zip(lost, back, strict=True) if gap[1] - gap[0] > LONGEST_FILL]:
        reporter.warn(f"The person was not seen {_listed(gaps)}, so the motion there is a guess; trim to avoid it.")
    if legless := [(times[first], times[after - 1] + step) for first, after in _runs(seen.legless > 0.5)]:
        reporter.warn(f"The legs are out of the picture {_listed(legless)}, so they stand still there.")


def _runs(flags: Bool[np.ndarray, " frames"]) -> np.ndarray:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _listed(spans: list[tuple[float, float]]) -> str:
    listed = ", ".join(f"from {start:.1f} s to {end:.1f} s" for start, end in spans[:MOST_LISTED])
    return listed + (f" and {len(spans) - MOST_LISTED} more times" if len(spans) > MOST_LISTED else "")
