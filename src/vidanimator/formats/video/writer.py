"""Writes videos that phones and browsers play: MP4 with H.264 and AAC, and WebM with VP9, alpha and Opus."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from vidanimator.formats.video.sound import SOUND_RATE, open_sound
from vidanimator.reporting import SILENT, Reporter


@dataclass(frozen=True)
class Encoding:
    container: str
    container_options: dict[str, str]
    video: str
    video_options: dict[str, str]
    sound: str


# The preset alone drops the look-ahead that spends bits where they last, and makes files two thirds larger.
X264_OPTIONS = {"crf": "18", "preset": "superfast", "aq-mode": "3", "mbtree": "1", "rc-lookahead": "10"}
VP9_OPTIONS = {"crf": "22", "b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1"}
MP4 = Encoding("mp4", {"movflags": "+faststart"}, "libx264", X264_OPTIONS, "aac")
# For a video that is drawn on and encoded again. Its key frames are close together, so a seek is cheap.
MASTER = Encoding("mp4", MP4.container_options, "libx264", {"crf": "14", "preset": "ultrafast", "g": "10"}, "aac")
WEBM = Encoding("webm", {"fflags": "+bitexact"}, "libvpx-vp9", VP9_OPTIONS, "libopus")


def write_video(
    encoding: Encoding,
    pictures: Iterable[np.ndarray],
    fps: float,
    path: Path,
    sound: Path | None = None,
    start: float = 0.0,
    reporter: Reporter = SILENT,
    speed: float = 1.0,
) -> None:
    """Encode sRGB pictures of an even size, which for `WEBM` may have straight alpha.

    The sound of the video `sound`, if any, plays from `start` seconds in, at `speed` and at its own pitch.
    """
    pictures = iter(pictures)
    first = next(pictures)
    rate = Fraction(fps).limit_denominator(1001)
    given, stored = (
        ("rgba", "yuva420p" if encoding is WEBM else "yuv420p") if first.shape[2] == 4 else ("rgb24", "yuv420p")
    )
    with ExitStack() as stack:
        # FFmpeg would take a name with a colon for a URL.
        output = stack.enter_context(av.open(f"file:{path}", "w", encoding.container, encoding.container_options))
        video = output.add_stream(encoding.video, rate, options=encoding.video_options)
        assert isinstance(video, av.VideoStream)
        codec = video.codec_context
        codec.height, codec.width, codec.pix_fmt = *first.shape[:2], stored
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        track = open_sound(stack, output, encoding.sound, sound, start, speed, reporter)
        converter = VideoReformatter()
        for index, picture in enumerate(chain([first], pictures)):
            frame = converter.reformat(
                av.VideoFrame.from_numpy_buffer(picture, format=given),
                format=stored,
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
            frame.pts, frame.time_base = index, 1 / rate
            output.mux(video.encode(frame))
            if track:
                output.mux(track.encode_until(round((index + 1) / rate * SOUND_RATE)))
        output.mux(video.encode())
        if track:
            output.mux(track.stream.encode())


write_mp4 = partial(write_video, MP4)


def even_size(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    """A picture's size as the encoders take it, scaled down if it is longer than that."""
    width, height = (max(2 * round(min(longest_side / max(size), 1) * side / 2), 2) for side in size)
    return width, height
