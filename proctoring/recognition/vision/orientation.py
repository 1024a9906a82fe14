"""A camera or a photo that lies on its side or upside down."""

from enum import IntEnum

import cv2
import numpy as np

from proctoring.recognition.vision.images import MAX_FRAME_SIZE, decode_frame, encode_jpeg

TURNED_QUALITY = 92  # well above the browser's, so that encoding a frame again adds little loss


class Orientation(IntEnum):
    """The degrees by which a picture must be rotated clockwise to be upright."""

    UPRIGHT = 0
    CLOCKWISE = 90
    UPSIDE_DOWN = 180
    ANTICLOCKWISE = 270


_ROTATIONS = {
    Orientation.CLOCKWISE: cv2.ROTATE_90_CLOCKWISE,
    Orientation.UPSIDE_DOWN: cv2.ROTATE_180,
    Orientation.ANTICLOCKWISE: cv2.ROTATE_90_COUNTERCLOCKWISE,
}


def upright(image: np.ndarray, orientation: Orientation) -> np.ndarray:
    return cv2.rotate(image, _ROTATIONS[orientation]) if orientation else image


def upright_frame(jpeg: bytes, orientation: Orientation) -> bytes:
    """Rotate a frame for keeping. One that is upright already is returned byte for byte."""
    if not orientation:
        return jpeg
    return encode_jpeg(upright(decode_frame(jpeg, MAX_FRAME_SIZE), orientation), max(MAX_FRAME_SIZE), TURNED_QUALITY)
