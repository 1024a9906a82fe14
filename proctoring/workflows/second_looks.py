"""Doubts that watching cannot settle, and the short check that the student is asked for instead."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from proctoring.attempts.findings import keep_frame, save_findings
from proctoring.attempts.models import Evidence, SecondLook, Sitting, Watch
from proctoring.attempts.references import references_of
from proctoring.attempts.results import lock
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import second_of
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.capture import Capture
from proctoring.recognition.pipeline.second_look import Doubt, DoubtKind, raise_doubt, settle_doubt
from proctoring.recognition.pipeline.watch import Step
from proctoring.workflows.results import refresh_result

MOST_CAMERAS = 20


def note_doubt(sitting_id: int, doubt: Doubt) -> bool:
    """Records a doubt that has arisen, or can now be put to the student. True if it is new."""
    known = {"doubt": doubt.kind.value, "asked": doubt.asked}
    return SecondLook.objects.update_or_create(sitting_id=sitting_id, since=doubt.since, defaults=known)[1]


def second_look_due(sitting: Sitting) -> SecondLook | None:
    """The one that the student may begin now, if any."""
    look = sitting.second_looks.last()
    return look if look and look.seconds_left(second_of(timezone.now())) else None


def note_shown(sitting: Sitting) -> None:
    if look := second_look_due(sitting):
        SecondLook.objects.filter(pk=look.pk).update(shown=True)


def begin_second_look(sitting: Sitting) -> SecondLook | None:
    """Counts the try as it begins, so that walking away is no free retry."""
    if look := second_look_due(sitting):
        SecondLook.objects.filter(pk=look.pk).update(shown=True, tries=F("tries") + 1)
    return look


def forgive_try(look: SecondLook) -> None:
    """After a failure of ours the student has the try, and the time, again."""
    SecondLook.objects.filter(pk=look.pk).update(tries=F("tries") - 1, asked=second_of(timezone.now()))


def finish_second_look(look: SecondLook, capture: Capture, picture: bytes) -> None:
    """A pass ends the doubt. A failure is an incident, which takes the pictures of the doubt and of the look.

    A picture too poor to tell is neither, nor is a slip while tries are left. The student then has time for the next.
    """
    now, attempt_id = second_of(timezone.now()), look.sitting.attempt_id
    with transaction.atomic():
        attempt, row = lock(attempt_id), SecondLook.objects.filter(pk=look.pk, settled=None)
        if (tries := row.values_list("tries", flat=True).first()) is None:
            return
        last_try = tries >= RULES.second_look_tries
        step = _change_state(look.sitting, lambda state: settle_doubt(DEFAULT_POLICY, state, capture, now, last_try))
        if step is None:  # the sitting has closed meanwhile, and took the doubt's state with it
            return
        row.update(refusal=capture.refusal or "", **{"asked" if step.doubt else "settled": now})
        raised = [it.pk for it in save_findings(attempt_id, step.findings)]
        of_the_doubt = attempt.evidence.filter(moment=Evidence.Moment.DOUBT, second__gte=look.since)
        incident_id = raised[0] if raised else None
        of_the_doubt.update(incident=incident_id)
        refresh_result(attempt_id)
    keep_frame(attempt_id, Evidence.Moment.SECOND_LOOK, now, picture, incident_id)


@transaction.atomic
def note_camera(sitting: Sitting, name: str) -> None:
    """Records it, and raises a doubt if the sitting had another."""
    lock(sitting.attempt_id)
    row, now = Sitting.objects.filter(pk=sitting.pk), second_of(timezone.now())
    name, cameras = "".join(filter(str.isprintable, name))[:100], row.values_list("cameras", flat=True).get()
    if cameras and cameras[-1][1] == name:
        return
    row.update(cameras=[*cameras[: MOST_CAMERAS - 1], [now, name]])
    watches = list(Watch.objects.filter(sitting=sitting)) if cameras else []
    if any(known.galleries for known in references_of(watches).values()):
        step = _change_state(sitting, lambda state: raise_doubt(DEFAULT_POLICY, state, DoubtKind.CAMERA_CHANGED, now))
        if step and step.doubt:
            note_doubt(sitting.pk, step.doubt)


def _change_state(sitting: Sitting, change: Callable[[State], Step]) -> Step | None:
    """Under the attempt's lock. A worker that is judging on the old state then drops its result."""
    if watch := Watch.objects.select_for_update().filter(sitting=sitting).first():
        step = change(State.from_bytes(bytes(watch.state)))
        Watch.objects.filter(pk=watch.pk).update(state=step.state.to_bytes(), revision=F("revision") + 1)
        return step
    return None
