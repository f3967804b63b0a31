"""A picture that shows everyone in a clip with their number."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vidanimator.capture.people import People
from vidanimator.formats.video.reader import read_frames

SIDE = 720  # pixels along a frame's longer side
MOST_FRAMES = 12
FOLLOWED, OTHER = "#ffd23f", "#ffffff"


def several_people(people: People, chosen: int, picture: str) -> str:
    """The warning that goes with the picture."""
    return (
        f"The video shows {len(people.tracks)} people, and number {chosen} is followed; "
        f"{picture} shows their numbers, and video.person chooses another."
    )


def write_people_picture(people: People, chosen: int, video: Path, path: Path) -> None:
    """As few frames as show them all, side by side."""
    scale, font = SIDE / max(people.width, people.height), ImageFont.load_default(26)
    width, height = round(scale * people.width), round(scale * people.height)
    frames = _telling_frames(people)
    columns = min(len(frames), 2 if width > height else 4)
    sheet = Image.new("RGB", (columns * width, math.ceil(len(frames) / columns) * height))
    for place, frame in enumerate(frames):
        time = float(people.times[frame])
        picture = next(read_frames(video, time, math.inf))[1].resize((width, height))
        draw = ImageDraw.Draw(picture)
        for rank, track in enumerate(people.tracks):
            for box in scale * track.boxes()[track.frames == frame] + [[-12], [12]]:
                (left, top), (right, bottom) = box.clip(0, [width - 1, height - 1]).tolist()
                colour, label = FOLLOWED if rank == chosen else OTHER, (min(left, width - 36), max(top - 32, 0))
                draw.rectangle((left, top, right, bottom), outline=colour, width=3)
                draw.rectangle((*label, label[0] + 36, label[1] + 32), colour)
                draw.text((label[0] + 18, label[1] + 16), str(rank), "black", font, "mm")
        draw.text((8, height - 8), f"{time:.1f} s", "white", font, "ld", stroke_width=2, stroke_fill="black")
        sheet.paste(picture, (place % columns * width, place // columns * height))
    sheet.save(path, "JPEG", quality=88)


def _telling_frames(people: People) -> list[int]:
    """Greedily, the frame that best shows those not shown yet, the most prominent first."""
    shown = np.zeros((len(people.tracks), len(people.times)))
    for row, track in zip(shown, people.tracks, strict=True):
        row[track.frames] = 1 + track.values[..., 5].mean(axis=1)
    frames: list[int] = []
    while shown.any() and len(frames) < MOST_FRAMES:
        frames.append(int(np.argmax(shown.sum(axis=0) * (shown[shown.any(axis=1).argmax()] > 0))))
        shown[shown[:, frames[-1]] > 0] = 0
    return sorted(frames)
