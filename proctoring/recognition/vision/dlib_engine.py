"""The engine that needs no download: dlib's HOG detector and ResNet, as `face_recognition` ships them."""

import math
import threading
import warnings

import cv2
import dlib
import numpy as np
from PIL import ImageFile

from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import LAYOUT, Box, Face, largest_first, similarity_transform
from proctoring.recognition.vision.images import LIVE_SIZE, fit_inside, reduced
from proctoring.recognition.vision.light import brightened, relit

with warnings.catch_warnings(action="ignore"):  # its models are found through the deprecated pkg_resources
    from face_recognition import api
ImageFile.LOAD_TRUNCATED_IMAGES = False  # that import switches it on for the whole process

LONGEST_SIDE = 2048
NOSE_DEPTH = 0.3  # how far the base of the nose stands out from the eyes, in eye distances
EYES_AND_NOSE = np.array([LAYOUT[0], LAYOUT[1], (56, 79)])
# A head that is turned or bowed scores a little below HOG's own threshold.
SCAN_LENIENCE = -0.3


class DlibEngine(Engine):
    name = "dlib"

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def detect(self, image: np.ndarray) -> list[Face]:
        view = fit_inside(image, LONGEST_SIDE, LONGEST_SIDE)
        return self._find(image, view, doublings=int(max(view.shape) <= LONGEST_SIDE / 2), lenience=0)

    def scan(self, frame: np.ndarray, far: bool = True) -> list[Face]:
        view = reduced(frame, LIVE_SIZE)
        near = self._find(frame, view, 0, SCAN_LENIENCE)
        return self._find(frame, view, 1, SCAN_LENIENCE) if far and not near else near

    def _find(self, image: np.ndarray, view: np.ndarray, doublings: int, lenience: float) -> list[Face]:
        scale = image.shape[1] / view.shape[1]
        rgb = cv2.cvtColor(brightened(view), cv2.COLOR_BGR2RGB)
        with self._lock:
            boxes, margins, _ = api.face_detector.run(rgb, doublings, lenience)
        faces = []
        for box, margin in zip(boxes, margins, strict=True):
            points = np.array([(point.x, point.y) for point in api.pose_predictor_5_point(rgb, box).parts()]) * scale
            place = Box(*(value * scale for value in (box.center().x, box.center().y, box.width(), box.height())))
            faces.append(_face(place, points, margin))
        return largest_first(faces)

    def refine(self, image: np.ndarray, face: Face) -> Face:
        return face

    def read(self, image: np.ndarray, face: Face) -> tuple[np.ndarray, np.ndarray]:
        shape = dlib.full_object_detection(dlib.rectangle(), [dlib.point(*map(round, point)) for point in face.points])
        chip = dlib.get_face_chip(np.ascontiguousarray(image), shape)
        rgb = cv2.cvtColor(relit(chip), cv2.COLOR_BGR2RGB)
        with self._lock:
            template = np.array(api.face_encoder.compute_face_descriptor(rgb), np.float32)
        length = np.linalg.norm(template)
        return template / length, np.append(template, length)

    def liveness(self, image: np.ndarray, face: Face) -> None:
        return None


def _face(box: Box, points: np.ndarray, margin: float) -> Face:
    marks = np.array([points[2:4].mean(0), points[:2].mean(0), points[4]])
    left_eye, right_eye, nose = (marks @ (1, 1j)).tolist()
    offset = (nose - (left_eye + right_eye) / 2) / (right_eye - left_eye or 1)
    yaw = math.atan2(offset.real, NOSE_DEPTH)
    pitch = min(max((0.77 - offset.imag * math.cos(yaw)) * 300, -90), 90)  # fitted on Pointing'04
    confidence = 1 / (1 + math.exp(-1.5 - 2 * margin))  # on about the scale of YuNet's
    return Face(box, points, similarity_transform(marks, EYES_AND_NOSE), confidence, math.degrees(yaw), pitch)
