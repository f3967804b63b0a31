"""Takes EXIF, XMP, IPTC, profiles, comments and thumbnails out of image files, without decoding them."""

import re

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
# A marker that begins a segment or ends the image, as opposed to a stuffed byte, a restart or padding.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_JFIF, _ADOBE, _COMMENT, _SCAN, _END = 0xE0, 0xEE, 0xFE, 0xDA, 0xD9


def without_metadata(image: bytes) -> bytes:
    """A PNG or JPEG file with only what its pixels are decoded from. Anything after its end is dropped too."""
    return _bare_png(image) if image.startswith(_PNG_SIGNATURE) else _bare_jpeg(image)


def _bare_png(data: bytes) -> bytes:
    kept, at = [_PNG_SIGNATURE], len(_PNG_SIGNATURE)
    while (kind := data[at + 4 : at + 8]) not in (b"IEND", b""):
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if kind in _PIXEL_CHUNKS:
            kept.append(data[at:end])
        at = end
    return b"".join([*kept, _PNG_END])


def _bare_jpeg(data: bytes) -> bytes:
    kept, marker = [data[:2]], _MARKER.search(data, 2)
    while marker and (kind := marker[0][1]) != _END:
        start, end = marker.start(), marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        segment, marker = data[start:end], _MARKER.search(data, end)
        if kind == _SCAN:  # its coded pixels run on to the next marker
            kept.append(data[start : marker.start() if marker else None])
        # These two say whether the channels are RGB or YCbCr. Their fixed fields are kept.
        elif kind == _JFIF and segment[4:9] == b"JFIF\0":
            kept.append(b"\xff\xe0\0\x10" + segment[4:16].ljust(14, b"\0"))
        elif kind == _ADOBE and segment[4:9] == b"Adobe":
            kept.append(b"\xff\xee\0\x0e" + segment[4:16].ljust(12, b"\0"))
        elif not _JFIF <= kind <= _COMMENT:
            kept.append(segment)
    return b"".join([*kept, b"\xff\xd9"])
