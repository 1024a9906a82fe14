"""The YuNet face detector."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from proctoring.recognition.vision.faces import LAYOUT, Box, Face, similarity_transform
from proctoring.recognition.vision.runtime import PLAIN_STEPS, Network, compile_network, openvino, ops, read_model

STRIDES = (8, 16, 32)
HEADS = {"cls": 1, "obj": 1, "bbox": 4, "kps": 10}  # and the channels of each
LEAST_CONFIDENCE = 0.6
MOST_OVERLAP = 0.3
NOSE_DEPTH = 0.5  # how far the nose stands out from the plane of the eyes and mouth, in eye distances


class YuNet:
    def __init__(self, path: Path) -> None:
        model = read_model(path)
        cells = ops.concat([_joined_heads(model, stride) for stride in STRIDES], 1)
        face, solid, boxes, points = ops.variadic_split(cells, 2, list(HEADS.values())).outputs()
        outputs = [ops.multiply(ops.sigmoid(face), ops.sigmoid(solid)).output(0), boxes, points]
        self._model = openvino.Model(outputs, model.get_parameters())
        # A fixed shape runs much faster than a dynamic one, and only a few are ever asked for.
        self._for_shape = cache(self._compile)

    def _compile(self, height: int, width: int) -> tuple[Network, np.ndarray]:
        cells = [(x, y, step) for step in STRIDES for y in range(0, height, step) for x in range(0, width, step)]
        return compile_network(self._model, height, width), np.array(cells, np.float32)

    def find(
        self, view: np.ndarray, size: tuple[int, int], scale: float, origin: tuple[float, float] = (0, 0)
    ) -> list[Face]:
        """Faces in a view of at most `size`, cut at `origin` and enlarged by `scale`, placed in the whole image."""
        width, height = (side + -side % STRIDES[-1] for side in size)
        image = cv2.copyMakeBorder(view, 0, height - view.shape[0], 0, width - view.shape[1], cv2.BORDER_CONSTANT)
        network, cells = self._for_shape(height, width)
        scores, boxes, points = network(image)
        hits = np.flatnonzero(scores > LEAST_CONFIDENCE**2)
        # There are few hits, so plain numbers are faster here than arrays.
        confidences, corners, outlines = np.sqrt(scores.take(hits)).tolist(), cells[hits].tolist(), []
        for (left, top, step), (x, y, wide, high) in zip(corners, boxes[0, hits].tolist(), strict=True):
            wide, high = math.exp(wide) * step, math.exp(high) * step
            outlines.append((left + x * step - wide / 2, top + y * step - high / 2, wide, high))
        faces = []
        for kept in cv2.dnn.NMSBoxes(outlines, confidences, 0, MOST_OVERLAP):
            (left, top, step), (x, y, wide, high) = corners[kept], (value / scale for value in outlines[kept])
            offsets = points[0, hits[kept]].tolist()
            marks = [
                complex(*origin) + complex(left + across * step, top + down * step) / scale
                for across, down in zip(offsets[::2], offsets[1::2], strict=True)
            ]
            box = Box(origin[0] + x + wide / 2, origin[1] + y + high / 2, wide, high)
            faces.append(_face(box, marks, confidences[kept]))
        return faces


def _joined_heads(model: Any, stride: int) -> Any:
    """One stride's four heads as a single one, whose sixteen channels cost less than a lone channel does."""
    heads = []
    for name in HEADS:
        layer, weights = model.output(f"{name}_{stride}").node, list[np.ndarray]()
        while len(weights) < 4:  # backwards: a bias, a 3×3 kernel for each channel, a bias and a 1×1 kernel
            if layer.get_type_name() in {"Add", "Convolution", "GroupConvolution"}:
                weights.append(layer.input_value(1).node.data.ravel())
            layer = layer.input_value(0).node
        heads.append(weights)
    last_bias, spatial, bias, mixing = map(np.concatenate, zip(*heads, strict=True))
    width = len(bias)
    x = ops.add(ops.convolution(layer, mixing.reshape(width, -1, 1, 1), *PLAIN_STEPS), bias[:, None, None])
    x = ops.group_convolution(x, spatial.reshape(width, 1, 1, 3, 3), [1, 1], [1, 1], [1, 1], [1, 1])
    return ops.reshape(ops.transpose(ops.add(x, last_bias[:, None, None]), [0, 2, 3, 1]), [1, -1, width], False)


def _face(box: Box, marks: list[complex], confidence: float) -> Face:
    # The nose is placed on axes drawn through the eyes and the mouth. Those move with a flat picture when it is
    # tilted, so only depth moves the nose along them.
    left_eye, right_eye, nose, left_lip, right_lip = marks
    eyes = (left_eye + right_eye) / 2
    across, down, offset = right_eye - left_eye, (left_lip + right_lip) / 2 - eyes, nose - eyes
    area = max((across.conjugate() * down).imag, 1e-6)
    yaw = math.degrees(math.atan2((offset.conjugate() * down).imag / area, NOSE_DEPTH))
    # Fitted on Pointing'04: the landmarks sink in the box as the head bows.
    pitch = (0.066 - (sum(marks).imag / 5 - box.y) / box.height) * 1500
    points = np.array([(mark.real, mark.imag) for mark in marks])
    return Face(box, points, similarity_transform(points, LAYOUT), confidence, yaw, min(max(pitch, -90), 90))
