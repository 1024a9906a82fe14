"""Publishing a platform's notice, and answering it."""

from django.db import transaction

from proctoring.enrolment import cards
from proctoring.enrolment.consent import newest_notice, note_withdrawal
from proctoring.enrolment.models import Consent, Notice
from proctoring.people.models import Person, Platform
from proctoring.privacy import notice_text
from proctoring.privacy.models import Request
from proctoring.rooms import switches
from proctoring.workflows import erasure

SECTIONS = (notice_text.opening, cards.notice_section, switches.notice_section, notice_text.facts)


def current_text(platform: Platform) -> str:
    return "\n\n".join(filter(None, (section(platform) for section in SECTIONS)))


@transaction.atomic
def republish(platform: Platform) -> Notice:
    """Publishes the notice anew if its text has changed, which asks everybody again."""
    platform = Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
    newest, text = newest_notice(platform), current_text(platform)
    if newest and newest.text == text:
        return newest
    return platform.notices.create(version=newest.version + 1 if newest else 1, text=text)


def notice_in_force(platform: Platform) -> Notice:
    return newest_notice(platform) or republish(platform)


@transaction.atomic
def answer_notice(person: Person, notice: Notice, given: bool) -> Consent:
    """Records an answer. Saying no to a new version withdraws the consent given to an old one."""
    if not given and (withdrawal := note_withdrawal(person, notice)):
        erasure.ask(person, Request.Kind.WITHDRAWAL, person)
        return withdrawal
    answer = Consent.Answer.GIVEN if given else Consent.Answer.DECLINED
    return Consent.objects.create(person=person, notice=notice, answer=answer)
