"""Scenes, as plain data that any renderer can follow. Colours are sRGB, as on a colour picker."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.character.mesh import srgb_to_linear


@dataclass(frozen=True)
class Light:
    """A distant light."""

    towards: tuple[float, float, float]  # from the character to the light
    colour: str
    strength: float  # the brightness that it gives a white surface that faces it


@dataclass(frozen=True)
class Floor:
    """An endless chequered floor at y = 0. Lengths are in character sizes, so that any character looks at home."""

    tiles: tuple[str, str]
    tile_size: float
    reach: float  # distance from the character at which the floor has half faded into the backdrop
    shadow: str  # what full shadow multiplies the floor by


@dataclass(frozen=True)
class Scene:
    key: Light  # casts the shadows, so it must be above the floor
    fills: tuple[Light, ...]
    sky: Light  # ambient light from above
    bounce: Light  # and from below
    floor: Floor
    backdrop: tuple[str, str]  # at the middle of the picture, and in its corners


STUDIO = Scene(
    key=Light((-0.5, 0.85, 0.72), "#fff4e4", 0.66),
    fills=(Light((0.55, 0.0, 0.8), "#eef0ff", 0.2), Light((0.75, 0.45, -0.7), "#ffffff", 0.55)),
    sky=Light((0.0, 1.0, 0.0), "#eef1ff", 0.44),
    bounce=Light((0.0, -1.0, 0.0), "#ffeee8", 0.42),
    floor=Floor(tiles=("#f6eef2", "#dcd5ee"), tile_size=0.36, reach=1.5, shadow="#8a86b8"),
    backdrop=("#c9cbf7", "#6f78d2"),
)


def linear(colour: str) -> Float[np.ndarray, "3"]:
    """The linear RGB of a colour such as "#ff8800"."""
    return srgb_to_linear(np.array(list(bytes.fromhex(colour.removeprefix("#")))) / 255)


def light_table(scene: Scene) -> Float[np.ndarray, "lights 6"]:
    """Each light's unit direction and linear colour: the sky, the bounce, the key, then the fills."""
    lights = (scene.sky, scene.bounce, scene.key, *scene.fills)
    return np.array(
        [[*np.divide(x.towards, np.linalg.norm(x.towards)), *(x.strength * linear(x.colour))] for x in lights]
    )
