"""Where the pose models are."""

from pathlib import Path

from vidanimator.errors import InputError

BUILT_IN = Path(__file__).with_name("models")
NAMES = ("pose_detection.tflite", "pose_landmark_heavy.tflite")


def model_files(model_dir: Path | None) -> tuple[Path, ...]:
    """The person detector and the landmark model, from `model_dir` or else from the package."""
    paths = tuple((BUILT_IN if model_dir is None else Path(model_dir)) / name for name in NAMES)
    for path in paths:
        if not path.is_file():
            remedy = "install the package again" if model_dir is None else "put it there, or unset capture.model_dir"
            raise InputError(f"The pose model {path} is missing; {remedy}.")
    return paths
