"""What the notice says, as terms that belong to no language, and the words for them."""

from dataclasses import dataclass, replace
from typing import Self

from django.conf import settings
from django.utils.translation import gettext as _

from proctoring.enrolment.cards import RULED_DAYS, UNRULED_DAYS, asks_for_card
from proctoring.languages.times import period
from proctoring.people.models import Platform
from proctoring.privacy.models import PrivacySettings
from proctoring.rooms.switches import switches_of


@dataclass(frozen=True)
class Terms:
    presence_only: bool
    card: bool
    room_photos: bool
    duplicate_search: bool
    days: dict[str, int]
    """The periods that it names."""
    openings: dict[str, str]
    """The institution's own, by language."""

    @classmethod
    def of(cls, platform: Platform) -> Self:
        privacy, switches = PrivacySettings.of(platform.pk), switches_of(platform)
        named = ["clear", "closed", "unopened", "record", *["enrolment"] * (not platform.presence_only)]
        openings = {settings.LANGUAGE_CODE: privacy.own_words, **privacy.other_openings}
        return cls(
            platform.presence_only,
            asks_for_card(platform),
            switches.room_photos,
            switches.duplicate_search,
            {name: getattr(privacy, f"{name}_days") for name in named},
            {language: words for language, words in openings.items() if words},
        )

    def say_the_same_as(self, earlier: "Terms") -> bool:
        """An opening in a further language is a translation of the one that students agreed to."""
        kept = earlier.openings.items() <= self.openings.items() and bool(earlier.openings) == bool(self.openings)
        return kept and replace(self, openings=earlier.openings) == earlier


def words_for(terms: Terms, language: str) -> str:
    """In the active language, which is this one."""
    sections = [*_opening(terms, language), *_options(terms), _facts(terms)]
    return "\n\n".join(sections)


def _opening(terms: Terms, language: str) -> list[str]:
    """Own words in another language may name the legal basis, so they stay, after an opening that can be read."""
    if language in terms.openings:
        return [terms.openings[language]]
    other = terms.openings.get(settings.LANGUAGE_CODE) or terms.openings.get(min(terms.openings, default=""))
    return [default_opening(terms.presence_only), *filter(None, [other])]


def default_opening(presence_only: bool) -> str:
    if presence_only:
        purpose = _(
            "Your camera takes one picture a second, to show that one person is at the desk. No face recognition "
            "is used, and no biometric data is made. Staff confirm who you are."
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


def _options(terms: Terms) -> list[str]:
    card = _(
        "You are asked to show a student card or other photo ID, once. You may cover everything but its portrait, name "
        "and number, or show none and still sit the quiz. Its portrait is compared with your template, and any barcode "
        "with your student number. Staff read the name. Its picture is deleted %(ruled)d days after they have decided, "
        "or after %(unruled)d days if they have not, unless a case needs it."
    )
    photos = _(
        "Staff may take attendance from photos of the room. Each face in a photo is searched for among the "
        "templates of the course's students who agreed, and staff correct the names before they are recorded. "
        "The photo is deleted then, or after an hour. If you say no, staff tick you off by hand."
    )
    search = _(
        "Your template is searched for among those of other accounts, to find one face under several names. "
        "If two look alike, an integrity officer compares their enrolment pictures and decides."
    )
    card %= {"ruled": RULED_DAYS, "unruled": UNRULED_DAYS}
    return [card] * terms.card + [photos] * terms.room_photos + [search] * terms.duplicate_search


def _facts(terms: Terms) -> str:
    periods = {name: period(days) for name, days in terms.days.items()}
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
    sentences = [kept] if terms.presence_only else [template, kept]
    return f"{' '.join(sentences) % periods}\n\n{choice}"
