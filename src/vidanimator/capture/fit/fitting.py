"""Fits the 22-joint skeleton to the landmarks of a whole shot."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from jaxtyping import Float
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
    stand_unseen_legs,
    support_heights,
)
from vidanimator.capture.fit.observations import LONGEST_FILL, Observations, observe
from vidanimator.capture.fit.posing import PER_FRAME, Posed, camera_turn, joint_turns, stepped
from vidanimator.capture.fit.review import projections, review
from vidanimator.capture.fit.solver import minimise
from vidanimator.capture.fit.terms import all_terms
from vidanimator.capture.fit.touches import find_touches
from vidanimator.capture.landmarks import Landmarks
from vidanimator.capture.resample import blend_at
from vidanimator.capture.settings import FitSettings
from vidanimator.capture.stretches import Stretches
from vidanimator.model.clip import Clip
from vidanimator.model.human.clips import human_clip
from vidanimator.model.human.joints import JOINTS, PARENTS, side_joints
from vidanimator.model.kinematics import continuous, world_to_local
from vidanimator.model.roles import SIDES

WINDOW = 450  # frames fitted at once, which bounds memory
OVERLAP = 30  # frames over which one window fades into the next
EXCERPTS = 10  # stretches of a longer clip from which its sizes and camera are fitted
FREE_STEPS, FLOOR_STEPS = 4, 5  # most solver steps before the floor is known, and with it
FOREARM_TWIST = 0.5  # the share of the palm's turn that the forearm takes


def fit_motion(
    landmarks: Landmarks, fps: float, settings: FitSettings, stretches: Stretches, progress: Callable[[float], None]
) -> Clip:
    """The motion at `fps`, starting above the origin. Someone who faces the camera faces +Z."""
    seen = observe(landmarks)
    times = landmarks.times[landmarks.found][0] + seen.ticks * seen.step
    _note(landmarks, seen, times, stretches)
    poses = _fit_clip(seen, settings, progress)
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
        projection=_at(clock, times, projections(poses, seen, landmarks)),
    )


def _fit_clip(seen: Observations, settings: FitSettings, progress: Callable[[float], None]) -> Poses:
    frames, guess = len(seen.ticks), first_guess(seen)
    progress(0)
    if frames <= WINDOW:
        poses = _fit_window(guess, seen, settings, fit_shared=True)
        progress(1)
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
        progress(min((first + WINDOW) / frames, 1))
    return replace(guess, root=root, angles=angles, eye=eye)


def _fit_window(poses: Poses, seen: Observations, settings: FitSettings, fit_shared: bool) -> Poses:
    """First in free space, which shows when the feet are planted and what the hands touch; then with those."""
    poses = minimise(poses, lambda at: all_terms(at, seen, settings), stepped, PER_FRAME, FREE_STEPS, fit_shared)
    poses = carry_camera(Posed(poses).markers, poses, seen)
    points = (posed := Posed(poses)).markers
    planted, touches = find_planted(points, poses, seen), find_touches(posed, seen)
    if fit_shared:
        lowest, sureness = support_heights(points, poses).min(axis=1), planted.max(axis=1) + 0.01
        floor = np.quantile(lowest, 0.5, weights=sureness, method="inverted_cdf")
        poses = replace(poses, camera=poses.camera - [0, 0, floor])
    return minimise(
        poses, lambda at: all_terms(at, seen, settings, (planted, touches)), stepped, PER_FRAME, FLOOR_STEPS, fit_shared
    )


def _at(clock: Float[np.ndarray, " new"], times: Float[np.ndarray, " frames"], values: np.ndarray) -> np.ndarray:
    """A curve that never overshoots, so that it eases across a gap; held before the first time and after the last."""
    if len(times) == 1:
        return np.repeat(values, len(clock), axis=0)
    return PchipInterpolator(times, values)(clock.clip(times[0], times[-1]))


def _note(landmarks: Landmarks, seen: Observations, times: Float[np.ndarray, " frames"], stretches: Stretches) -> None:
    step = seen.step[0]
    lost, back = np.append(landmarks.start, times + step), np.append(times, landmarks.end)
    stretches.unseen.extend(gap for gap in zip(lost, back, strict=True) if gap[1] - gap[0] > LONGEST_FILL)
    runs = np.flatnonzero(np.diff(seen.legless > 0.5, prepend=False, append=False)).reshape(-1, 2)
    stretches.legless.extend((times[first], times[after - 1] + step) for first, after in runs)
