"""What the pose model makes of our rendered people: `python -m training.lifter.sightings FOLDER_OF_BVH WORK_FOLDER`.

Each picture is of another pose, since neighbouring frames would teach little more than one.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from training.human.cast import Player, player, random_light
from training.lifter.motions import load_motions, marked_points, random_motion
from vidanimator.capture.detect.blazepose import CROP_MARGIN, BlazePose, Crop
from vidanimator.capture.detect.detector import load_models
from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.detect.model_files import model_files
from vidanimator.capture.fit.body_model import MARKED
from vidanimator.capture.fit.lifter import HIPS, POINTS
from vidanimator.model.clip import Clip
from vidanimator.model.skin import bone_transforms
from vidanimator.render.camera import Camera
from vidanimator.render.picture import Painter

PLAYERS = range(100, 124)  # the benchmark's have lower numbers
SIZE = 288  # pixels
BATCH, TAKE = 96, 8  # pictures in a file, and from one motion
CLOSE_UPS = 0.22  # the share of pictures that are cut off above the knees


def random_view(random: Generator, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Degrees round the person from their front, degrees above their hips, and metres away."""
    yaw = np.where(random.random(count) < 0.5, random.normal(0, 30, count), random.uniform(-180, 180, count))
    return yaw, random.normal(8, 11, count).clip(-14, 45), np.exp(random.uniform(np.log(1.7), np.log(7), count))


def sight_batch(model: BlazePose, who: Player, motions: list[Clip], random: Generator) -> dict[str, np.ndarray]:
    """In the axes of a camera that looks at the hips: right, up and back."""
    painter = Painter(who.mesh, SIZE, SIZE, random_light(random))
    weights, rows = who.weights[painter.sources], []
    for _ in range(BATCH // TAKE):
        motion = random_motion(motions, who.human, random)
        motion = motion.at(random.uniform(0, motion.frames - 1, TAKE))
        turns, positions = motion.world()
        poses, points = bone_transforms(who.human.joints, turns, positions), marked_points(motion)
        for frame, (yaw, pitch, distance) in enumerate(zip(*random_view(random, TAKE), strict=True)):
            close, hips = random.random() < CLOSE_UPS, points[frame, HIPS].mean(axis=0)
            if close:
                yaw, pitch, distance = random.normal(0, 28), random.normal(14, 10), random.uniform(0.9, 2.5)
            yaw, pitch = np.arctan2(*turns[frame, 0, ::2, 2]) + np.radians(yaw), np.radians(pitch)
            back = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
            right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
            truth = (points[frame] - hips) @ np.array([right, np.cross(back, right), back]).T
            rays = truth[:, :2] / (distance - truth[:, 2:])
            radius = np.linalg.norm(rays[: 9 if close else None], axis=1).max() + (0.13 if close else 0.07) / distance
            camera = Camera(hips + distance * back, hips, float(np.degrees(2 * np.arctan(1.15 * radius))))
            focal, middle = camera.focal_length(SIZE), np.full(2, SIZE / 2)
            pixels = _composed(painter.draw(*painter.posed(weights, poses[frame]), camera), random)
            edge = SIZE / 2 + focal * random.uniform(-0.25, 0.3) / distance if close else SIZE
            pixels[round(edge) :] = 0
            x, y = rays[3:5].mean(axis=0)
            side, roll = 2 * CROP_MARGIN * focal * radius * random.normal(1, 0.03), np.arctan2(x, y)
            crop = Crop(middle + random.normal(0, 1.5, 2), side, roll + random.normal(0, 0.04))
            if seen := model.sight(Frame(pixels), crop, random.random() < 0.5):
                image, world, visibility = (each[MARKED][POINTS] for each in (seen.image, seen.world, seen.visibility))
                flat = (image - middle) * [1, -1] / focal * distance
                cut = (SIZE / 2 - edge) / focal * distance if close else -np.inf
                rows.append((truth, flat, world, visibility, distance, cut))
    names = ("truth", "flat", "solid", "visibility", "distance", "edge")
    return {name: np.array(column, np.float32) for name, column in zip(names, zip(*rows, strict=True), strict=True)}


def _composed(person: np.ndarray, random: Generator) -> np.ndarray:
    """Over blotches, through a soft and noisy lens."""
    cells = random.integers(2, 24)
    blotches = (
        random.uniform(50, 210) + random.normal(0, 25, (cells, cells, 1)) + random.normal(0, 12, (cells, cells, 3))
    )
    behind = Image.fromarray(blotches.clip(0, 255).astype(np.uint8)).resize((SIZE, SIZE), random.choice([0, 2]))
    picture = Image.alpha_composite(behind.convert("RGBA"), Image.fromarray(person))
    noise = random.integers(-5, 6, (SIZE, SIZE, 1), np.int16)
    return (picture.filter(ImageFilter.BoxBlur(random.uniform(0, 0.6))) + noise).clip(0, 255).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motions", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--batches", type=int, default=96)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    model, motions = load_models(model_files(None))[0][0], load_motions(options.motions, options.work)
    for batch in range(options.batches):
        if not (file := options.work / f"sightings-{batch}.npz").exists():
            who = player(PLAYERS[batch % len(PLAYERS)], options.work)
            np.savez(file, allow_pickle=False, **sight_batch(model, who, motions, np.random.default_rng(batch)))


if __name__ == "__main__":
    main()
