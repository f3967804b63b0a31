"""The side-by-side layout: the source video beside the character, or above it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from vidanimator.formats.video.nearest_frames import nearest_frames
from vidanimator.formats.video.reader import probe_video
from vidanimator.render.picture import Picture

NARROWEST = 0.3  # the least share of the picture that the source gets
BLUR_CELL = 24  # pixels: where the source does not fill its pane, a copy this coarse lies behind it
DIMMING = 0.6  # and is this bright

Size = tuple[int, int]  # width and height


def split_picture(size: Size, source: Path) -> tuple[Size, Size]:
    """The source's pane and the character's. The source's has the video's own shape, up to half the picture."""
    info, (width, height) = probe_video(source), size
    if width > height or (width == height and info.width <= info.height):
        taken = round(np.clip(height * info.width / info.height, NARROWEST * width, width / 2))
        return (taken, height), (width - taken, height)
    taken = round(np.clip(width * info.height / info.width, NARROWEST * height, height / 2))
    return (width, taken), (width, height - taken)


def source_panes(source: Path, times: np.ndarray, pane: Size) -> Iterator[Picture]:
    """The source's nearest frame to each of the rising `times`, whole, in the middle of the pane."""
    for frame in nearest_frames(source, times):
        fitted = ImageOps.contain(frame, pane, Image.Resampling.BILINEAR)
        coarse = ImageOps.fit(fitted, (pane[0] // BLUR_CELL + 1, pane[1] // BLUR_CELL + 1), Image.Resampling.BOX)
        coarse = coarse.filter(ImageFilter.GaussianBlur(1)).point(lambda value: round(value * DIMMING))
        picture = coarse.resize(pane, Image.Resampling.BILINEAR)
        picture.paste(fitted, ((pane[0] - fitted.width) // 2, (pane[1] - fitted.height) // 2))
        yield np.asarray(picture)


def joined(panes: Iterable[Picture], pictures: Iterable[Picture], size: Size) -> Iterator[Picture]:
    for pane, picture in zip(panes, pictures, strict=True):
        opaque = np.full((*pane.shape[:2], picture.shape[2] - 3), 255, np.uint8)
        yield np.concatenate([np.dstack([pane, opaque]), picture], axis=int(len(picture) == size[1]))
