"""The studies' detectors, at their usual settings, and dlib's network. A box is left, top, width, height."""

from functools import cache

import cv2
import dlib
import numpy as np
from skimage import data, feature

from proctoring.recognition.vision.dlib_engine import api

LEAST_WIDTH = 60
Boxes = list[tuple[int, int, int, int]]


@cache
def _cascades() -> tuple[cv2.CascadeClassifier, feature.Cascade]:
    viola_jones = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    return viola_jones, feature.Cascade(data.lbp_frontal_face_cascade_filename())


def haar(image: np.ndarray) -> Boxes:
    found = _cascades()[0].detectMultiScale(image, 1.1, 3, minSize=(LEAST_WIDTH,) * 2)
    return sorted((tuple(map(int, box)) for box in found), key=lambda box: -box[2])


def lbp(image: np.ndarray) -> Boxes:
    found = _cascades()[1].detect_multi_scale(_rgb(image), 1.1, 1, (LEAST_WIDTH,) * 2, image.shape[:2], 3)
    return [(box["c"], box["r"], box["width"], box["height"]) for box in found]


def hog(image: np.ndarray) -> Boxes:
    return [_box(found) for found in api.face_detector(_rgb(image), 0)]


def cnn(image: np.ndarray) -> Boxes:
    return [_box(found.rect) for found in api.cnn_face_detector(_rgb(image), 0)]


def resnet(image: np.ndarray, box: tuple[int, int, int, int]) -> np.ndarray:
    left, top, width, height = box
    shape = api.pose_predictor_5_point(_rgb(image), dlib.rectangle(left, top, left + width, top + height))
    return np.array(api.face_encoder.compute_face_descriptor(_rgb(image), shape))


def on_subject(image: np.ndarray, boxes: Boxes) -> Boxes:
    """Those centred in the middle half of the picture, where these sets have their subject."""
    middle = np.array(image.shape[1::-1]) / 2
    return [box for box in boxes if (abs(np.add(box[:2], np.divide(box[2:], 2)) - middle) < middle / 2).all()]


def _rgb(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)


def _box(found: dlib.rectangle) -> tuple[int, int, int, int]:
    return found.left(), found.top(), found.width(), found.height()
