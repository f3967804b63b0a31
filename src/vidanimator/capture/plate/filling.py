"""Filling the holes that people leave in a frame."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vidanimator.capture.detect.frames import shrunk
from vidanimator.capture.plate.alignment import View, align
from vidanimator.capture.plate.flows import Box, Flow, carried, carried_part, chained, enlarged, shown_in

WITNESSES = 3  # frames whose median is a pixel's background, so that one with a shadow or a stray hand is outvoted
MOST_SOURCES = 14
WORTHWHILE = 0.03  # the share of what is still wanted that a further frame must show
# Lengths are pixels of the small copy.
RIM = 6  # round a hole, where its colours are matched
FEATHER = 1.2
MEMBRANE = 9.0  # over which a difference on the rim spreads inward
MOST_CORRECTION = 30.0  # levels


def emptied(view: View, others: Iterable[View], last: View | None) -> View:
    """With everybody painted out, from the first of `others` that show the background.

    What none shows comes from the `last` frame that was emptied, so that it does not flicker, or else is inpainted.
    """
    if not view.people.any():
        return view
    wanted: np.ndarray = cv2.dilate(view.people, np.ones((5, 5), np.uint8))
    box, counts, used = _box(wanted), np.zeros_like(wanted), 0
    layers = [view.pixels[enlarged(box, view.factor)].copy() for _ in range(WITNESSES)]

    def take(source: View, flow: Flow, new: np.ndarray) -> None:
        shift = cv2.mean(
            view.small.astype(np.int16) - carried(source.small, flow), shown_in(source.people, flow) & ~wanted
        )
        part = carried_part(source.pixels, flow, box)
        part = cv2.add(part, (*shift[:3], 0)) if np.abs(shift).max() > 1 else part
        for rank, layer in enumerate(layers):  # the first to come stands in for a third, so it wins against a second
            cv2.copyTo(part, _large(new & ((counts == rank) | (counts == 0)), box, view.factor), layer)
        counts[new > 0] += 1

    for other in others:
        lacking = wanted & (counts < WITNESSES)
        guessed = cv2.warpPerspective(1 - other.people, other.guess(view), wanted.shape[::-1], flags=cv2.INTER_NEAREST)
        gain = np.count_nonzero(guessed & lacking) + WITNESSES * np.count_nonzero(guessed & lacking & (counts == 0))
        enough = WORTHWHILE * np.count_nonzero(lacking) * (1 + used / 2)
        if used < MOST_SOURCES and gain > enough and (flow := align(view, other)) is not None:
            take(other, flow, shown_in(other.people, flow) & lacking)
            used += 1
    if last and (unseen := view.people & (counts == 0)).any() and (flow := align(view, last)) is not None:
        take(last, flow, unseen & (carried(np.ones_like(wanted), flow, 0) > 0))
    first, second, third = layers
    pixels = view.pixels.copy()
    pixels[enlarged(box, view.factor)] = cv2.max(cv2.min(first, second), cv2.min(cv2.max(first, second), third))
    return _inpainted(replace(view, pixels=pixels), view.people & (counts == 0))


@dataclass(frozen=True)
class Interval:
    """Two emptied frames, from which those between them are filled."""

    ends: tuple[View, View]
    flows: tuple[Flow | None, Flow | None]  # from each to the other

    @staticmethod
    def of(before: View, after: View) -> "Interval":
        return Interval((before, after), (align(before, after), align(after, before)))

    def sources(self, view: View, progress: float) -> list[tuple[View, float, Flow]]:
        """Each end that shows the same place, with its share and the flow to it.

        Only the nearer is tracked, unless a cut lies between the two.
        """
        near, shares = int(progress > 0.5), (1 - progress, progress)
        flows = {near: (flow := align(view, self.ends[near]))}
        if shares[1 - near]:
            onward = self.flows[near]
            flows[1 - near] = (
                align(view, self.ends[1 - near]) if flow is None or onward is None else chained(flow, onward)
            )
        return [(self.ends[end], shares[end], each) for end, each in flows.items() if each is not None]


def paint_out(view: View, hole: np.ndarray, interval: Interval, progress: float) -> np.ndarray:
    """The pixels of a frame that is from 0 to 1 of the way through an interval, with the hole filled."""
    if not hole.any():
        return view.pixels
    if not (sources := interval.sources(view, progress)):
        return _inpainted(view, hole).pixels
    box, factor = _box(hole), view.factor
    parts = [carried_part(other.pixels, flow, box) for other, _, flow in sources]
    share = sources[0][1] / sum(share for _, share, _ in sources)
    fill = cv2.addWeighted(parts[0], share, parts[-1], 1 - share, 0)
    # Light changes, and the person cast a shadow, so the fill is bent to meet the frame all round.
    rim = (1 - view.people[box]).astype(np.float32)[..., None]
    apart = view.small[box] - shrunk(fill, factor).astype(np.float32)
    apart = apart.clip(-MOST_CORRECTION, MOST_CORRECTION) * rim
    apart[..., 3:] = rim
    apart = cv2.stackBlur(apart, (round(4 * MEMBRANE) | 1,) * 2)
    apart = (apart / (apart[..., 3:] + 0.05)).round().astype(np.int16) * np.array([1, 1, 1, 0], np.int16)
    for change, apply in (apart, cv2.add), (-apart, cv2.subtract):  # in bytes, which is several times as quick
        fill = apply(fill, cv2.resize(change.clip(min=0).astype(np.uint8), None, fx=factor, fy=factor))
    cover = cv2.resize(cv2.GaussianBlur(hole[box].astype(np.float32), (0, 0), FEATHER), None, fx=factor, fy=factor)
    part = view.pixels[enlarged(box, factor)]
    part[:] = cv2.blendLinear(fill, part, cover, 1 - cover)
    return view.pixels


def _inpainted(view: View, hole: np.ndarray) -> View:
    if not hole.any():
        return view
    box = _box(hole)
    small = cv2.inpaint(np.ascontiguousarray(view.small[box][..., :3]), hole[box], 4, cv2.INPAINT_TELEA)
    large = cv2.resize(cv2.cvtColor(cv2.blur(small, (5, 3)), cv2.COLOR_RGB2RGBA), None, fx=view.factor, fy=view.factor)
    part = view.pixels[enlarged(box, view.factor)]
    part[:] = cv2.copyTo(large, _large(hole, box, view.factor), part.copy())
    return replace(view)  # which forgets the small copy


def _box(mask: np.ndarray) -> Box:
    left, top, width, height = cv2.boundingRect(mask)
    rows, columns = mask.shape
    return (
        slice(max(top - RIM, 0), min(top + height + RIM, rows)),
        slice(max(left - RIM, 0), min(left + width + RIM, columns)),
    )


def _large(mask: np.ndarray, box: Box, factor: int) -> np.ndarray:
    return cv2.resize(mask[box].astype(np.uint8), None, fx=factor, fy=factor, interpolation=cv2.INTER_NEAREST)
