"""A worker keeps the galleries that it has opened, for a minute."""

import threading
from collections.abc import Iterable

from django.conf import settings
from django.db.models import Model

from proctoring.attempts.models import Check
from proctoring.enrolment.models import Enrolment
from proctoring.recognition.judging.gallery import Gallery

CACHE_SECONDS = 60
"""How long an erased template can outlive its row, in a worker's memory."""


class GalleryCache:
    def __init__(self, model: type[Model], field: str) -> None:
        self._model, self._field = model, field
        self._galleries: dict[int, Gallery] = {}

    def load(self, ids: Iterable[int | None]) -> dict[int | None, Gallery]:
        """In one query at most. An erased gallery, or another engine's, is left out."""
        cached, wanted = self._galleries, {pk for pk in ids if pk is not None}
        if missing := wanted - cached.keys():
            if not cached:
                # A timer, not a test on reading, so that an idle worker forgets too.
                expiry = threading.Timer(CACHE_SECONDS, self.forget)
                expiry.daemon = True
                expiry.start()
            rows = self._model._default_manager.filter(pk__in=missing).values_list("pk", self._field)
            cached.update({pk: Gallery.from_bytes(data) for pk, data in rows if data})
        return {pk: cached[pk] for pk in wanted if pk in cached and cached[pk].engine == settings.SAMEFACE_ENGINE}

    def forget(self) -> None:
        self._galleries = {}


ENROLMENTS = GalleryCache(Enrolment, "gallery")
CHECKS = GalleryCache(Check, "faces")
