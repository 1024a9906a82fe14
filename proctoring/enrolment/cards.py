"""A student's ID card, from the picture that they offer to its comparison with their enrolment."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from proctoring.enrolment.barcodes import names_number
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Card, CardScan, Enrolment
from proctoring.enrolment.official import photo_of
from proctoring.enrolment.rebuilding import present_gallery
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person, Platform
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.cards import CARD_RULES, CardReading, card_score, read_card
from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.images import MAX_FRAME_BYTES, BadImage, read_photo
from proctoring.vault import files

RULED_DAYS, UNRULED_DAYS = 7, 90
PATIENCE = timedelta(seconds=15)
"""For a worker to look at a picture. After that another may replace it, and a camera's frame is of no use."""
WAITING, KEPT, UNREADABLE, BUSY, CLOSED = "waiting", "kept", "unreadable", "busy", "closed"
"""What the student is told, besides a `CardAdvice`. It is never whether the card matched."""
STANDING = Q(refused_at=None) & ~Q(picture="")


def asks_for_card(platform: Platform) -> bool:
    return platform.asks_for_card and not platform.presence_only


def may_show_card(person: Person) -> bool:
    if not asks_for_card(person.platform):
        return False
    enrolment = usable_enrolment(person)
    return enrolment is None or enrolment.status == Enrolment.Status.UNCONFIRMED


def card_is_wanted(person: Person) -> bool:
    """Not while an official photo may yet spare them it."""
    if not may_show_card(person):
        return False
    enrolment = usable_enrolment(person)
    shown = Card.objects.filter(STANDING, person=person.main_id, enrolment=enrolment)
    return not shown.exists() and (enrolment is not None or photo_of(person) is None)


def offer(person: Person, picture: bytes, chosen: bool) -> bool:
    """False while a worker has yet to look at the one before."""
    if answer_for(person) == WAITING:
        return False
    name = (files.save_upload if len(picture) > MAX_FRAME_BYTES else files.save)(picture)
    with transaction.atomic():
        Person.objects.select_for_update(no_key=True).get(pk=person.main_id)
        if answer_for(person) == WAITING:  # two came at once
            files.delete_on_commit([name])
            return False
        CardScan.objects.filter(pk=person.pk).delete()
        CardScan.objects.create(person=person, picture=name, chosen=chosen)
    return True


def answer_for(person: Person) -> str:
    scan = CardScan.objects.filter(pk=person.pk).first()
    if scan is None:
        return CLOSED
    return scan.answer or (WAITING if timezone.now() - scan.at < PATIENCE else BUSY)


def look_at_offer(person_id: int) -> Card | None:
    """For a worker. Only a picture that will do is kept, and of that only the card."""
    scan = CardScan.objects.select_related("person").filter(pk=person_id, answer="").first()
    if scan is None:
        return None
    reading: CardReading | str = BUSY
    if scan.chosen or timezone.now() - scan.at < PATIENCE:
        try:
            reading = read_card(current_engine(), read_photo(files.read(scan.picture)), scan.chosen)
        except (BadImage, FileNotFoundError):
            reading = UNREADABLE
    if isinstance(reading, CardReading) and (enrolment := usable_enrolment(scan.person)):
        compare_cards(enrolment.pk)  # before any of them is replaced
    with transaction.atomic():
        # The lock orders this with enrolling, and with a withdrawal, which takes the scan away.
        holder = Person.objects.select_for_update(no_key=True).filter(pk=scan.person.main_id).first()
        answer = KEPT if isinstance(reading, CardReading) else reading
        if not (
            holder and CardScan.objects.filter(pk=person_id, picture=scan.picture).update(picture="", answer=answer)
        ):
            return None
        files.delete_on_commit([scan.picture])
        return _keep(holder, reading) if isinstance(reading, CardReading) else None


def _keep(holder: Person, reading: CardReading) -> Card:
    """It replaces those before it, but for the first that did not match, which a forged one must not hide, and those
    that a sitting followed, which a case may need."""
    enrolment = usable_enrolment(holder)
    earlier = holder.cards.filter(enrolment=enrolment)
    sat_on = earlier.filter(enrolment__sittings__opened_at__gt=F("created_at"))
    earlier.exclude(pk__in=[card.pk for card in (*earlier.filter(matched=False)[:1], *sat_on)]).delete()
    return holder.cards.create(
        enrolment=enrolment,
        picture=files.save(reading.picture),
        portrait_box=list(reading.portrait),
        outlined=reading.outlined,
        names_number=names_number(reading.codes, accounts_of(holder).values_list("student_number", flat=True)),
    )


def unscored() -> QuerySet[Card]:
    return Card.objects.filter(score=None, enrolment__gallery__isnull=False).exclude(picture="")


def compare_cards(enrolment_id: int) -> None:
    for card in unscored().filter(enrolment=enrolment_id).select_related("enrolment"):
        if card.enrolment and (gallery := present_gallery(card.enrolment.gallery, card.enrolment.portrait)):
            picture = read_photo(files.read(card.picture))
            score = card_score(current_engine(), DEFAULT_POLICY, gallery, picture, Box(*card.portrait_box))
            unscored().filter(pk=card.pk).update(score=score, matched=score >= CARD_RULES.match_score)
