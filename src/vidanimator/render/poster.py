"""A few moments of a performance, side by side in one picture."""

from pathlib import Path

import numpy as np
from PIL import Image

from vidanimator.model.performance import Performance
from vidanimator.render.movie import Film
from vidanimator.render.settings import RenderSettings, SceneSettings
from vidanimator.reporting import Reporter

MOMENTS = (0.2, 0.5, 0.8)  # shares of the clip
PANE = (212, 358)  # pixels


def write_poster(performance: Performance, scene: SceneSettings, file: Path, reporter: Reporter) -> None:
    film = Film(performance, RenderSettings(*PANE, scene), reporter=reporter, alpha=False)
    frames = (np.array(MOMENTS) * performance.lead().frames).astype(int)
    Image.fromarray(np.hstack(list(film.pictures(frames)))).save(file, quality=88)
