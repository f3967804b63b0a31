"""Carrying pictures from one frame's place to another's, at the size of their small copies and at full size."""

import cv2
import numpy as np
from jaxtyping import Float, UInt8

Flow = Float[np.ndarray, "rows columns 2"]  # how far each small pixel is from its place in the other frame
Box = tuple[slice, slice]  # of small pixels


def chained(first: Flow, second: Flow) -> Flow:
    """One flow and then another."""
    return first + carried(second, first)


def carried(image: np.ndarray, flow: Flow, outside: int | None = None) -> np.ndarray:
    """A small image of the other frame, in this one's place."""
    border = cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT
    return cv2.remap(image, flow, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, None, border, outside or 0)


def shown_in(people: np.ndarray, flow: Flow) -> UInt8[np.ndarray, "rows columns"]:
    """1 where the other frame, with these people in it, shows the background."""
    return (carried(255 * people, flow, 255) < 16).astype(np.uint8)


def carried_part(pixels: np.ndarray, flow: Flow, box: Box) -> UInt8[np.ndarray, "height width 4"]:
    """The other frame at full size, in a box of this one."""
    factor, (rows, columns) = len(pixels) // len(flow), box
    if not flow.any():
        return pixels[enlarged(box, factor)].copy()
    part = (flow[box] + np.array([columns.start, rows.start], np.float32)) * np.float32(factor)
    part = cv2.resize(part, None, fx=factor, fy=factor)
    return cv2.remap(pixels, part, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, None, cv2.BORDER_REPLICATE)


def enlarged(box: Box, factor: int) -> tuple[slice, ...]:
    return tuple(slice(each.start * factor, each.stop * factor) for each in box)
