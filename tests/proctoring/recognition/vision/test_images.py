import contextlib
import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from proctoring.recognition.vision.images import (
    BadImage,
    as_live_frame,
    check_frame,
    decode_frame,
    encode_jpeg,
    read_photo,
)


def picture():
    """Red on the left and blue on the right, so that a turn or a swap of channels shows."""
    image = Image.new("RGB", (64, 32), "blue")
    image.paste("red", (0, 0, 32, 32))
    return image


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def assert_is_the_picture(image):
    assert image.shape == (32, 64, 3)
    assert np.allclose([image[16, 8], image[16, 56]], [(0, 0, 255), (255, 0, 0)], atol=12)


FRAME = saved(picture(), "JPEG")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIF"])
def test_every_photo_format_gives_the_same_picture(kind):
    assert_is_the_picture(read_photo(saved(picture(), kind)))


def test_a_print_shops_cmyk_photo_keeps_its_colours():
    assert_is_the_picture(read_photo(saved(picture().convert("CMYK"), "JPEG")))


@pytest.mark.parametrize("kind", ["JPEG", "HEIF"])
def test_a_phone_photo_is_turned_upright(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert_is_the_picture(read_photo(saved(picture().rotate(90, expand=True), kind, exif=exif.tobytes())))


def test_transparency_becomes_white():
    assert (read_photo(saved(Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "PNG")) == 255).all()


@pytest.mark.parametrize("channels", [1, 3])
def test_sixteen_bits_are_scaled_and_not_clipped(channels):
    data = cv2.imencode(".png", np.full((8, 8, channels), 100 * 257, np.uint16))[1].tobytes()
    assert (read_photo(data) == 100).all()


@pytest.mark.parametrize("side", [8001, 12_000, 60_000])
def test_an_image_bomb_is_refused_from_its_header(side):
    data = bytearray(saved(picture(), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(BadImage, match="64 megapixels"):
        read_photo(bytes(data))


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "not a JPEG, PNG"), (saved(picture(), "PPM"), "not a JPEG, PNG"), (FRAME[:-30], "cut short")],
    ids=["empty", "other format", "truncated"],
)
def test_a_bad_photo_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadImage, match=cause):
        read_photo(data)


def test_an_oversized_photo_is_refused():
    with pytest.raises(BadImage, match="30 MB"):
        read_photo(FRAME + bytes(30 << 20))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a JPEG"),
        (saved(picture(), "PNG"), "not a JPEG"),
        (FRAME[:40], "cut short"),
        (FRAME[:-30], "cut short"),
        (FRAME + bytes(512 << 10), "512 KB"),
        (saved(Image.new("L", (1921, 8)), "JPEG"), "1920×1080"),
        (saved(Image.new("L", (1100, 1100)), "JPEG"), "1920×1080"),
        (FRAME[:-2] + b"\xff\xda" * 40 + FRAME[-2:], "scans"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_frame_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadImage, match=cause):
        check_frame(data)


@pytest.mark.parametrize(
    ("size", "shape"), [((1080, 1920), (370, 208)), ((370, 208), (208, 370)), ((640, 480), (240, 320))]
)
def test_a_frame_of_any_shape_is_reduced_to_the_same_number_of_pixels(size, shape):
    assert decode_frame(saved(Image.new("RGB", size), "JPEG", progressive=True)).shape[:2] == shape


@given(st.lists(st.tuples(st.integers(0, len(FRAME) - 1), st.integers(0, 255)), max_size=6))
def test_a_damaged_frame_decodes_within_the_limits_or_is_refused(damage):
    data = bytearray(FRAME)
    for place, value in damage:
        data[place] = value
    with contextlib.suppress(BadImage):
        assert decode_frame(bytes(data)).size < 320 * 240 * 3 * 1.1


def test_a_dark_frame_spends_its_spare_bytes_on_detail():
    dark = np.random.default_rng(0).integers(10, 30, (480, 640, 1), np.uint8).repeat(3, axis=2)
    assert len(encode_jpeg(dark, 320, 60)) < len(as_live_frame(dark)) < 9000
