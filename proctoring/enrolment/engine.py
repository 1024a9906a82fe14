import threading

from django.conf import settings

from proctoring.vision.engines import Engine, load_engine

_local = threading.local()


def thread_engine() -> Engine:
    """An engine serves one thread."""
    if not hasattr(_local, "engine"):
        _local.engine = load_engine(settings.SAMEFACE_ENGINE, settings.SAMEFACE_MODELS)
    engine: Engine = _local.engine
    return engine
