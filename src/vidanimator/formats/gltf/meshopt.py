"""Decodes buffers compressed by EXT_meshopt_compression, following that extension's bitstream appendix."""

from typing import Any

import numpy as np

from vidanimator.formats.mesh.pieces import MeshFault

_GROUP = 16  # bytes that share a bit width
# For 2-bit and 4-bit groups: the values packed in each byte, highest first.
_UNPACKED = {
    bits: [bytes(byte >> shift & (1 << bits) - 1 for shift in range(8 - bits, -1, -bits)) for byte in range(256)]
    for bits in (2, 4)
}


def decode_meshopt(data: bytes, view: dict[str, Any]) -> bytes:
    """The plain bytes of a buffer view, given the extension's description of it."""
    count, stride = view["count"], view["byteStride"]
    if data[0] != {"ATTRIBUTES": 0xA0, "TRIANGLES": 0xE1, "INDICES": 0xD1}[view["mode"]]:
        raise MeshFault("uses a version of meshopt compression that cannot be read: export it without compression")
    if view["mode"] == "ATTRIBUTES":
        return _unfilter(_attributes(data, count, stride), view.get("filter", "NONE")).tobytes()
    indices = _triangles(data, count) if view["mode"] == "TRIANGLES" else _sequence(data, count)
    return np.array(indices).astype(f"<u{stride}").tobytes()


def _attributes(data: bytes, count: int, stride: int) -> np.ndarray:
    """Each byte of an element is stored as its zigzagged difference from the element before."""
    block, at = min(8192 // stride & -_GROUP, 256), 1
    planes = [bytearray() for _ in range(stride)]
    for start in range(0, count, block):
        groups = -(-min(block, count - start) // _GROUP)
        for plane in planes:
            header, at = at, at + (groups + 3) // 4
            for group in range(groups):
                bits = (0, 2, 4, 8)[data[header + group // 4] >> group % 4 * 2 & 3]
                packed, at = data[at : at + 2 * bits], at + 2 * bits
                if bits in _UNPACKED:
                    # A value with every bit set stands for a whole byte that follows.
                    *runs, last = b"".join([_UNPACKED[bits][byte] for byte in packed]).split(bytes([(1 << bits) - 1]))
                    for run in runs:
                        plane += run + data[at : at + 1]
                        at += 1
                    plane += last
                else:
                    plane += packed or bytes(_GROUP)
    if at + max(stride, 32) != len(data):
        raise ValueError("meshopt attributes of the wrong length")
    codes = np.array([np.frombuffer(plane, np.uint8, count) for plane in planes]).T
    values = np.cumsum(codes >> 1 ^ (codes & 1) * np.uint8(255), axis=0, dtype=np.uint8)
    return np.ascontiguousarray(values + np.frombuffer(data[-stride:], np.uint8))


def _unfilter(values: np.ndarray, kind: str) -> np.ndarray:
    if kind == "EXPONENTIAL":
        words = values.view("<i4")
        return np.ldexp(words << 8 >> 8, words >> 24).astype("<f4")
    if kind == "OCTAHEDRAL":
        words = values.view(f"<i{values.shape[1] // 4}")
        xy = words[:, :2] / words[:, 2:3]
        z = 1 - np.abs(xy).sum(axis=1, keepdims=True)
        vectors = np.c_[xy - np.copysign(np.maximum(-z, 0), xy), z]
        words[:, :3] = np.rint(vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * np.iinfo(words.dtype).max)
    elif kind != "NONE":
        raise MeshFault(f"uses meshopt's {kind} filter on its vertices: export it without compression")
    return values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 35, 7):
        value, at = value | (data[at] & 127) << shift, at + 1
        if data[at - 1] < 128:
            break
    return value, at


def _unzigzag(code: int) -> int:
    return code >> 1 ^ -(code & 1)


def _sequence(data: bytes, count: int) -> list[int]:
    indices, baselines, at = [], [0, 0], 1
    for _ in range(count):
        code, at = _varint(data, at)
        baselines[code & 1] += _unzigzag(code >> 1)
        indices.append(baselines[code & 1])
    return indices


def _triangles(data: bytes, count: int) -> list[int]:
    """Each triangle names a recent edge and a third vertex, or three vertices: new, recent or spelt out."""
    indices: list[int] = []
    edges: list[tuple[int, int]] = []
    recent: list[int] = []
    fresh, last, at = 0, 0, 1 + count // 3

    def vertex(code: int, steps: bool) -> tuple[int, bool]:
        """The vertex, and whether it joins the recent ones."""
        nonlocal fresh, last, at
        if code == 0:
            fresh += 1
            return fresh - 1, True
        if code == 15:
            change, at = _varint(data, at)
            last += _unzigzag(change)
        elif steps and code >= 13:
            last += 2 * code - 27
        else:
            return recent[-code - steps], False
        return last, True

    for code in data[1 : 1 + count // 3]:
        if code < 0xF0:
            a, b = edges[-1 - (code >> 4)]
            found = [vertex(code & 15, True)]
            c = found[0][0]
        else:
            others = data[len(data) - 16 + (code & 15)] if code < 0xFE else data[at]
            if code >= 0xFE:
                at += 1
                fresh = fresh if others else 0
            found = [vertex(part, False) for part in (15 * (code == 0xFF), others >> 4, others & 15)]
            a, b, c = (index for index, _ in found)
            edges.append((b, a))
        recent += [index for index, new in found if new]
        edges += (c, b), (a, c)
        del edges[:-16], recent[:-16]
        indices += a, b, c
    if at + 16 != len(data):
        raise ValueError("meshopt triangles of the wrong length")
    return indices
