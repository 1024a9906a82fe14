"""MiniFASNet, which tells a real face from a picture of one. Its PyTorch checkpoints are rebuilt as OpenVINO graphs."""

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.runtime import compile_network, openvino, ops

SIDE = 80
LIVE_CLASS = 1


class MiniFASNet:
    def __init__(self, checkpoint: Path, context: float) -> None:
        """`context` is the width of the view that the network was trained on, in face sizes."""
        self._network = compile_network(_Builder(_read_checkpoint(checkpoint)).model(), SIDE, SIDE)
        self._context = context

    def liveness(self, image: np.ndarray, box: Box) -> float:
        height, width = image.shape[:2]
        side = max(1, int(min(box.size * self._context, height, width)))
        left = int(min(max(box.x - side / 2, 0), width - side))
        top = int(min(max(box.y - side / 2, 0), height - side))
        view = cv2.resize(image[top : top + side, left : left + side], (SIDE, SIDE))
        return float(self._network(view)[0][0, LIVE_CLASS])


class _CheckpointReader(pickle.Unpickler):
    """Reads a checkpoint's table of tensors. It can call nothing but these, whatever the file asks for."""

    def find_class(self, module: str, name: str) -> Any:
        return {
            "OrderedDict": OrderedDict,
            "FloatStorage": "<f4",
            "LongStorage": "<i8",
            "_rebuild_tensor_v2": lambda storage, offset, shape, *_: (*storage, shape),
        }[name]

    def persistent_load(self, pid: Any) -> tuple[str, str]:
        _, dtype, key, *_ = pid
        return key, dtype


def _read_checkpoint(path: Path) -> dict[str, np.ndarray]:
    """Three headers, the table, the order of the arrays, and then each array after its length."""
    with path.open("rb") as file:
        *_, table, order = [_CheckpointReader(file).load() for _ in range(5)]
        dtypes = {key: dtype for key, dtype, _ in table.values()}
        arrays = {key: np.fromfile(file, dtypes[key], int.from_bytes(file.read(8), "little")) for key in order}
    return {name.removeprefix("module."): arrays[key].reshape(shape) for name, (key, _, shape) in table.items()}


class _Builder:
    """Lays out the network. The checkpoint gives each layer's width, and says which blocks it has."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights

    def model(self) -> Any:
        image = ops.parameter([1, 3, SIDE, SIDE], np.float32)
        x = self.layer(self.layer(image, "conv1", stride=2), "conv2_dw")
        for stage in (3, 4, 5):
            x = self.bottleneck(x, f"conv_{stage - 1}{stage}", stride=2)
            block = 0
            while f"conv_{stage}.model.{block}.conv.conv.weight" in self.weights:
                x = ops.add(x, self.bottleneck(x, f"conv_{stage}.model.{block}"))
                block += 1
        x = self.layer(self.layer(x, "conv_6_sep"), "conv_6_dw")
        x = self.convolve(x, self.weights["linear.weight"][..., None, None], "bn")
        x = ops.matmul(ops.reshape(x, [1, -1], False), self.weights["prob.weight"], False, True)
        return openvino.Model([ops.softmax(x, 1)], [image])

    def bottleneck(self, x: Any, name: str, stride: int = 1) -> Any:
        x = self.layer(self.layer(self.layer(x, f"{name}.conv"), f"{name}.conv_dw", stride), f"{name}.project")
        excite = f"{name}.se_module"
        if f"{excite}.fc1.weight" not in self.weights:
            return x
        gate = self.convolve(ops.reduce_mean(x, [2, 3], True), self.weights[f"{excite}.fc1.weight"], f"{excite}.bn1")
        gate = self.convolve(ops.relu(gate), self.weights[f"{excite}.fc2.weight"], f"{excite}.bn2")
        return ops.multiply(x, ops.sigmoid(gate))

    def layer(self, x: Any, name: str, stride: int = 1) -> Any:
        x = self.convolve(x, self.weights[f"{name}.conv.weight"], f"{name}.bn", stride)
        slope = self.weights.get(f"{name}.prelu.weight")
        return x if slope is None else ops.prelu(x, slope)

    def convolve(self, x: Any, kernel: np.ndarray, norm: str, stride: int = 1) -> Any:
        """A convolution with its batch normalisation folded in."""
        gain = self.weights[f"{norm}.weight"] / np.sqrt(self.weights[f"{norm}.running_var"] + 1e-5)
        bias = self.weights[f"{norm}.bias"] - gain * self.weights[f"{norm}.running_mean"]
        kernel = kernel * gain[:, None, None, None]
        padding = [int(kernel.shape[2] == 3)] * 2
        if kernel.shape[1] == 1:
            x = ops.group_convolution(x, kernel[:, None], [stride] * 2, padding, padding, [1, 1])
        else:
            x = ops.convolution(x, kernel, [stride] * 2, padding, padding, [1, 1])
        return ops.add(x, bias[None, :, None, None])
