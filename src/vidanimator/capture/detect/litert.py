"""Loading and running a model on LiteRT."""

import os
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from jaxtyping import Float

from vidanimator.errors import InputError

MOST_THREADS = 4
_MUTING = threading.Lock()
_TENSORS = WeakKeyDictionary[Interpreter, list[int]]()  # a model's input and outputs, which are slow to ask for


def load_model(path: Path, size: int, edit: Callable[[bytes], bytes] = bytes) -> Interpreter:
    """One that takes a square picture of `size` pixels. `edit` changes it first."""
    # Two models run at once, and the character's branch of the graph alongside.
    threads = min(max((os.cpu_count() or 1) // 4, 1), MOST_THREADS)
    wrong = InputError(f"{path} is not the MediaPipe model of that name; replace it, or unset capture.model_dir.")
    try:
        model = Interpreter(model_content=edit(path.read_bytes()), num_threads=threads)
    except (ValueError, IndexError, TypeError, AttributeError, struct.error) as error:
        raise wrong from error
    if list(model.get_input_details()[0]["shape"]) != [1, size, size, 3]:
        raise wrong
    with _MUTING, _muted():
        model.allocate_tensors()
    return model


@contextmanager
def _muted() -> Iterator[None]:
    """LiteRT announces its CPU delegate on the process's standard error, and has no switch for that."""
    sys.stderr.flush()
    standard_error = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)


def run_model(model: Interpreter, picture: Float[np.ndarray, "size size 3"]) -> list[np.ndarray]:
    if model not in _TENSORS:
        _TENSORS[model] = [each["index"] for each in (*model.get_input_details(), *model.get_output_details())]
    given, *outputs = _TENSORS[model]
    model.set_tensor(given, picture[None])
    model.invoke()
    return [model.get_tensor(output)[0] for output in outputs]
