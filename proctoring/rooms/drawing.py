"""A copy of a photo or a video, with a box and a name on each face."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from proctoring.recognition.pipeline.identify import Named
from proctoring.rooms.folders import Footage

NAMED, UNKNOWN = (168, 255, 93), (77, 201, 255)  # blue, green, red
CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")


class LabelledCopy:
    def __init__(self, path: Path, footage: Footage) -> None:
        suffixes = CODECS if footage.is_video else PHOTO_SUFFIXES
        if path.suffix.lower() not in suffixes:
            raise OSError(f"{path}: the labelled copy's name must end in one of {', '.join(suffixes)}.")
        self._path, self._footage = path, footage
        self._video: cv2.VideoWriter | None = None

    def write(self, image: np.ndarray, faces: Sequence[Named[str]]) -> None:
        drawn = _labelled(image, faces)
        if not self._footage.is_video:
            Image.fromarray(drawn[..., ::-1]).save(self._path, quality=90)
            return
        if self._video is None:
            codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
            self._video = cv2.VideoWriter(
                str(self._path.resolve()), codec, self._footage.frame_rate, drawn.shape[1::-1]
            )
            if not self._video.isOpened():
                raise OSError(f"{self._path} cannot be written.")
        self._video.write(drawn)

    def close(self) -> None:
        if self._video:
            self._video.release()


def _labelled(image: np.ndarray, faces: Sequence[Named[str]]) -> np.ndarray:
    picture, size = Image.fromarray(image), max(image.shape[1] // 70, 14)
    pen = ImageDraw.Draw(picture)
    for face in faces:
        (left, top, width, height), colour = face.box, NAMED if face.name else UNKNOWN
        pen.rectangle((left, top, left + width, top + height), outline=colour, width=size // 7)
        below = left, min(top + height + 2, image.shape[0] - size - 4)
        pen.text(below, face.name or "?", colour, _font(size), stroke_width=size // 7, stroke_fill="black")
    return np.asarray(picture)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """OpenCV's own fonts have no letters beyond ASCII."""
    return ImageFont.truetype(str(files("proctoring") / "fonts/DejaVuSans.ttf"), size)
