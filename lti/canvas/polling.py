"""When each quiz's attempts are read from Canvas."""

import logging
from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from lti.access_codes.reconciling import LATE_NEWS, report_listing
from lti.access_codes.switching import ChangeIgnored, note_code, restore_code_if_due
from lti.canvas.class_list import update_members
from lti.canvas.client import Client
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Quiz
from lti.canvas.quiz_apis import APIS
from proctoring.attempts.models import Sitting
from proctoring.planning.coming import exams_needing_lists

log = logging.getLogger(__name__)

BUSY, IDLE, DORMANT = timedelta(seconds=5), timedelta(minutes=5), timedelta(hours=3)
"""Between runs: while a camera is on, otherwise, and once nobody has made an attempt for `DORMANT_AFTER`."""
DORMANT_AFTER = timedelta(days=14)
AFTER_FAILURE = timedelta(seconds=30)
REST_PER_SECOND_WORKED = 3
"""A large class is read less often, and leaves Canvas and the worker mostly free."""
CLASS_LIST_LIFE = timedelta(hours=1)
CLAIM = timedelta(minutes=10)


def reconcile(quiz_id: int) -> None:
    """Does nothing while another worker has the quiz. A failure is kept for the instructor, and confirms nothing."""
    began, row = timezone.now(), Quiz.objects.filter(pk=quiz_id)
    if not row.filter(busy_until__lte=began).update(busy_until=began + CLAIM):
        return
    quiz = row.select_related("exam", "connection__course__platform").get()
    due_at, quiz.failure = quiz.due_at, Failure.GARBLED
    try:
        _read_canvas(quiz)
        quiz.failure = ""
    except CanvasError as error:
        quiz.failure = error.failure
        log.warning("Canvas quiz %s was not reconciled: %s (status %s)", quiz.pk, error, error.status)
    finally:
        quiz.busy_until = timezone.now()
        report = ["report_id", "report_asked_at", "report_basis"]
        quiz.save(update_fields=["busy_until", "failure", "reconciled_at", "strangers", *report])
        # Unless a student or a switch has brought the next run forward meanwhile.
        row.filter(due_at=due_at).update(due_at=_next_run(quiz, quiz.busy_until - began))


def wake(quiz: Quiz) -> None:
    """A quiz that nobody was sitting is read often from now on."""
    now = timezone.now()
    Quiz.objects.filter(pk=quiz.pk, due_at__gt=now + AFTER_FAILURE).update(due_at=now)


def _read_canvas(quiz: Quiz) -> None:
    asked_at = timezone.now()
    with Client(quiz.connection) as client:
        api = APIS[quiz.kind](client)
        found = api.quiz(quiz.canvas_id)
        note_code(quiz, found, asked_at)
        try:
            restore_code_if_due(api, quiz, found)
        except ChangeIgnored as error:
            raise CanvasError(Failure.NOT_KEPT) from error
        client.require_whole_course()
        if listing := api.attempts(quiz, found):
            report_listing(api, quiz, found.id, listing)
            quiz.reconciled_at = listing.as_of
    if exams_needing_lists().filter(pk=quiz.exam_id).exists():
        try:
            update_members(quiz.connection, asked_at - CLASS_LIST_LIFE)
        except CanvasError as error:
            log.warning("The class list of Canvas quiz %s was not read: %s", quiz.pk, error)


def _next_run(quiz: Quiz, worked: timedelta) -> datetime | None:
    now, attempts = timezone.now(), quiz.exam.attempts
    if quiz.off_since and now > quiz.off_since + LATE_NEWS:
        return None
    if quiz.report_id:
        pause = min(IDLE, max(BUSY, (now - quiz.report_asked_at) / 4))
    elif Sitting.objects.filter(attempt__exam=quiz.exam, closed_at=None, watched=True).exists():
        pause = AFTER_FAILURE if quiz.failure else BUSY
    else:
        last_news = max(filter(None, [attempts.aggregate(at=Max("created_at"))["at"], quiz.on_since]), default=now)
        pause = IDLE if now < last_news + DORMANT_AFTER else DORMANT
    due = now + max(pause, worked * REST_PER_SECOND_WORKED)
    if quiz.awaits_its_code and quiz.restore_at:
        return min(due, quiz.restore_at if quiz.restore_at > now else now + AFTER_FAILURE)
    return due
