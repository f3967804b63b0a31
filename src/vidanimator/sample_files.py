"""The video and the characters that ship with the package. Private."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
SAMPLE_VIDEO = SAMPLES / "dance.mp4"
SAMPLE_CHARACTERS = ("mascot", "dinosaur", "flower")  # the first is the default


def sample_character(name: str) -> Path:
    return SAMPLES / f"{name}.glb"
