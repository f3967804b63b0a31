"""Where the pose models are."""

from pathlib import Path

from vidanimator.errors import InputError

BUILT_IN = Path(__file__).parents[1] / "models"
NAMES = ("pose_detection.tflite", "pose_landmark_full.tflite", "pose_landmark_heavy.tflite")


def model_files(model_dir: Path | None) -> tuple[Path, Path, Path]:
    """The person detector, the quick landmark model and the accurate one."""
    detector, quick, accurate = ((BUILT_IN if model_dir is None else Path(model_dir)) / name for name in NAMES)
    for path in detector, quick, accurate:
        if not path.is_file():
            remedy = "install the package again" if model_dir is None else "put it there, or unset capture.model_dir"
            raise InputError(f"The pose model {path} is missing; {remedy}.")
    return detector, quick, accurate
