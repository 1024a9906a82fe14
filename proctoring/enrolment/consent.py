from django.utils.translation import gettext as _

from proctoring.enrolment.models import Consent, Notice
from proctoring.people.models import Person, Platform


def notice_in_force(platform: Platform) -> Notice:
    newest = platform.notices.order_by("version").last()
    return newest or Notice.objects.get_or_create(platform=platform, version=1, defaults={"text": _default_text()})[0]


def consent_in_force(person: Person) -> Consent | None:
    """The person's latest answer, if it was to the notice now in force."""
    latest = person.consents.order_by("pk").last()
    return latest if latest and latest.notice_id == notice_in_force(person.platform).pk else None


def has_consented(person: Person) -> bool:
    consent = consent_in_force(person)
    return consent is not None and consent.answer == Consent.Answer.GIVEN


def answer_notice(person: Person, notice: Notice, given: bool) -> Consent:
    answer = Consent.Answer.GIVEN if given else Consent.Answer.DECLINED
    return Consent.objects.create(person=person, notice=notice, answer=answer)


def _default_text() -> str:
    return _(
        "Your camera takes one picture a second, to check that you are the person sitting the quiz. Your face is "
        "compared with a template: numbers that describe it, made when you enrol. A template is biometric data.\n\n"
        "Sameface keeps the template, a picture from enrolment and from each check, and a few pictures from the quiz. "
        "It records no video, sound or screen, and nothing leaves your institution.\n\n"
        "Sameface never ends a quiz or changes a grade. If something looks unusual, a member of staff looks at it.\n\n"
        "You may say no and still sit the quiz. Staff will then confirm who you are in another way."
    )
