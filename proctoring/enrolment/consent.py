"""The versions of a platform's notice, and people's answers to them."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from proctoring.enrolment.models import Consent, Notice, Wording
from proctoring.people.models import Person, Platform


def newest_notice(platform: Platform) -> Notice | None:
    return platform.notices.order_by("version").last()


def latest_answer(person: Person) -> Consent | None:
    return person.consents.order_by("pk").last()


def consent_in_force(person: Person) -> Consent | None:
    """The person's latest answer, if it was to the notice now in force."""
    latest = latest_answer(person)
    return latest if latest and latest.notice == newest_notice(person.platform) else None


def has_consented(person: Person) -> bool:
    consent = consent_in_force(person)
    return consent is not None and consent.answer == Consent.Answer.GIVEN


def consenting(platform: Platform) -> QuerySet[Person]:
    """Everybody for whom `has_consented` holds."""
    later = Consent.objects.filter(person=OuterRef("person"), pk__gt=OuterRef("pk"))
    given = Consent.objects.filter(~Exists(later), notice=newest_notice(platform), answer=Consent.Answer.GIVEN)
    return Person.objects.filter(pk__in=given.values("person"))


def note_withdrawal(
    person: Person, notice: Notice | None = None, at: datetime | None = None, wording: Wording | None = None
) -> Consent | None:
    """Only the record, and None if there is no consent to withdraw. `workflows.erasure` erases the templates."""
    latest = latest_answer(person)
    if latest is None or latest.answer != Consent.Answer.GIVEN:
        return None
    notice = notice or newest_notice(person.platform) or latest.notice
    return person.consents.create(
        notice=notice, wording=wording, answer=Consent.Answer.WITHDRAWN, **{"at": at} if at else {}
    )
