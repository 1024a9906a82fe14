import threading
from functools import cache

from django.conf import settings

from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.loading import load_engine
from proctoring.recognition.vision.weights import weights_hash

_loading = threading.Lock()
_load_once = cache(load_engine)


def current_engine() -> Engine:
    """The process's one engine, which any thread may use."""
    with _loading:
        return _load_once(settings.SAMEFACE_ENGINE, settings.SAMEFACE_MODELS)


def current_weights() -> str:
    return weights_hash(settings.SAMEFACE_ENGINE)
