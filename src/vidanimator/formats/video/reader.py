"""Reads video: what a file holds, and its frames one at a time, the way a player shows them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream
from jaxtyping import UInt8

from vidanimator.errors import InputError
from vidanimator.formats.trimming import trimmed_span
from vidanimator.formats.video.display import Display
from vidanimator.reporting import SILENT, Reporter

if TYPE_CHECKING:
    from PIL.Image import Image

SEEK_RETRY = 15.0  # seconds: more than key frames usually lie apart
ROUNDING = 1e-4  # seconds within which two times are the same
MISSING_TAIL = 0.5  # seconds by which a file may end before its header says, without being cut off
# FFmpeg also opens playlists, which name other files and addresses, and shows any text file as a video.
CONTAINERS = "mov,matroska,avi,gif,mpegts,mpeg,flv,asf,ogg,mxf,dv,apng,yuv4mpegpipe,wav,mp3,flac,aac"


@dataclass(frozen=True)
class VideoInfo:
    duration: float  # seconds
    fps: float  # the average, where the rate varies
    width: int  # pixels, as shown
    height: int


def probe_video(path: Path) -> VideoInfo:
    """Decodes two frames, and reads the file's tail, because headers lie about the length or leave it out."""
    with _opened(path) as (container, stream):
        opening = list(islice(_decoded(container, stream), 2))
        if not opening:
            raise InputError(f"{path} has no picture that can be decoded, or is cut off; copy or download it again.")
        first = opening[0]
        fps = float(stream.average_rate or stream.guessed_rate or 30)
        duration = _true_duration(container, stream, first.time, 1 / fps, path)
        if len(opening) == 1:
            raise InputError(f"{path} is a single picture; give a video of a person moving.")
        return VideoInfo(duration, fps, *Display(first, stream).size)


def clip_span(path: Path, info: VideoInfo, start: float | None, end: float | None) -> tuple[float, float]:
    """The seconds at which the trimmed clip begins and ends. Refuses an empty or overlong one."""
    start, end = trimmed_span(path, info.duration, 1 / info.fps, start, end)
    if start >= end:
        raise InputError(f"video.start is {start:g} s, but the clip from {path} ends at {end:.2f} s; start earlier.")
    return start, end


def read_frames(path: Path, start: float, end: float, least_step: float = 0.0) -> Iterator[tuple[float, "Image"]]:
    """Each upright RGB frame from `start` up to `end` with its time, leaving at least `least_step` seconds between."""
    from PIL.Image import fromarray

    for time, pixels, quarters in read_pixels(path, start, end, least_step):
        yield time, fromarray(pixels).convert("RGB").rotate(90 * quarters, expand=True)


def read_pixels(
    path: Path, start: float, end: float, least_step: float = 0.0, reporter: Reporter = SILENT, rough: bool = False
) -> Iterator[tuple[float, UInt8[np.ndarray, "rows columns 4"], int]]:
    """The same frames in RGBA and not yet turned, with the counter-clockwise quarter turns that show each upright."""
    for time, frame, display in read_undrawn(path, start, end, least_step, reporter, rough):
        yield time, display.pixels(frame), display.quarters


def read_undrawn(
    path: Path, start: float, end: float, least_step: float = 0.0, reporter: Reporter = SILENT, rough: bool = False
) -> Iterator[tuple[float, av.VideoFrame, Display]]:
    """The same frames as they are decoded, with what turns them into pictures.

    If `rough`, the frames that no other is built on are not deblocked, which saves a sixth of the decoder's time.
    """
    warn = cache(
        partial(reporter.warn, "Parts of the video are damaged, and were left out; copy or download it again.")
    )
    # In a file with no index, a seek can land past the key frame that `start` needs. Then try from further back.
    for lead in (0.0, SEEK_RETRY, start):
        with _opened(path) as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            stream.codec_context.options = {"skip_loop_filter": "noref"} if rough else {}
            frames = _decoded(container, stream, warn)
            if (first := next(frames, None)) is None:
                return
            origin, display = first.time, Display(first, stream)
            if start > lead:
                container.seek(int((origin + start - lead) * av.time_base))
                frames = _decoded(container, stream, warn)
                first = next(frames, None)
            if first is None or first.time - origin > start + ROUNDING:
                continue
            due = start - ROUNDING
            for frame in chain([first], frames):
                if (time := frame.time - origin) >= end - ROUNDING:
                    break
                if time >= due:
                    due = time + max(least_step, ROUNDING)
                    yield time, frame, display
            return


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    if not path.is_file():
        raise InputError(f"{path} is not a file that exists; check the path.")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty; copy or download it again.")
    try:
        # An absolute path cannot be taken for a protocol, as "take:2.mp4" would be. Tags may not be UTF-8.
        with av.open(str(path.absolute()), options={"format_whitelist": CONTAINERS}, metadata_errors="ignore") as file:
            moving = [s for s in file.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
            if not moving:
                raise InputError(f"{path} has sound but no picture; give a video of a person.")
            yield file, moving[0]
    except av.FFmpegError as error:
        raise InputError(
            f"{path} is not a video that can be read, or is cut off; give a whole MP4, MOV, WebM, MKV, AVI or GIF."
        ) from error


def _decoded(
    container: InputContainer, stream: VideoStream, damaged: Callable[[], None] = lambda: None
) -> Iterator[av.VideoFrame]:
    """Passes over a damaged packet, as players do."""
    # AVI times its packets in the order of decoding, so reordered frames come out with each other's times.
    stamps: list[int] = []
    for packet in container.demux(stream):
        if container.format.name == "avi" and packet.dts is not None:
            stamps.append(packet.dts)
        try:
            frames = stream.decode(packet)
        except av.InvalidDataError:
            damaged()
            continue
        for frame in frames:
            if stamps:
                frame.pts = stamps.pop(0)
            if frame.pts is not None:
                yield frame


def _true_duration(
    container: InputContainer, stream: VideoStream, origin: float, frame_time: float, path: Path
) -> float:
    declared = (container.duration or 0) / av.time_base
    ends = {stream.index: origin + frame_time}
    # A sparse index can send a seek past the last picture, so the whole file is the fallback.
    for target in (origin + max(declared - 2, 0), origin):
        with suppress(av.FFmpegError):
            container.seek(int(target * av.time_base))
            for packet in container.demux():
                stamp = packet.dts if container.format.name == "avi" else packet.pts
                if stamp is not None and packet.time_base is not None:
                    length = float(packet.duration * packet.time_base) if packet.duration else frame_time
                    index = packet.stream.index
                    ends[index] = max(ends.get(index, 0.0), float(stamp * packet.time_base) + length)
        if ends[stream.index] > origin + frame_time:
            break
    if max(ends.values()) < declared - MISSING_TAIL:
        raise InputError(
            f"{path} is cut off at {max(ends.values()):.1f} s of its {declared:.1f} s; copy or download it again."
        )
    return ends[stream.index] - origin
