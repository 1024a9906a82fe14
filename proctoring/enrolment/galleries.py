from django.conf import settings
from django.db import transaction

from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.models import Person
from proctoring.recognition.judging.gallery import Gallery
from proctoring.vault import files


class AlreadyEnrolled(Exception):
    """Only staff, a withdrawal or a change of engine may retire an enrolment, or a stand-in could replace it."""


def usable_enrolment(person: Person) -> Enrolment | None:
    """Templates are never compared across engines, so another engine's enrolment is as good as none."""
    own = Enrolment.objects.filter(person=person.main_id, current=True)
    return own.filter(engine=settings.SAMEFACE_ENGINE, gallery__isnull=False).first()


def save_enrolment(person: Person, gallery: Gallery, portrait: bytes) -> Enrolment:
    with transaction.atomic():
        holder = Person.objects.select_for_update().get(pk=person.main_id)
        if usable_enrolment(holder):
            raise AlreadyEnrolled
        follows = _what_it_follows(holder, gallery.engine)
        holder.enrolments.update(current=False)
        return holder.enrolments.create(
            engine=gallery.engine, gallery=gallery.to_bytes(), portrait=files.save(portrait), follows=follows
        )


def _what_it_follows(person: Person, engine: str) -> str:
    last = person.enrolments.defer("gallery").order_by("pk").last()
    withdrawals = person.consents.filter(answer=Consent.Answer.WITHDRAWN)
    if (withdrawals.filter(at__gte=last.created_at) if last else withdrawals).exists():
        return Enrolment.Follows.WITHDRAWAL
    if last is None:
        return ""
    if last.status == Enrolment.Status.REJECTED:
        return Enrolment.Follows.REJECTION
    if last.engine != engine:
        return Enrolment.Follows.ENGINE
    return Enrolment.Follows.RENEWAL if last.renewal_asked_at else ""
