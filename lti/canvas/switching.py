"""Switching proctoring on and off in Canvas, and noticing when a quiz is no longer as Sameface left it."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from lti.canvas import links
from lti.canvas.client import Client
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Connection, Kind, Quiz
from lti.canvas.quiz_apis import APIS, CanvasQuiz, QuizApi, apis_of, quiz_key
from proctoring.attempts.models import Exam, Sitting
from proctoring.attempts.rules import RULES
from proctoring.workflows.lms_events import switch_exam

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""Without those that look alike, since a code may have to be read out."""
OUR_CODE = re.compile(rf"SF[{CODE_LETTERS}]{{12}}")


class Trouble(models.TextChoices):
    COPIED = (
        "copied",
        _("This quiz is not proctored, but has Sameface's code or link, as a copy does. Students cannot get in."),
    )
    CHANGED = "changed", _("The access code was changed in Canvas. Sameface gives students the changed code.")
    LIFTED = "lifted", _("The access code was removed in Canvas, so students can start without Sameface.")
    UNLINKED = "unlinked", _("The link to Sameface is missing from the quiz's instructions.")


@dataclass(frozen=True)
class Row:
    """One line of the instructor's page."""

    kind: Kind
    canvas_id: int
    title: str
    quiz: Quiz | None
    trouble: Trouble | None = None

    @property
    def is_on(self) -> bool:
        return self.quiz is not None and self.quiz.exam.enabled

    @property
    def key(self) -> str:
        return quiz_key(self.kind, self.canvas_id)


def survey(connection: Connection) -> tuple[list[Row], Failure | None]:
    """The course's quizzes. While Canvas fails, the proctored ones are still listed, with their codes."""
    known = {quiz.exam.lms_id: quiz for quiz in connection.quizzes.select_related("exam")}
    rows, failure, asked_at = [], None, timezone.now()
    try:
        with Client(connection) as client:
            for api in apis_of(client.site):
                for found in _listed(api(client)):
                    quiz = known.pop(found.key, None)
                    if quiz and quiz.exam.enabled:
                        note_code(quiz, found, asked_at)
                    rows.append(Row(found.kind, found.id, found.title, quiz, _trouble(quiz, found)))
    except CanvasError as error:
        failure = error.failure
    for quiz in known.values():
        if quiz.exam.enabled:
            quiz.failure = quiz.failure if failure else Failure.DELETED
            rows.append(Row(Kind(quiz.kind), quiz.canvas_id, quiz.exam.title, quiz))
    return sorted(rows, key=lambda row: (not row.trouble, not row.is_on, row.title.casefold())), failure


def switch_on(connection: Connection, kind: Kind, canvas_id: int) -> Exam:
    """Also the repair of every `Trouble`. A code that is as Sameface set it stays."""
    with Client(connection) as client:
        client.require_whole_course()
        api = APIS[kind](client)
        found = api.quiz(canvas_id)
        quiz = _row_for(connection, found)
        if not (quiz.exam.enabled and found.code.encode() == quiz.code):
            _require_nobody_sitting(api, quiz)
            if not quiz.exam.enabled:
                quiz.earlier_code = _code_before_sameface(connection, found)
            quiz.code = f"SF{get_random_string(12, CODE_LETTERS)}".encode()
            # Saved first, so that the earlier code outlives a change whose answer is lost.
            quiz.save(update_fields=["code", "earlier_code"])
        url = links.start_url(client.site, connection, found.key)
        _change(api, quiz, bytes(quiz.code).decode(), links.with_link(found.instructions, url))
    if quiz.exam.enabled:
        return quiz.exam
    with transaction.atomic():
        now = timezone.now()
        Quiz.objects.filter(pk=quiz.pk).update(on_since=now, off_since=None, due_at=now, reconciled_at=now, failure="")
        return switch_exam(connection.course, found.key, found.title, True, links.linked_key(found.instructions))


def switch_off(connection: Connection, kind: Kind, canvas_id: int) -> Exam:
    """Also cleans a copy. A code that somebody has set by hand since is theirs, and stays."""
    quiz = connection.quizzes.filter(kind=kind, canvas_id=canvas_id).first()
    with Client(connection) as client:
        api = APIS[kind](client)
        try:
            found = api.quiz(canvas_id)
        except CanvasError as error:
            if quiz is None or error.failure is not Failure.DELETED:
                raise
        else:
            quiz, code = _row_for(connection, found), _code_before_sameface(connection, found).decode()
            if code != found.code:
                _require_nobody_sitting(api, quiz)
            _change(api, quiz, code, links.without_link(found.instructions))
    if not quiz.exam.enabled:
        return quiz.exam
    with transaction.atomic():
        Quiz.objects.filter(pk=quiz.pk).update(off_since=timezone.now(), due_at=timezone.now())
        return switch_exam(connection.course, quiz.exam.lms_id, quiz.exam.title, False)


def note_code(quiz: Quiz, found: CanvasQuiz, asked_at: datetime) -> None:
    """Students get whatever code Canvas has, so that a change by hand locks nobody out."""
    seen: dict[str, object] = {"code_in_canvas": found.code.encode(), "code_read_at": asked_at}
    seen["published"] = found.published
    if quiz.current_code and not found.code and quiz.exam.enabled:
        seen |= {"lifted_from": quiz.code_read_at, "lifted_until": None}
    elif found.code and quiz.lifted_from and not quiz.lifted_until:
        seen |= {"lifted_until": timezone.now()}
    # A slow reader must not undo what a later one saw.
    if Quiz.objects.filter(pk=quiz.pk, code_read_at__lte=asked_at).update(**seen):
        vars(quiz).update(seen)
    if found.title[:255] not in {"", quiz.exam.title}:
        Exam.objects.filter(pk=quiz.exam_id).update(title=found.title[:255])


def _listed(api: QuizApi) -> list[CanvasQuiz]:
    """Canvas answers 404 where a course has that engine switched off."""
    try:
        return api.quizzes()
    except CanvasError as error:
        if error.failure is Failure.DELETED:
            return []
        raise


def _trouble(quiz: Quiz | None, found: CanvasQuiz) -> Trouble | None:
    linked = links.linked_key(found.instructions)
    if quiz is None or not quiz.exam.enabled:
        return Trouble.COPIED if linked or OUR_CODE.fullmatch(found.code) else None
    if found.code.encode() != quiz.code:
        return Trouble.CHANGED if found.code else Trouble.LIFTED
    return None if linked == found.key else Trouble.UNLINKED


@transaction.atomic
def _row_for(connection: Connection, found: CanvasQuiz) -> Quiz:
    switched_off = {"title": found.title[:255], "enabled": False}
    exam = Exam.objects.get_or_create(course=connection.course, lms_id=found.key, defaults=switched_off)[0]
    identity = {"connection": connection, "kind": found.kind, "canvas_id": found.id}
    quiz = Quiz.objects.get_or_create(exam=exam, defaults=identity)[0]
    note_code(quiz, found, timezone.now())
    return quiz


def _code_before_sameface(connection: Connection, found: CanvasQuiz) -> bytes:
    """A copy's is its original's, as the course copy would have carried it without Sameface."""
    if not OUR_CODE.fullmatch(found.code):
        return found.code.encode()
    keys = [found.key, links.linked_key(found.instructions)]
    for quiz in Quiz.objects.filter(exam__course__platform=connection.course.platform_id, exam__lms_id__in=keys):
        if found.code.encode() == quiz.code:
            return bytes(quiz.earlier_code)
    return b""


def _require_nobody_sitting(api: QuizApi, quiz: Quiz) -> None:
    """Canvas never ends an untimed attempt that was walked away from, so old ones do not count."""
    since = timezone.now() - timedelta(seconds=RULES.sitting_limit_seconds)
    if Sitting.objects.filter(attempt__exam=quiz.exam, closed_at=None).exists() or any(
        attempt.started_at and attempt.started_at > since for attempt in api.under_way(quiz.canvas_id)
    ):
        raise CanvasError(Failure.SITTING)


def _change(api: QuizApi, quiz: Quiz, code: str, instructions: str) -> None:
    """Canvas answers 200 to changes that it ignores, so they are read back."""
    api.change(quiz.canvas_id, code, instructions)
    kept = api.quiz(quiz.canvas_id)
    note_code(quiz, kept, timezone.now())
    if (kept.code, links.linked_key(kept.instructions)) != (code, links.linked_key(instructions)):
        raise CanvasError(Failure.NOT_KEPT)
