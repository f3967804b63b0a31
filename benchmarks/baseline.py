"""B: the time that the heavy landmark model alone takes on one thread, for every frame at 30 a second."""

import functools
import time

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from vidanimator.capture.model_files import model_files

FPS = 30
TRIALS = 30  # frames in one measurement


def baseline(seconds: float) -> float:
    """For a clip of that length, at the machine's present speed. The model is whole, as MediaPipe runs it."""
    model, began = _heavy_model(), time.perf_counter()
    for _ in range(TRIALS):
        model.invoke()
    return (time.perf_counter() - began) / TRIALS * FPS * seconds


@functools.cache
def _heavy_model() -> Interpreter:
    model = Interpreter(str(model_files(None)[-1]), num_threads=1)
    model.allocate_tensors()
    model.set_tensor(model.get_input_details()[0]["index"], np.random.default_rng(0).random((1, 256, 256, 3), "f4"))
    model.invoke()
    return model
