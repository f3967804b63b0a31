"""Everything in a picture but the character."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.model.mesh import Mesh, srgb_to_linear
from vidanimator.render.looks import Look


@dataclass(frozen=True)
class Scene:
    look: Look
    scenery: Mesh | None = None  # a built-in set: its light is painted into its vertex colours, and is cheap to draw
    props: Mesh | None = None  # a user's own set, which is lit as the character is


def linear(colour: str) -> Float[np.ndarray, "3"]:
    """The linear RGB of a colour such as "#ff8800"."""
    return srgb_to_linear(np.array(list(bytes.fromhex(colour.removeprefix("#")))) / 255)


def light_table(look: Look) -> Float[np.ndarray, "lights 6"]:
    """Each light's unit direction and linear colour: the sky, the bounce, the key, then the fills."""
    lights = [((0.0, 1.0, 0.0), look.sky, look.ambient), ((0.0, -1.0, 0.0), look.bounce, look.ambient)]
    lights += [(light.towards, light.colour, light.strength) for light in (look.key, *look.fills)]
    return np.array(
        [[*np.divide(way, np.linalg.norm(way)), *(strength * linear(colour))] for way, colour, strength in lights]
    )


def character_size(mesh: Mesh) -> float:
    """Metres: the mesh's largest extent. Shadows, outlines and sets are measured in it, so any character fits."""
    return float(np.ptp(mesh.vertices, axis=0).max())
