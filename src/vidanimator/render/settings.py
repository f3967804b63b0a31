"""What a user chooses about the picture. A light import: configs and cache keys use it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RenderSettings:
    width: int = 1280  # pixels; H.264 needs even sizes, so odd ones are rounded up
    height: int = 720
