"""What a sitting's frames are compared with. A worker keeps the galleries that it has opened, for a minute."""

import threading
from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db.models import Model

from proctoring.attempts.models import Check, Watch
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.models import Enrolment
from proctoring.enrolment.rebuilding import present_gallery
from proctoring.recognition.judging.gallery import Gallery, References
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import CannotEnrol, enrol_from_images
from proctoring.recognition.vision.images import decode_frame

CACHE_SECONDS = 60
"""How long an erased template can outlive its row, in a worker's memory."""


class GalleryCache:
    def __init__(self, model: type[Model], field: str) -> None:
        self._model, self._field = model, field
        self._galleries: dict[int, Gallery | None] = {}

    def load(self, ids: Iterable[int | None]) -> dict[int | None, Gallery]:
        """In one query at most. An erased gallery is left out, and one of other weights is made anew, in memory."""
        cached, wanted = self._galleries, {pk for pk in ids if pk is not None}
        if missing := wanted - cached.keys():
            if not cached:
                # A timer, not a test on reading, so that an idle worker forgets too.
                expiry = threading.Timer(CACHE_SECONDS, self.forget)
                expiry.daemon = True
                expiry.start()
            rows = self._model._default_manager.filter(pk__in=missing).values_list("pk", self._field, "portrait")
            cached.update({pk: present_gallery(data, portrait) for pk, data, portrait in rows if data})
        return {pk: gallery for pk in wanted if (gallery := cached.get(pk))}

    def forget(self) -> None:
        self._galleries = {}


ENROLMENTS = GalleryCache(Enrolment, "gallery")
CHECKS = GalleryCache(Check, "faces")


def references_of(watches: Sequence[Watch]) -> dict[int, References]:
    """By sitting id, in two queries at most."""
    enrolments = ENROLMENTS.load(watch.enrolment_id for watch in watches)
    checks = CHECKS.load(watch.passed_check_id for watch in watches)
    return {
        watch.pk: References(_own_face(watch) or enrolments.get(watch.enrolment_id), checks.get(watch.passed_check_id))
        for watch in watches
    }


def gallery_of_plain_face(jpeg: bytes) -> Gallery | None:
    """None unless the frame shows one face, from the front, well enough to compare later ones with."""
    try:
        gallery = enrol_from_images(current_engine(), DEFAULT_POLICY, [decode_frame(jpeg)])
    except CannotEnrol:
        return None
    return gallery if abs(gallery.views[0].yaw) <= DEFAULT_POLICY.challenge.centre_yaw_degrees else None


def _own_face(watch: Watch) -> Gallery | None:
    gallery = Gallery.from_bytes(bytes(watch.own_face)) if watch.own_face else None
    return gallery if gallery and gallery.suits(settings.SAMEFACE_ENGINE) else None
