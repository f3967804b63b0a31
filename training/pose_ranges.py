"""Measures what each channel of the landmark models holds, which `capture/detect/quantising.py` rounds them by.

    python -m training.pose_ranges VIDEO ...

The crops are turned, zoomed, recoloured and made harsher or duller, so that the ranges hold for other footage too.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from vidanimator.capture.detect.blazepose import LANDMARK_SIZE, SILHOUETTE, BlazePose, Crop
from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.detect.litert import run_model
from vidanimator.capture.detect.model_files import model_files
from vidanimator.capture.detect.model_graph import ModelGraph
from vidanimator.capture.detect.pruning import without_output
from vidanimator.capture.detect.quantising import RANGES, measured_tensors, model_name
from vidanimator.capture.detect.search import look, search_regions
from vidanimator.formats.video.reader import probe_video, read_pixels

FRAMES = 24  # of each video


def crops(video: Path, model: BlazePose, random: np.random.Generator) -> Iterator[np.ndarray]:
    duration = probe_video(video).duration
    for _, pixels, quarters in read_pixels(video, 0, duration, duration / FRAMES):
        frame = Frame(pixels, quarters)
        for person in look(model, frame, False, [], search_regions(*frame.size))[:2]:
            yield (crop := person.next_crop).cut(frame, LANDMARK_SIZE)
            other = Crop(crop.centre, crop.side * random.uniform(0.8, 1.2), crop.roll + random.normal(0, 0.2))
            picture = other.cut(frame, LANDMARK_SIZE, mirrored=True)[..., random.permutation(3)]
            yield (0.4 + (picture - picture.mean()) * random.uniform(0.5, 1.6)).clip(0, 1)


def measure(content: bytes, pictures: list[np.ndarray]) -> np.ndarray:
    graph = ModelGraph(content)
    graph.outputs = list(measured_tensors(graph))
    model = Interpreter(model_content=graph.packed())
    model.allocate_tensors()
    least, most, mean = np.stack(
        [
            np.hstack([[each.min((0, 1)), each.max((0, 1)), each.mean((0, 1))] for each in run_model(model, picture)])
            for picture in pictures
        ],
        axis=1,
    )
    return np.float16([least.min(axis=0), most.max(axis=0), mean.mean(axis=0)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    videos, random = parser.parse_args().videos, np.random.default_rng(0)
    detector, quick, accurate = model_files(None)
    np.savez(RANGES)  # without ranges, the people are found in floats
    model = BlazePose(detector, quick, accurate, fast=True)
    pictures = [picture for video in videos for picture in crops(video, model, random)]
    contents = [without_output(file.read_bytes(), SILHOUETTE) for file in (quick, accurate)]
    np.savez_compressed(RANGES, **{model_name(content): measure(content, pictures) for content in contents})
    print(f"Measured {len(pictures)} crops.")


if __name__ == "__main__":
    main()
