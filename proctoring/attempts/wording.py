"""What students and staff read about the camera: plain, calm, and never an accusation."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy

from proctoring.recognition.judging.challenge import Prompt, Refusal
from proctoring.recognition.judging.verdicts import Advice

_ADVICE: dict[Advice, str | Promise] = {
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


def advice_text(advice: Advice | str) -> str | Promise:
    """Like the two below, it becomes words only when it is sent, in its reader's language."""
    return _ADVICE[Advice(advice)]


def prompt_text(prompt: Prompt | str) -> str | Promise:
    return _PROMPTS[Prompt(prompt)]


def refusal_text(refusal: Refusal | str) -> str | Promise:
    return _REFUSALS.get(Refusal(refusal)) or advice_text(refusal)
