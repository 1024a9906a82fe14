"""Why something could not be done in Canvas. Each text tells the instructor what to do about it."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Failure(models.TextChoices):
    NO_KEY = "no_key", _("Sameface has no working Canvas API key. Ask its administrator to enter one.")
    NO_TOKEN = "no_token", _("Sameface has no access to this course, or it was revoked. Authorise Sameface.")
    SCOPES = (
        "scopes",
        _(
            "The API key, or this course's authorisation, lacks a scope. Ask your Canvas administrator to tick all "
            "that Sameface lists under Platforms › Canvas, then authorise again."
        ),
    )
    INCLUDES = (
        "includes",
        _("Canvas left out the attempts. Ask its administrator to tick “Allow Include Parameters” on the API key."),
    )
    UNGRADED = (
        "ungraded",
        _(
            "Canvas cannot list the attempts of a practice quiz, or an ungraded or anonymous survey, without cutting "
            "off late answers. Make this a graded quiz."
        ),
    )
    BLUEPRINT = (
        "blueprint",
        _(
            "This quiz comes from a blueprint course, and an edit would cut it off from later corrections. "
            "Give it an access code in the blueprint, sync, and try again."
        ),
    )
    FORBIDDEN = "forbidden", _("Canvas refused the request. A current teacher of the course must authorise Sameface.")
    SECTIONS = (
        "sections",
        _(
            "Canvas limits this teacher to some sections, and would hide the other students' attempts. "
            "A teacher who sees every section must authorise Sameface."
        ),
    )
    DELETED = "deleted", _("Canvas no longer has this quiz. Restore it there, or switch proctoring off.")
    THROTTLED = "throttled", _("Canvas asked Sameface to slow down. Wait a minute.")
    UNREACHABLE = "unreachable", _("Canvas did not answer. If this lasts, tell Sameface's administrator.")
    GARBLED = "garbled", _("Canvas's answer was empty or unreadable. If this lasts, tell Sameface's administrator.")
    CLASS_LIST = (
        "class_list",
        _("Canvas did not give the class list. Ask your Canvas administrator to let the LTI key retrieve user data."),
    )
    REPORT = "report", _("Canvas did not produce the quiz's student analysis report. Sameface will ask again.")
    NOT_KEPT = "not_kept", _("Canvas did not keep the change. Check that the quiz is not locked by a blueprint course.")
    SITTING = "sitting", _("Students are sitting this quiz, so its access code stays. Try again when they finish.")


MENDED_BY_AUTHORISING = {Failure.NO_TOKEN, Failure.SCOPES, Failure.FORBIDDEN, Failure.SECTIONS}


class CanvasError(Exception):
    def __init__(self, failure: Failure, status: int | None = None) -> None:
        super().__init__(failure.value)
        self.failure, self.status = failure, status
