import random
import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image

from bot.core.picture_file import shrunk
from rules.refusal import Refusal
from tests.support.pictures import picture


@pytest.mark.parametrize(
    ("form", "mode"),
    [("PNG", "RGBA"), ("PNG", "P"), ("PNG", "1"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGB")],
)
def test_any_common_picture_is_shrunk_in_proportion(form, mode):
    small = Image.open(BytesIO(shrunk(picture((800, 400), form=form, mode=mode), 100)))
    assert (small.format, small.size) == ("WEBP", (100, 50))


def test_a_photograph_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Where I live"  # on its side, and the camera's make
    content = shrunk(picture((60, 20), form="JPEG", exif=exif), 100)
    assert Image.open(BytesIO(content)).size == (20, 60)
    assert b"Where I live" not in content


def test_transparency_is_kept():
    clear = picture(mode="RGBA", colour=(0, 0, 0, 0))
    assert Image.open(BytesIO(shrunk(clear, 100))).getpixel((0, 0))[3] == 0


def claiming(side):
    """A PNG of a few bytes whose header gives this size."""
    content = picture()
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a PNG"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG"),
        (picture(form="TIFF"), "not a PNG"),
        (picture((400, 400))[:200], "cut short"),
        *((claiming(side), "too many pixels") for side in (4097, 10_000, 2**31 - 1)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        shrunk(content, 100)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "GIF", "WEBP"])
def test_a_corrupted_file_gives_a_picture_or_a_refusal(form):
    luck, whole, refused = random.Random(1), picture(form=form), 0
    for _ in range(60):
        content = bytearray(whole)
        content[luck.randrange(min(len(whole), 120))] = luck.randrange(256)
        try:
            assert max(Image.open(BytesIO(shrunk(bytes(content), 16))).size) <= 16
        except Refusal:
            refused += 1
    assert refused
