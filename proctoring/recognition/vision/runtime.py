"""OpenVINO, on one thread and without its telemetry."""

import ctypes
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

# The package reports each import to its maker. With this module missing, it takes its own silent stub.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402
import openvino.opset13 as ops  # noqa: E402
import openvino.passes  # noqa: E402

__all__ = ["PLAIN_STEPS", "Network", "compile_network", "openvino", "ops", "read_model"]

Network = Callable[[np.ndarray], list[np.ndarray]]
PLAIN_STEPS = [1, 1], [0, 0], [0, 0], [1, 1]
"""A convolution's strides, padding before and after, and dilations."""


@cache
def core() -> Any:
    return openvino.Core()


def read_model(path: Path) -> Any:
    """With each layer's weights worked out, so that they can be read."""
    model, folding = core().read_model(path), openvino.passes.Manager()
    folding.register_pass(openvino.passes.ConstantFolding())
    folding.run_passes(model)
    return model


def compile_network(model: Any, height: int, width: int) -> Network:
    """Make a model into a function of one 8-bit image."""
    # SFace lists its weights as further inputs, which nothing reads.
    model = openvino.Model(model.get_results(), model.get_parameters()[:1]).clone()
    model.reshape([1, 3, height, width])
    steps = openvino.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
    steps.input().model().set_layout(openvino.Layout("NCHW"))
    # FP32 even where BF16 is on offer, so that every machine reaches the same verdict.
    options = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
    request = core().compile_model(steps.build(), "CPU", options).create_infer_request()
    pixels = request.get_input_tensor().data[0]
    outputs = [tensor.data for tensor in request.output_tensors]
    lock = threading.Lock()
    _return_freed_memory()

    def run(image: np.ndarray) -> list[np.ndarray]:
        with lock:
            pixels[:] = image
            request.infer(share_outputs=True)
            return [output.copy() for output in outputs]

    return run


def _return_freed_memory() -> None:
    """Compiling the networks frees some 60 MB, which glibc would otherwise keep."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
