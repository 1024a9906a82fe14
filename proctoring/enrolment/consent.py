"""The versions of a platform's notice, and people's answers to them."""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import Signal

from proctoring.enrolment.models import Consent, Notice
from proctoring.people.models import Person, Platform

consent_withdrawn = Signal()
"""Sent with `person`, who has said no after saying yes."""

_sections: dict[int, Callable[[Platform], str]] = {}


def add_section(order: int, section: Callable[[Platform], str]) -> None:
    """An app says here, from `AppConfig.ready`, what it does with faces on a platform. "" leaves the section out."""
    _sections[order] = section


def current_text(platform: Platform) -> str:
    return "\n\n".join(filter(None, (_sections[order](platform) for order in sorted(_sections))))


@transaction.atomic
def republish(platform: Platform) -> Notice:
    """Call it after any change that a section speaks of. If the text differs, everybody is asked again."""
    platform = Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
    newest, text = platform.notices.order_by("version").last(), current_text(platform)
    if newest and newest.text == text:
        return newest
    return platform.notices.create(version=newest.version + 1 if newest else 1, text=text)


def notice_in_force(platform: Platform) -> Notice:
    return platform.notices.order_by("version").last() or republish(platform)


def latest_answer(person: Person) -> Consent | None:
    return person.consents.order_by("pk").last()


def consent_in_force(person: Person) -> Consent | None:
    """The person's latest answer, if it was to the notice now in force."""
    latest = latest_answer(person)
    return latest if latest and latest.notice_id == notice_in_force(person.platform).pk else None


def has_consented(person: Person) -> bool:
    consent = consent_in_force(person)
    return consent is not None and consent.answer == Consent.Answer.GIVEN


def consenting(platform: Platform) -> QuerySet[Person]:
    """Everybody for whom `has_consented` holds."""
    later = Consent.objects.filter(person=OuterRef("person"), pk__gt=OuterRef("pk"))
    given = Consent.objects.filter(~Exists(later), notice=notice_in_force(platform), answer=Consent.Answer.GIVEN)
    return Person.objects.filter(pk__in=given.values("person"))


@transaction.atomic
def answer_notice(person: Person, notice: Notice, given: bool) -> Consent:
    """Saying no to a new version withdraws the consent given to an old one."""
    if not given and (withdrawal := note_withdrawal(person, notice)):
        consent_withdrawn.send(Consent, person=person)
        return withdrawal
    answer = Consent.Answer.GIVEN if given else Consent.Answer.DECLINED
    return Consent.objects.create(person=person, notice=notice, answer=answer)


def note_withdrawal(person: Person, notice: Notice | None = None, at: datetime | None = None) -> Consent | None:
    """Only the record, and None if there is no consent to withdraw. `proctoring.privacy` erases the templates."""
    latest = latest_answer(person)
    if latest is None or latest.answer != Consent.Answer.GIVEN:
        return None
    notice = notice or notice_in_force(person.platform)
    return person.consents.create(notice=notice, answer=Consent.Answer.WITHDRAWN, **{"at": at} if at else {})
