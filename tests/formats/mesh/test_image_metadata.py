import io

import numpy as np
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.reporting import SILENT

SECRET = b"private words"


def text_chunks():
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Author", SECRET.decode())
    chunks.add_itxt("XML:com.adobe.xmp", SECRET.decode())
    chunks.add(b"prVt", SECRET, after_idat=True)
    return chunks


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {"restart_marker_blocks": 1, "extra": b"\xff\xed\0\x0f" + SECRET}),
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "RGB", {"keep_rgb": True}),
        ("MPO", "RGB", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
        ("PNG", "RGBA", {"pnginfo": text_chunks()}),
        ("PNG", "P", {"transparency": 3}),
        ("WEBP", "RGB", {}),
        ("TIFF", "RGB", {}),
    ],
)
def test_a_texture_keeps_its_pixels_and_nothing_else(kind, mode, options):
    exif, file, shelf = Image.Exif(), io.BytesIO(), ImageShelf(SILENT)
    exif[ExifTags.Base.Artist] = SECRET.decode()
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (40, 40, 4), np.uint8)).convert(mode)
    image.save(file, kind, exif=exif, xmp=SECRET, comment=SECRET, icc_profile=SECRET, **options)
    kept = shelf.open(shelf.add(file.getvalue() + SECRET, "skin"))
    assert kept.convert("RGBA").tobytes() == Image.open(file).convert("RGBA").tobytes()
    assert kept.format == ("JPEG" if kind in ("JPEG", "MPO") else "PNG")
    assert SECRET not in shelf.images[0] and not {"icc_profile", "exif", "mp"} & set(kept.info)
