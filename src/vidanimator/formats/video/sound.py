"""Copies a stretch of a source's sound into a video, in step with its pictures."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import av.filter
import numpy as np
from av.container import InputContainer, OutputContainer

from vidanimator.reporting import Reporter

SOUND_RATE = 48_000  # samples a second
SOUND_BITRATE = 192_000
SOUND_SLACK = 0.02  # seconds by which a timestamp may stray before it counts as a gap or an overlap


class SoundTrack:
    """Encodes sound as far as the picture has come."""

    def __init__(self, output: OutputContainer, codec: str, blocks: Iterator[np.ndarray]) -> None:
        stream = output.add_stream(codec, SOUND_RATE, layout="stereo", bit_rate=SOUND_BITRATE)
        assert isinstance(stream, av.AudioStream)
        self.stream = stream
        self._blocks, self._waiting, self._written = blocks, np.zeros((2, 0), np.float32), 0

    def encode_until(self, end: int) -> list[av.Packet]:
        count = end - self._written
        while self._waiting.shape[1] < count:
            self._waiting = np.hstack([self._waiting, next(self._blocks, np.zeros((2, count), np.float32))])
        frame = _frame(self._waiting[:, :count])
        frame.pts = self._written
        self._waiting, self._written = self._waiting[:, count:], end
        return self.stream.encode(frame)


def open_sound(
    stack: ExitStack,
    output: OutputContainer,
    codec: str,
    path: Path | None,
    start: float,
    speed: float,
    reporter: Reporter,
) -> SoundTrack | None:
    if path is None:
        return None
    try:
        source = stack.enter_context(av.open(stack.enter_context(path.open("rb")), "r", metadata_errors="ignore"))
    except (av.FFmpegError, EOFError):  # not a video: the motion came from another kind of file
        return None
    # An iPhone lists a spatial track that FFmpeg cannot decode beside the stereo one.
    streams = [stream for stream in source.streams.audio if stream.codec_context]
    if not streams:
        return None
    blocks = stack.enter_context(closing(_sound_from(source, streams[0], start, reporter)))
    return SoundTrack(output, codec, blocks if speed == 1 else _at_tempo(blocks, speed))


def _at_tempo(blocks: Iterator[np.ndarray], speed: float) -> Iterator[np.ndarray]:
    """The same sound at the same pitch, `speed` times as fast."""
    # One filter goes no slower than half speed, and above double it skips samples.
    tempos = [speed] if 0.5 <= speed <= 2 else [speed**0.5] * 2
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=SOUND_RATE, format="fltp", layout="stereo", time_base=Fraction(1, SOUND_RATE)),
        *(graph.add("atempo", str(tempo)) for tempo in tempos),
        graph.add("aformat", "fltp"),
        graph.add("abuffersink"),
    ).configure()
    for frame in chain((_frame(block) for block in blocks if block.size), [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):  # it has given all that it can so far
            while True:
                yield graph.pull().to_ndarray()


def _frame(samples: np.ndarray) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples.copy(), format="fltp", layout="stereo")
    frame.sample_rate, frame.time_base = SOUND_RATE, Fraction(1, SOUND_RATE)
    return frame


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
