"""Capture's accuracy on films of known motions: `python -m benchmarks.capture_accuracy FOLDER FILE.bvh ...`.

Each motion is filmed from every rig in film_set.py. Films and landmarks are kept in FOLDER; delete the landmarks
(the *.people folders) after changing the detect stage.
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.film_set import RIGS, cameras_for, film_in_room, on_human
from vidanimator.capture.detect.detector import Models, detect_people, load_models
from vidanimator.capture.fit import observations
from vidanimator.capture.fit.fitting import fit_motion
from vidanimator.capture.landmarks import Landmarks
from vidanimator.capture.people import ranked
from vidanimator.capture.resample import resample_motion
from vidanimator.engine.store.codec import read_value, write_value
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.video.writer import write_mp4
from vidanimator.model.clip import Clip
from vidanimator.model.human.joints import INDEX
from vidanimator.model.kinematics import Positions
from vidanimator.model.roles import SIDES

FPS, SIZE, SECONDS = 30.0, 576, 3.0
LIMBS = [INDEX[side + name] for name in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot") for side in SIDES]
TOES = [INDEX[side + "ToeBase"] for side in SIDES]
PLANTED_SPEED = 0.15  # m/s
FIGURES = ("pose", "world", "gain", "jitter", "slide")


def filmed(file: Path, rig: str, folder: Path) -> tuple[Path, Clip]:
    """Each rig films another stretch of the motion."""
    whole = read_bvh(file)
    start = max(whole.times[-1] - SECONDS, 0) * list(RIGS).index(rig) / (len(RIGS) - 1)
    truth = on_human(resample_motion(whole, start, start + SECONDS, FPS))
    video = folder / f"{file.stem}-{rig}.mp4"
    if not video.exists():
        write_mp4(film_in_room(truth, cameras_for(truth, rig), SIZE), FPS, video.with_suffix(".part"))
        video.with_suffix(".part").replace(video)
    return video, truth


def detected(video: Path, fast: bool) -> Landmarks:
    folder = video.with_suffix(".fast.people" if fast else ".people")
    if not (folder / "tree.json").exists():
        folder.mkdir(exist_ok=True)
        tree = write_value(detect_people(video, None, None, _models(fast)), folder)
        (folder / "tree.json").write_text(json.dumps(tree))
    return ranked(read_value(json.loads((folder / "tree.json").read_text()), folder), video).landmarks(0)


@cache
def _models(fast: bool) -> Models:
    return load_models(fast=fast)


def measure(got: Clip, truth: Clip) -> list[float]:
    """FIGURES, as docs/capture.md defines them."""
    frames = min(got.frames, truth.frames)
    ours, true = (motion.world()[1][:frames] for motion in (got, truth))
    our_steps, true_steps = (np.linalg.norm(np.diff(at[:, TOES], axis=0), axis=-1) * FPS for at in (ours, true))
    planted = true_steps < PLANTED_SPEED
    slide = 100 * our_steps[planted].mean() if planted.any() else np.nan
    ours, true = ours[:, LIMBS], true[:, LIMBS]
    pose = np.mean([_error_after_fit(*pair, upright=False) for pair in zip(ours, true, strict=True)])
    world = _error_after_fit(ours.reshape(-1, 3), true.reshape(-1, 3), upright=True)
    ours = ours * _size(true) / _size(ours)
    return [pose, world, _change(ours[::3], 1) / _change(true[::3], 1), _change(ours, 3) * FPS**3 / 10, slide]


def _error_after_fit(ours: np.ndarray, true: np.ndarray, upright: bool) -> float:
    ours, true, kept = ours - ours.mean(axis=0), true - true.mean(axis=0), [1, not upright, 1]
    if upright:
        angle = np.arctan2(np.cross(ours, true)[:, 1].sum(), np.sum(ours * true * kept))
        ours = Rotation.from_rotvec([0, angle, 0]).apply(ours)
    else:
        ours = Rotation.align_vectors(true, ours)[0].apply(ours)
    return 1000 * float(np.linalg.norm(ours * np.sum(ours * true) / np.sum(ours**2) - true, axis=1).mean())


def _size(joints: Positions) -> float:
    return float(np.linalg.norm(np.diff(joints.reshape(-1, 2, 3, 2, 3), axis=2), axis=-1).mean())


def _change(joints: Positions, order: int) -> float:
    return float(np.linalg.norm(np.diff(joints - joints[:, 6:8].mean(1, keepdims=True), order, axis=0), axis=2).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("motions", type=Path, nargs="+")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--no-lifter", action="store_true", help="leave the model's 3D landmarks uncorrected")
    parser.add_argument("--still-camera", action="store_true", help="take the camera to stand still")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    observations.LIFTER_SHARE *= not options.no_lifter
    print(f"{'':10}", *(f"{name:>7}" for name in FIGURES))
    means = []
    for rig in RIGS:
        rows = []
        for file in options.motions:
            video, truth = filmed(file, rig, options.folder)
            landmarks = detected(video, options.fast)
            rows.append(
                measure(fit_motion(replace(landmarks, camera=None) if options.still_camera else landmarks, FPS), truth)
            )
        means.append(np.nanmean(rows, axis=0))
        print(f"{rig:10}", *(f"{value:7.2f}" for value in means[-1]), flush=True)
    print(f"{'mean':10}", *(f"{value:7.2f}" for value in np.mean(means, axis=0)))


if __name__ == "__main__":
    main()
