"""The outage switch for Canvas. It needs Sameface's database and one command, since Canvas itself has none."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from lti.access_codes import switching
from lti.canvas.client import Client
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Quiz
from lti.canvas.quiz_apis import APIS
from proctoring.people.models import Platform
from proctoring.workflows.lms_events import open_site

MARGIN = timedelta(days=1)
"""Round a quiz's own dates, for students who have been given others."""


def set_outage_switch(platform: Platform, until: datetime | None) -> Iterator[tuple[Quiz, Failure | None]]:
    """Removes the access codes until then, or with None puts them back. Yields each quiz, and what went wrong."""
    now = timezone.now()
    open_site(platform, now, until, None)
    for quiz in _quizzes(platform, until) if until else _lifted(platform):
        try:
            with Client(quiz.connection) as client:
                api = APIS[quiz.kind](client)
                asked_at, found = timezone.now(), api.quiz_to_switch(quiz.canvas_id)
                switching.note_code(quiz, found, asked_at)
                if until:
                    switching.lift_code(api, quiz, found, until)
                else:
                    switching.restore_code_if_due(api, quiz, found)
        except CanvasError as error:
            yield quiz, error.failure
        except switching.BlueprintLacksCode:
            yield quiz, Failure.BLUEPRINT
        except switching.ChangeIgnored:
            yield quiz, Failure.NOT_KEPT
        else:
            yield quiz, None


def _proctored(platform: Platform) -> QuerySet[Quiz]:
    quizzes = Quiz.objects.filter(exam__course__platform=platform, exam__enabled=True)
    return quizzes.select_related("exam", "connection__course").order_by("pk")


def _quizzes(platform: Platform, until: datetime) -> QuerySet[Quiz]:
    """Those that somebody may sit meanwhile. One that is open already follows the new time, wherever its dates lie."""
    _proctored(platform).filter(restore_at__gt=timezone.now()).update(restore_at=until, due_at=timezone.now())
    over = timezone.now() - MARGIN
    return _proctored(platform).exclude(exam__closes_at__lt=over).exclude(exam__opens_at__gt=until + MARGIN)


def _lifted(platform: Platform) -> list[Quiz]:
    now = timezone.now()
    _proctored(platform).filter(restore_at__gt=now).update(restore_at=now, due_at=now)
    return [quiz for quiz in _proctored(platform).exclude(restore_at=None) if quiz.awaits_its_code]
