"""Publishing a platform's notice, and answering it."""

from dataclasses import asdict

from django.db import transaction

from proctoring.enrolment.consent import newest_notice, note_withdrawal
from proctoring.enrolment.models import Consent, Notice, Wording
from proctoring.languages.readers import Reader, current_language
from proctoring.people.models import Person, Platform
from proctoring.privacy.models import Request
from proctoring.privacy.notice_text import Terms, words_for
from proctoring.workflows import erasure


@transaction.atomic
def republish(platform: Platform) -> Notice:
    """Publishes the notice anew if its terms have changed, which asks everybody again."""
    platform = Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
    newest, terms = newest_notice(platform), Terms.of(platform)
    if newest and terms.say_the_same_as(Terms(**newest.terms)):
        newest.terms = asdict(terms)
        newest.save(update_fields=["terms"])
        return newest
    with Reader().reading():
        text = words_for(terms, current_language())
    return platform.notices.create(version=newest.version + 1 if newest else 1, terms=asdict(terms), text=text)


def wording_of(notice: Notice) -> Wording:
    """In the reader's language. It is stored before it is shown, so that their answer can name it."""
    language = current_language()
    shown = {"language": language, "text": words_for(Terms(**notice.terms), language)}
    return notice.wordings.filter(**shown).first() or notice.wordings.create(**shown)


def notice_in_force(platform: Platform) -> Notice:
    return newest_notice(platform) or republish(platform)


@transaction.atomic
def answer_notice(person: Person, notice: Notice, given: bool, wording: Wording | None = None) -> Consent:
    """Records an answer. Saying no to a new version withdraws the consent given to an old one."""
    if not given and (withdrawal := note_withdrawal(person, notice, wording=wording)):
        erasure.ask(person, Request.Kind.WITHDRAWAL, person)
        return withdrawal
    answer = Consent.Answer.GIVEN if given else Consent.Answer.DECLINED
    return Consent.objects.create(person=person, notice=notice, wording=wording, answer=answer)
