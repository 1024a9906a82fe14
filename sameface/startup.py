"""What a web process and a worker both check before they take any work."""

from django.conf import settings

from proctoring.vision.weights import WeightsMissing, verify_weights


def refuse_to_start_if_unready() -> None:
    try:
        verify_weights(settings.SAMEFACE_ENGINE, settings.SAMEFACE_MODELS)
    except WeightsMissing as error:
        # Celery logs and ignores any `Exception` from a signal handler.
        raise SystemExit(str(error)) from error
