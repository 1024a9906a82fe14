from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet

from proctoring.enrolment.engine import current_weights
from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.models import Person
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.vision.weights import FIRST_WEIGHTS
from proctoring.vault import files


class AlreadyEnrolled(Exception):
    """Only staff, a withdrawal or a failed rebuild may retire an enrolment, or a stand-in could replace it."""


def up_to_date() -> Q:
    """Enrolments whose stored templates the present weights made."""
    engine, weights = settings.SAMEFACE_ENGINE, current_weights()
    return Q(engine=engine, weights__in=[weights, ""] if weights == FIRST_WEIGHTS[engine] else [weights])


def usable_enrolments() -> QuerySet[Enrolment]:
    """One that other weights made is usable too: a worker makes its templates anew from the portrait."""
    return Enrolment.objects.filter(current=True, gallery__isnull=False).exclude(failed_weights=current_weights())


def usable_enrolment(person: Person) -> Enrolment | None:
    return usable_enrolments().filter(person=person.main_id).first()


def stored(gallery: Gallery) -> dict[str, object]:
    """An enrolment's fields for it."""
    return {"engine": gallery.engine, "weights": gallery.weights, "gallery": gallery.to_bytes()}


def save_enrolment(person: Person, gallery: Gallery, portrait: bytes) -> Enrolment:
    with transaction.atomic():
        holder = Person.objects.select_for_update().get(pk=person.main_id)
        if usable_enrolment(holder):
            raise AlreadyEnrolled
        follows, predecessor = _what_it_follows(holder), _last_confirmed(holder)
        holder.enrolments.update(current=False)
        enrolment = holder.enrolments.create(
            **stored(gallery), portrait=files.save(portrait), follows=follows, predecessor=predecessor
        )
        holder.cards.filter(enrolment=None).update(enrolment=enrolment)
        return enrolment


def _last_confirmed(person: Person) -> Enrolment | None:
    """A picture that a case has kept past a withdrawal is for that case alone."""
    kept = person.enrolments.filter(status=Enrolment.Status.CONFIRMED).exclude(portrait="")
    withdrawn = Q(person__consents__answer=Consent.Answer.WITHDRAWN, person__consents__at__gte=F("created_at"))
    return kept.exclude(pk__in=kept.filter(withdrawn)).defer("gallery").order_by("pk").last()


def _what_it_follows(person: Person) -> str:
    last = person.enrolments.defer("gallery").order_by("pk").last()
    withdrawals = person.consents.filter(answer=Consent.Answer.WITHDRAWN)
    if (withdrawals.filter(at__gte=last.created_at) if last else withdrawals).exists():
        return Enrolment.Follows.WITHDRAWAL
    if last is None:
        return ""
    if last.status == Enrolment.Status.REJECTED:
        return Enrolment.Follows.REJECTION
    if last.failed_weights == current_weights():
        return Enrolment.Follows.ENGINE
    return Enrolment.Follows.RENEWAL if last.renewal_asked_at else ""
