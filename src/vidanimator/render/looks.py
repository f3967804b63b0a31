"""How each scene lights the character, as plain data that any renderer can follow. Colours are sRGB."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Light:
    """A distant light."""

    towards: tuple[float, float, float]  # from the character to the light
    colour: str
    strength: float  # the brightness that it gives a white surface that faces it


@dataclass(frozen=True)
class Look:
    key: Light  # casts the shadows, so it must be above the floor
    fills: tuple[Light, ...]
    sky: str  # ambient light from above
    bounce: str  # and from below
    ambient: float  # the strength of those two
    background: str  # wherever nothing is drawn
    shadow: str  # what full shadow multiplies the floor by
    transparent: bool = False  # whether the background is left out of a format that has alpha
    toon: bool = False  # two flat tones in place of smooth shading
    outline: str | None = None


_NEUTRAL = Look(
    key=Light((-0.5, 0.85, 0.72), "#fff6ea", 0.7),
    fills=(Light((0.55, 0.0, 0.8), "#f2f4ff", 0.18), Light((0.75, 0.45, -0.7), "#ffffff", 0.5)),
    sky="#f4f6ff",
    bounce="#e8e2de",
    ambient=0.42,
    background="#ffffff",
    shadow="#8c8c8c",
)

LOOKS = {
    "studio": replace(_NEUTRAL, sky="#f0eeff", bounce="#ffe6de", background="#b9b4ee", shadow="#9682b4"),
    "stage": Look(
        key=Light((-0.3, 0.9, 0.7), "#ffefd6", 0.92),
        fills=(Light((0.85, 0.4, -0.6), "#ffb866", 1.0), Light((-0.85, 0.35, -0.6), "#8fa8ff", 0.8)),
        sky="#d8c8e0",
        bounce="#ffc096",
        ambient=0.3,
        background="#12040a",
        shadow="#59403f",
    ),
    "meadow": Look(
        key=Light((-0.62, 0.8, 0.55), "#fff0d2", 0.82),
        fills=(Light((0.55, 0.1, 0.8), "#e6f0ff", 0.14), Light((0.7, 0.45, -0.7), "#fff6dc", 0.5)),
        sky="#d6e8ff",
        bounce="#f2e8c0",
        ambient=0.44,
        background="#4f9bea",
        shadow="#7a8098",
    ),
    "toon": Look(
        key=Light((-0.45, 0.7, 0.8), "#fff0c8", 0.42),
        fills=(),
        sky="#ebe4ff",
        bounce="#ebe4ff",
        ambient=0.76,
        background="#3fc1f0",
        shadow="#9c7fa8",
        toon=True,
        outline="#2b1d3d",
    ),
    "neon": Look(
        key=Light((-0.25, 0.75, 0.85), "#f4ecff", 0.78),
        fills=(Light((0.9, 0.25, -0.45), "#ff3fb4", 1.5), Light((-0.9, 0.25, -0.45), "#5fa8ff", 1.4)),
        sky="#b9a8ff",
        bounce="#ff8ad8",
        ambient=0.3,
        background="#0b0428",
        shadow="#4a3c66",
    ),
    # No shadow and no green light, so that one key colour takes out the whole background.
    "green": replace(_NEUTRAL, background="#00b140", shadow="#ffffff"),
    "transparent": replace(_NEUTRAL, transparent=True),
    "custom": replace(_NEUTRAL, background="#cfe0f2"),
}
