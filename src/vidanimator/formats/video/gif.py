"""Writes a looping GIF."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.filter import Graph

TICKS = 100  # in a second: a GIF times its frames in these
DITHER = "dither=bayer:bayer_scale=4"  # a fixed pattern, which neither shimmers nor spoils the compression


def write_gif(pictures: Iterable[np.ndarray], fps: float, path: Path, samples: Sequence[np.ndarray]) -> None:
    """Encode sRGB pictures with one palette, chosen from `samples` of them. Alpha becomes all or nothing."""
    palette, (height, width) = _palette(samples), samples[0].shape[:2]
    graph = Graph()
    frames, colours = _source(graph, _frame(samples[0], 0)), _source(graph, palette)
    mapper, sink = graph.add("paletteuse", DITHER), graph.add("buffersink")
    frames.link_to(mapper, 0, 0)
    colours.link_to(mapper, 0, 1)
    mapper.link_to(sink)
    graph.configure()
    colours.push(palette)
    colours.push(None)
    last_delay = {"final_delay": str(round(TICKS / fps))}
    with av.open(f"file:{path}", "w", "gif", last_delay) as output:
        stream = output.add_stream("gif", TICKS)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "pal8"
        for index, picture in enumerate(pictures):
            frames.push(_frame(picture, round(index * TICKS / fps)))
            output.mux(stream.encode(graph.vpull()))
        output.mux(stream.encode())


def _palette(samples: Sequence[np.ndarray]) -> av.VideoFrame:
    graph, together = Graph(), _frame(np.vstack(samples), 0)
    graph.link_nodes(_source(graph, together), graph.add("palettegen"), graph.add("buffersink")).configure()
    graph.vpush(together)
    graph.vpush(None)
    return graph.vpull()


def _source(graph: Graph, like: av.VideoFrame) -> av.filter.context.FilterContext:
    return graph.add_buffer(width=like.width, height=like.height, format=like.format, time_base=Fraction(1, TICKS))


def _frame(picture: np.ndarray, tick: int) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(picture, format="rgba" if picture.shape[2] == 4 else "rgb24")
    frame.pts, frame.time_base = tick, Fraction(1, TICKS)
    return frame
