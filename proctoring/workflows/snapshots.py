"""The pictures by which staff admit a waiting student. Only a person looks at them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Browser, Snapshot
from proctoring.attempts.results import lock
from proctoring.enrolment.cards import STANDING
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Card
from proctoring.enrolment.official import photo_of
from proctoring.recognition.vision.images import check_frame
from proctoring.review.pictures import Picture, references_of
from proctoring.vault import files
from proctoring.workflows import browsers
from proctoring.workflows.notifications import Urgency, tell_boards

SOONEST = timedelta(seconds=2)


@transaction.atomic
def keep_snapshot(arrival: Arrival, jpeg: bytes) -> bool:
    """In place of this browser's last. False unless it waits for staff, or if that is too soon. Raises `BadImage`."""
    check_frame(jpeg)
    attempt = lock(arrival.attempt_id) if arrival.attempt_id else None
    own = browsers.stuck().filter(attempt=attempt, device=arrival.device, lms_session=arrival.lms_session).first()
    last = Snapshot.objects.filter(browser=own)
    if not (own and attempt and attempt.exam.waits_for_staff) or last.filter(at__gt=timezone.now() - SOONEST).exists():
        return False
    if not last.delete()[0]:
        tell_boards(attempt.exam_id, Urgency.NEED)
    Snapshot.objects.create(browser=own, image=files.save(jpeg))
    return True


def sweep_snapshots() -> None:
    Snapshot.objects.exclude(browser__in=browsers.waiting()).delete()


def pictures_to_admit_by(browser: Browser) -> list[Picture]:
    """The browser's own first, if it has sent one."""
    person = browser.attempt.person
    enrolment, photo = usable_enrolment(person), photo_of(person)
    cards = Card.objects.filter(STANDING, person=person.main_id, enrolment=enrolment)
    pictures = [
        *(Picture("now", _("While waiting"), it.at, it.image) for it in Snapshot.objects.filter(browser=browser)),
        *([Picture("official", _("Official photo"), photo.created_at, photo.image)] if photo else []),
        *(Picture(f"card-{it.pk}", _("ID card"), it.created_at, it.picture) for it in cards),
        *references_of([enrolment] if enrolment else []).values(),
    ]
    return [picture for picture in pictures if picture.file]
