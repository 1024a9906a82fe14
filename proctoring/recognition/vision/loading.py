"""Loading an engine by its name."""

from pathlib import Path

import cv2

from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.weights import verify_weights

ENGINES = ("sface", "dlib")


def load_engine(name: str, models: Path) -> Engine:
    """Load an engine to run on one thread. Its libraries are imported only now, since they are large."""
    if name not in ENGINES:
        raise ValueError(f"There is no engine named {name!r}. Choose {' or '.join(ENGINES)}.")
    verify_weights(name, models)
    cv2.setNumThreads(1)
    if name == "dlib":
        from proctoring.recognition.vision.dlib_engine import DlibEngine

        return DlibEngine()
    from proctoring.recognition.vision.sface_engine import SFaceEngine

    return SFaceEngine(models)
