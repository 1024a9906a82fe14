"""The notice's opening, which an institution may write itself, and the facts that always follow it."""

from django.utils.translation import gettext as _

from proctoring.languages.times import period
from proctoring.people.models import Platform
from proctoring.privacy.models import PrivacySettings


def opening(platform: Platform) -> str:
    return PrivacySettings.of(platform.pk).own_words or default_opening(platform)


def default_opening(platform: Platform) -> str:
    if platform.presence_only:
        purpose = _(
            "Your camera takes one picture a second, to show that one person is at the desk. Your face is not "
            "recognised, and no biometric data is made. Staff confirm who you are."
        )
    else:
        purpose = _(
            "Your camera takes one picture a second, to check that you are the person sitting the quiz. Your face is "
            "compared with a template: numbers that describe it, made when you enrol. A template is biometric data. "
            "It is also compared with your official photo, if there is one, and with your face when you check in to "
            "a room by phone."
        )
    limits = _(
        "Sameface records no video, sound or screen, and nothing leaves your institution. It never ends a quiz or "
        "changes a grade. If something looks unusual, a member of staff looks at it."
    )
    return f"{purpose}\n\n{limits}"


def facts(platform: Platform) -> str:
    privacy = PrivacySettings.of(platform.pk)
    periods = {name.removesuffix("_days"): period(getattr(privacy, name)) for name in PrivacySettings.PERIODS}
    template = _("Your template and a picture from enrolment are kept for %(enrolment)s after their last use.")
    kept = _(
        "A few pictures from each quiz are kept for %(clear)s. If staff need to look at the attempt, they are kept "
        "until %(closed)s after the case closes, or for %(unopened)s if nobody reviews it. Results are kept for "
        "%(record)s."
    )
    choice = _(
        "You may say no and still sit the quiz: staff will confirm who you are in another way. You can withdraw your "
        "consent, or see or erase your data, at any time under “Your data”. Evidence stays while a case needs it."
    )
    sentences = [kept] if platform.presence_only else [template, kept]
    return f"{' '.join(sentences) % periods}\n\n{choice}"
