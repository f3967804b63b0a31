"""Writes MP4 files that phones and browsers play: H.264 in BT.709, with AAC sound."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from vidanimator.reporting import SILENT, Reporter

X264_OPTIONS = {"crf": "18", "preset": "veryfast", "aq-mode": "3"}
SOUND_RATE = 48_000  # samples a second
SOUND_BITRATE = 192_000
SOUND_SLACK = 0.02  # seconds by which a timestamp may stray before it counts as a gap or an overlap


def write_mp4(
    pictures: Iterable[np.ndarray],
    fps: float,
    path: Path,
    sound: Path | None = None,
    start: float = 0.0,
    reporter: Reporter = SILENT,
) -> None:
    """Encode sRGB pictures of an even size. The sound of the video `sound`, if any, plays from `start` seconds in."""
    pictures = iter(pictures)
    first = next(pictures)
    rate = Fraction(fps).limit_denominator(1001)
    with ExitStack() as stack:
        # FFmpeg would take a name with a colon for a URL.
        output = stack.enter_context(av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"}))
        video = output.add_stream("libx264", rate, options=X264_OPTIONS)
        assert isinstance(video, av.VideoStream)
        video.height, video.width = first.shape[:2]
        video.pix_fmt, codec = "yuv420p", video.codec_context
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        track = _open_sound(stack, output, sound, start, reporter)
        converter = VideoReformatter()
        for index, picture in enumerate(chain([first], pictures)):
            frame = converter.reformat(
                av.VideoFrame.from_numpy_buffer(picture, format="rgb24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts, frame.time_base = index, 1 / rate
            output.mux(video.encode(frame))
            if track:
                output.mux(track.encode_until(round((index + 1) / rate * SOUND_RATE)))
        output.mux(video.encode())
        if track:
            output.mux(track.stream.encode())


class _SoundTrack:
    """Encodes sound as far as the picture has come."""

    def __init__(self, output: OutputContainer, blocks: Iterator[np.ndarray]) -> None:
        self.stream = output.add_stream("aac", SOUND_RATE, layout="stereo", bit_rate=SOUND_BITRATE)
        self._blocks, self._waiting, self._written = blocks, np.zeros((2, 0), np.float32), 0

    def encode_until(self, end: int) -> list[av.Packet]:
        count = end - self._written
        while self._waiting.shape[1] < count:
            self._waiting = np.hstack([self._waiting, next(self._blocks, np.zeros((2, count), np.float32))])
        frame = av.AudioFrame.from_ndarray(self._waiting[:, :count].copy(), format="fltp", layout="stereo")
        frame.sample_rate, frame.pts, frame.time_base = SOUND_RATE, self._written, Fraction(1, SOUND_RATE)
        self._waiting, self._written = self._waiting[:, count:], end
        return self.stream.encode(frame)


def _open_sound(
    stack: ExitStack, output: OutputContainer, path: Path | None, start: float, reporter: Reporter
) -> _SoundTrack | None:
    if path is None:
        return None
    try:
        source = stack.enter_context(av.open(stack.enter_context(path.open("rb")), "r"))
    except (av.FFmpegError, EOFError):  # not a video: the motion came from another kind of file
        return None
    # An iPhone lists a spatial track that FFmpeg cannot decode beside the stereo one.
    streams = [stream for stream in source.streams.audio if stream.codec_context]
    if not streams:
        return None
    return _SoundTrack(output, stack.enter_context(closing(_sound_from(source, streams[0], start, reporter))))


def _sound_from(
    source: InputContainer, stream: av.AudioStream, start: float, reporter: Reporter
) -> Generator[np.ndarray, None, None]:
    """Blocks of stereo samples that follow on from `start`, with silence wherever the source has none."""
    video = next(iter(source.streams.video), None)
    if video and video.start_time and video.time_base:  # times count from the first picture
        start += float(video.start_time * video.time_base)
    resampler = av.AudioResampler("fltp", "stereo", SOUND_RATE)
    given = 0
    try:
        for decoded in chain(source.decode(stream), [None]):
            for frame in resampler.resample(decoded):
                gap = 0 if frame.time is None else round((frame.time - start) * SOUND_RATE) - given
                if given and abs(gap) < SOUND_SLACK * SOUND_RATE:
                    gap = 0
                for left in range(gap, 0, -SOUND_RATE):
                    yield np.zeros((2, min(left, SOUND_RATE)), np.float32)
                samples = frame.to_ndarray()[:, max(-gap, 0) :]
                given += max(gap, 0) + samples.shape[1]
                yield samples
    except (av.FFmpegError, ValueError):
        reporter.warn(f"The source's sound cannot be read past {given / SOUND_RATE:.1f} s, so the rest is silent.")
