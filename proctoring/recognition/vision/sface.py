"""The SFace recogniser, with its heavy layers in 8-bit arithmetic."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from proctoring.recognition.vision.faces import CHIP_SIDE
from proctoring.recognition.vision.runtime import PLAIN_STEPS, compile_network, openvino, ops, read_model

# Each layer is batch-normalised, so one range fits the inputs of all but the last.
CONVOLUTION_RANGE = (-4, 11.9375)
LAST_LAYER_RANGE = (-1, 127 / 128)
# Weights use seven bits, because with eight the sums overflow on a processor without VNNI.
WEIGHT_STEPS = 63
CUE_LAYER = -3  # the activation whose channel means best predicted how well a face would be recognised


class SFace:
    def __init__(self, path: Path, *, quantised: bool = True) -> None:
        model = read_model(path)
        layers = model.get_ordered_ops()
        for layer in layers:
            pointwise = layer.get_type_name() == "Convolution" and layer.get_input_shape(1)[2] == 1
            if quantised and pointwise:
                _quantise(layer, CONVOLUTION_RANGE)
            elif quantised and layer.get_type_name() == "MatMul":
                _quantise(_as_convolution(layer), LAST_LAYER_RANGE)
        cues = ops.reduce_mean([layer for layer in layers if layer.get_type_name() == "PRelu"][CUE_LAYER], [2, 3])
        outputs = [model.get_results()[0].input_value(0), cues.output(0)]
        self._network = compile_network(openvino.Model(outputs, model.get_parameters()), CHIP_SIDE, CHIP_SIDE)

    def read(self, chip: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """An aligned face's embedding, and cues to its clarity."""
        embedding, cues = self._network(cv2.cvtColor(chip, cv2.COLOR_BGR2RGB))
        return embedding[0], cues[0]


def _as_convolution(layer: Any) -> Any:
    """The same sums. OpenVINO rearranges a matrix's 8-bit weights at every call, and a convolution's only once."""
    kernel = ops.constant(layer.input_value(1).node.data[..., None, None])
    convolution = ops.convolution(ops.reshape(layer.input_value(0), [1, -1, 1, 1], False), kernel, *PLAIN_STEPS)
    layer.output(0).replace(ops.reshape(convolution, [1, -1], False).output(0))
    return convolution


def _quantise(layer: Any, input_range: tuple[float, float]) -> None:
    weights = layer.input_value(1).node.data
    step = np.abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True) / WEIGHT_STEPS
    _mark_range(layer.input(1), ops.constant(np.rint(weights / step) * step), -127 * step, 127 * step, 255)
    low, high = map(np.float32, input_range)
    _mark_range(layer.input(0), layer.input_value(0), low, high, 256)


def _mark_range(port: Any, values: Any, low: Any, high: Any, levels: int) -> None:
    port.replace_source_output(ops.fake_quantize(values, low, high, low, high, levels).output(0))
