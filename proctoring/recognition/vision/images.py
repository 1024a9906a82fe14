"""Bytes to pixels and back, within the stated limits."""

import io
import struct
import warnings

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from proctoring.recognition.vision.orientation import Orientation

MAX_FRAME_BYTES = 512 * 1024
MAX_FRAME_SIZE = (1920, 1080)
MAX_FRAME_SCANS = 32  # each scan of a progressive JPEG costs a pass over the whole picture; encoders write about ten
MAX_PHOTO_BYTES = 30 * 1024 * 1024
MAX_PHOTO_PIXELS = 64_000_000
PHOTO_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIF")
LIVE_SIZE = (320, 240)
LIVE_QUALITY = 60
# A dark frame compresses to almost nothing, and loses the face on the way. It has bytes to spare for a finer encoding.
DARK_FRAME_BYTES = 3800
DARK_QUALITY = 85
CAPTURE_SIZE = (640, 480)
CAPTURE_QUALITY = 80
TURNED_QUALITY = 92  # well above the browser's, so that encoding a frame again adds little loss

SEGMENT = struct.Struct(">HHxHH")  # a JPEG marker, its length and, in a frame header, the height and width
FRAME_HEADERS = (0xFFC0, 0xFFC1, 0xFFC2)  # baseline, extended and progressive
OTHER_SEGMENTS = (0xFFC4, 0xFFDB, 0xFFDD, 0xFFFE, *range(0xFFE0, 0xFFF0))  # tables, comments and metadata
MAX_HEADER_SEGMENTS = 64

_ROTATIONS = {
    Orientation.CLOCKWISE: cv2.ROTATE_90_CLOCKWISE,
    Orientation.UPSIDE_DOWN: cv2.ROTATE_180,
    Orientation.ANTICLOCKWISE: cv2.ROTATE_90_COUNTERCLOCKWISE,
}

register_heif_opener()


class BadImage(ValueError):
    """The bytes are not an image that Sameface takes. The message says why."""


def check_frame(data: bytes) -> None:
    """Refuse a frame that is past a limit or is not a whole JPEG, without decoding it."""
    if len(data) > MAX_FRAME_BYTES:
        raise BadImage(f"The frame is larger than {MAX_FRAME_BYTES // 1024} KB.")
    size = _jpeg_size(data)
    if max(size) > max(MAX_FRAME_SIZE) or min(size) > min(MAX_FRAME_SIZE):
        raise BadImage("The frame is larger than {}×{} pixels.".format(*MAX_FRAME_SIZE))
    if not data.endswith(b"\xff\xd9"):
        raise BadImage("The frame is cut short.")
    if data.count(b"\xff\xda") > MAX_FRAME_SCANS:
        raise BadImage(f"The frame has more than {MAX_FRAME_SCANS} scans.")


def _jpeg_size(data: bytes) -> tuple[int, int]:
    """Read from the frame header. An image library takes a tenth of a frame's whole budget to do this."""
    at = 2
    for _ in range(MAX_HEADER_SEGMENTS if data.startswith(b"\xff\xd8") else 0):
        if len(data) < at + SEGMENT.size:
            raise BadImage("The frame is cut short.")
        marker, length, height, width = SEGMENT.unpack_from(data, at)
        if marker in FRAME_HEADERS and height and width:
            return width, height
        if marker not in OTHER_SEGMENTS or length < 2:
            break
        at += 2 + length
    raise BadImage("The frame is not a JPEG image.")


def decode_frame(data: bytes, size: tuple[int, int] = LIVE_SIZE) -> np.ndarray:
    """A camera frame's pixels, reduced to no more than a picture of `size` has."""
    check_frame(data)
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if image is None:
        raise BadImage("The frame is damaged.")
    return reduced(image, size)


def read_photo(data: bytes) -> np.ndarray:
    """A photo as a viewer would show it: upright, and on white where it is transparent."""
    if len(data) > MAX_PHOTO_BYTES:
        raise BadImage(f"The photo is larger than {MAX_PHOTO_BYTES >> 20} MB.")
    too_large = f"The photo has more than {MAX_PHOTO_PIXELS // 1_000_000} megapixels."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            photo = Image.open(io.BytesIO(data), formats=PHOTO_FORMATS)
    except Image.DecompressionBombError as error:
        raise BadImage(too_large) from error
    except Exception as error:
        raise BadImage("The file is not a JPEG, PNG, GIF, BMP, WebP, TIFF or HEIC image.") from error
    if photo.width * photo.height > MAX_PHOTO_PIXELS:
        raise BadImage(too_large)
    try:
        ImageOps.exif_transpose(photo, in_place=True)
        return _to_bgr(photo)
    except Exception as error:
        raise BadImage("The photo is damaged or cut short.") from error


def _to_bgr(photo: Image.Image) -> np.ndarray:
    if photo.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        return cv2.cvtColor(cv2.convertScaleAbs(np.asarray(photo).astype(np.uint16), alpha=1 / 257), cv2.COLOR_GRAY2BGR)
    if photo.has_transparency_data:
        layer, photo = photo.convert("RGBA"), Image.new("RGB", photo.size, "white")
        photo.paste(layer, mask=layer)
    return cv2.cvtColor(np.asarray(photo if photo.mode == "RGB" else photo.convert("RGB")), cv2.COLOR_RGB2BGR)


def fit_inside(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Reduce an image, keeping its shape. One that already fits is returned as it is."""
    return _scaled(image, min(width / image.shape[1], height / image.shape[0]))


def reduced(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Reduce an image to about as many pixels as `size` has, keeping its shape."""
    return _scaled(image, reduction(image, size))


def reduction(image: np.ndarray, size: tuple[int, int]) -> float:
    scale = (size[0] * size[1] / (image.shape[0] * image.shape[1])) ** 0.5
    return scale if scale < 0.99 else 1  # the browser rounds each side


def _scaled(image: np.ndarray, scale: float) -> np.ndarray:
    if scale >= 1:
        return image
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def encode_jpeg(image: np.ndarray, longest_side: int, quality: int) -> bytes:
    smaller = fit_inside(image, longest_side, longest_side)
    return cv2.imencode(".jpg", smaller, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def as_full_frame(image: np.ndarray) -> bytes:
    """An image as the browser would send it during a check, or when a face is small."""
    return encode_jpeg(reduced(image, CAPTURE_SIZE), max(MAX_FRAME_SIZE), CAPTURE_QUALITY)


def as_live_frame(image: np.ndarray) -> bytes:
    """An image as the browser would send it during a quiz."""
    frame = reduced(image, LIVE_SIZE)
    jpeg = encode_jpeg(frame, max(MAX_FRAME_SIZE), LIVE_QUALITY)
    return jpeg if len(jpeg) >= DARK_FRAME_BYTES else encode_jpeg(frame, max(MAX_FRAME_SIZE), DARK_QUALITY)


def upright(image: np.ndarray, orientation: Orientation) -> np.ndarray:
    return cv2.rotate(image, _ROTATIONS[orientation]) if orientation else image


def upright_frame(jpeg: bytes, orientation: Orientation) -> bytes:
    """Rotate a frame for keeping. One that is upright already is returned byte for byte."""
    if not orientation:
        return jpeg
    return encode_jpeg(upright(decode_frame(jpeg, MAX_FRAME_SIZE), orientation), max(MAX_FRAME_SIZE), TURNED_QUALITY)
