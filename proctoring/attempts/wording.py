"""What students and staff read about the camera: plain, calm, and never an accusation."""

from collections.abc import Mapping

from django.utils.translation import gettext, gettext_lazy, ngettext

from proctoring.recognition.judging.challenge import Prompt, Refusal
from proctoring.recognition.judging.verdicts import Advice, IncidentKind

_ADVICE = {
    Advice.NONE: "",
    Advice.TOO_DARK: gettext_lazy("It is too dark to see you well. Switch on a light in front of you."),
    Advice.TOO_BRIGHT: gettext_lazy("The light on your face is too strong. Dim it or turn it away a little."),
    Advice.TOO_FAR: gettext_lazy("Move a little closer to the camera."),
    Advice.TOO_CLOSE: gettext_lazy("Move back a little from the camera."),
    Advice.BLURRED: gettext_lazy("The picture is blurred. Hold still for a moment, or wipe the lens."),
    Advice.NO_FACE: gettext_lazy("We cannot see your face. Move into the picture."),
    Advice.NO_PICTURE: gettext_lazy(
        "The camera is sending a black picture. Open its shutter or cover, and close any other program that uses it."
    ),
    Advice.SEVERAL_FACES: gettext_lazy("There is another face in the picture. Make sure that only yours is in view."),
    Advice.FACE_CAMERA: gettext_lazy("Please look towards the camera for a moment."),
    Advice.UNCOVER_FACE: gettext_lazy("Please show your whole face to the camera for a moment."),
    Advice.TURN_MORE: gettext_lazy("Turn your head a little further."),
    Advice.TURN_LESS: gettext_lazy("Turn back a little, so that both eyes are in view."),
}
_PROMPTS = {
    Prompt.CENTRE: gettext_lazy("Look straight at the camera"),
    Prompt.LEFT: gettext_lazy("Turn your head to your left"),
    Prompt.RIGHT: gettext_lazy("Turn your head to your right"),
    Prompt.UP: gettext_lazy("Tilt your head up a little"),
    Prompt.DOWN: gettext_lazy("Look down, as if at your desk"),
}
# The other refusals are advice that was not followed in time.
_REFUSALS = {
    Refusal.TIMED_OUT: gettext_lazy("We did not see that movement in time. Hold each pose until the next prompt."),
    Refusal.WRONG_TURN: gettext_lazy("Your head turned the other way. Wait for each prompt, then turn as it says."),
    Refusal.NOT_LIVE: gettext_lazy(
        "We could not confirm a live picture. Switch off any camera filter or virtual background, and add some light."
    ),
    Refusal.NOT_RECOGNISED: gettext_lazy(
        "We could not match your face to your enrolment. Face the light, and take off anything that hides your face."
    ),
    Refusal.PERSON_CHANGED: gettext_lazy(
        "We could not follow one face from start to finish. Stay in view, and turn slowly and only halfway."
    ),
}


def advice_text(advice: Advice | str) -> str:
    return str(_ADVICE[Advice(advice)])


def prompt_text(prompt: Prompt | str) -> str:
    return str(_PROMPTS[Prompt(prompt)])


def refusal_text(refusal: Refusal | str) -> str:
    return str(_REFUSALS.get(Refusal(refusal)) or advice_text(refusal))


def incident_sentence(kind: IncidentKind | str, seconds: int, figures: Mapping[str, float]) -> str:
    """One incident, which lasted `seconds`, with the figures of its finding."""
    if "second_look" in figures:
        return gettext("A second look was asked for and was not passed. A poor picture can also cause this.")
    match IncidentKind(kind):
        case IncidentKind.DIFFERENT_PERSON:
            text = _different_person(figures)
        case IncidentKind.SPOOF:
            text = _spoof(figures)
        case IncidentKind.ABSENT:
            text = gettext("No face was in view for %(time)s.")
        case IncidentKind.EXTRA_FACE:
            text = gettext("Another face was in view for %(time)s.")
        case IncidentKind.UNVERIFIED:
            text = gettext(
                "For %(time)s the face could not be seen well enough to tell whose it was. "
                "This does not mean that it was someone else."
            )
        case IncidentKind.UNMONITORED:
            text = gettext("No pictures arrived for %(time)s, so nothing is known about that time.")
    return text % {**figures, "time": _duration(seconds)}


def _different_person(figures: Mapping[str, float]) -> str:
    if not figures.keys() >= {"score", "expected", "looks"}:
        return gettext("For %(time)s the face in view did not match the student's.")
    return gettext(
        "For %(time)s the face in view did not match the student's. Over %(looks)d pictures its similarity averaged "
        "%(score).2f, where about %(expected).2f would be expected of the student in pictures as clear as these."
    )


def _spoof(figures: Mapping[str, float]) -> str:
    if "resumed" in figures:
        return gettext(
            "Over %(time)s, %(looks)d pictures repeated ones from before the second look, as a recording would."
        )
    if "frozen" in figures:
        return gettext("The camera sent exactly the same picture for %(time)s. A faulty camera can also do this.")
    if "looped" in figures:
        return gettext("Over %(time)s, %(looks)d pictures exactly repeated earlier ones, as in a video loop.")
    if "liveness" in figures:
        return gettext(
            "For %(time)s the face looked like a photo or a screen. It scored %(liveness).2f over %(looks)d pictures, "
            "where a live face scores near 1. Camera filters can also cause this."
        )
    return gettext("For %(time)s the picture did not look live.")


def _duration(seconds: int) -> str:
    if seconds < 120:
        return ngettext("%d second", "%d seconds", seconds) % seconds
    minutes = round(seconds / 60)
    return ngettext("%d minute", "%d minutes", minutes) % minutes
