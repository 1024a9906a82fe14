"""Switches proctoring on and off by a quiz's access code, and notices when a quiz is no longer as Sameface left it."""

import re
from datetime import datetime

from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from lti.access_codes import links
from lti.access_codes.lms import ListedQuiz, QuizSource
from lti.access_codes.models import CodedQuiz
from proctoring.attempts.models import Exam, Sitting
from proctoring.workflows.lms_events import Times, note_times, switch_exam

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""Without those that look alike, since a code may have to be read out."""
OUR_CODE = re.compile(rf"SF[{CODE_LETTERS}]{{12}}")


class Trouble(models.TextChoices):
    COPIED = (
        "copied",
        _("This quiz is not proctored, but has Sameface's code or link, as a copy does. Students cannot get in."),
    )
    CHANGED = "changed", _("The access code was changed by hand. Sameface gives students the changed code.")
    LIFTED = "lifted", _("The access code was removed, so students can start without Sameface.")
    UNLINKED = "unlinked", _("The link to Sameface is missing from the quiz's instructions.")


class QuizInUse(Exception):
    """Students are sitting the quiz, so its code stays."""


class BlueprintLacksCode(Exception):
    """A blueprint's copy is never edited, so its code must come from the blueprint."""


class ChangeIgnored(Exception):
    """The LMS took a change, and did not keep it."""


def switch_on(source: QuizSource, quiz: CodedQuiz, found: ListedQuiz, start_url: str) -> Exam:
    """Sets a code and a link. Also the repair of every `Trouble`: a code that is as Sameface set it stays."""
    if not follows_blueprint(quiz, found):
        _set_code_and_link(source, quiz, found, start_url)
    elif not found.code:
        raise BlueprintLacksCode
    if quiz.exam.enabled:
        return quiz.exam
    with transaction.atomic():
        now = timezone.now()
        quiz.rows(pk=quiz.pk).update(on_since=now, off_since=None, due_at=now, reconciled_at=now)
        return switch_exam(quiz.exam.course, found.key, found.title, True, links.linked_key(found.instructions))


def switch_off(source: QuizSource, quiz: CodedQuiz, found: ListedQuiz | None) -> Exam:
    """Also cleans a copy. A code that somebody has set by hand since stays. `found` is None for a deleted quiz."""
    if found and not follows_blueprint(quiz, found):
        code = _code_before_sameface(quiz, found).decode()
        if code != found.code:
            _require_nobody_sitting(quiz)
        _change(source, quiz, found, code, links.without_link(found.instructions))
    if not quiz.exam.enabled:
        return quiz.exam
    with transaction.atomic():
        quiz.rows(pk=quiz.pk).update(off_since=timezone.now(), due_at=timezone.now())
        return switch_exam(quiz.exam.course, quiz.exam.lms_id, quiz.exam.title, False)


def lift_code(source: QuizSource, quiz: CodedQuiz, found: ListedQuiz, until: datetime) -> None:
    """For the outage switch. A code that a teacher has removed is left to them."""
    if follows_blueprint(quiz, found):
        raise BlueprintLacksCode
    if found.code or quiz.awaits_its_code:
        # Saved first, so that the code comes back after a change whose answer is lost.
        quiz.rows(pk=quiz.pk).update(restore_at=until, due_at=timezone.now())
        _change(source, quiz, found, "", found.instructions)


def restore_code_if_due(source: QuizSource, quiz: CodedQuiz, found: ListedQuiz) -> None:
    if quiz.awaits_its_code and quiz.restore_at and quiz.restore_at <= timezone.now():
        _change(source, quiz, found, bytes(quiz.code).decode(), found.instructions)


def note_code(quiz: CodedQuiz, found: ListedQuiz, asked_at: datetime) -> None:
    """Students get whatever code the LMS has, so that a change by hand locks nobody out."""
    seen: dict[str, object] = {"code_in_lms": found.code.encode(), "code_read_at": asked_at}
    seen["published"] = found.published
    if quiz.current_code and not found.code and quiz.exam.enabled:
        seen |= {"lifted_from": quiz.code_read_at, "lifted_until": None}
    elif found.code and quiz.lifted_from and not quiz.lifted_until:
        seen |= {"lifted_until": timezone.now()}
    # A slow reader must not undo what a later one saw.
    if quiz.rows(pk=quiz.pk, code_read_at__lte=asked_at).update(**seen):
        vars(quiz).update(seen)
        note_times(quiz.exam, Times(found.opens_at, found.locks_at, found.time_limit))
    if found.title[:255] not in {"", quiz.exam.title}:
        Exam.objects.filter(pk=quiz.exam_id).update(title=found.title[:255])


def follows_blueprint(quiz: CodedQuiz | None, found: ListedQuiz) -> bool:
    """Whether the quiz is a blueprint's copy to which Sameface has given no code of its own."""
    return found.from_blueprint and not (quiz and found.code and found.code.encode() == quiz.code)


def trouble_of(quiz: CodedQuiz | None, found: ListedQuiz) -> Trouble | None:
    if follows_blueprint(quiz, found):
        return Trouble.LIFTED if quiz and quiz.exam.enabled and not found.code else None
    linked = links.linked_key(found.instructions)
    if quiz is None or not quiz.exam.enabled:
        return Trouble.COPIED if linked or OUR_CODE.fullmatch(found.code) else None
    if found.code.encode() != quiz.code:
        return Trouble.CHANGED if found.code else Trouble.LIFTED
    return None if linked == found.key else Trouble.UNLINKED


def _code_before_sameface(quiz: CodedQuiz, found: ListedQuiz) -> bytes:
    """A copy's is its original's, as the course copy would have carried it without Sameface."""
    if not OUR_CODE.fullmatch(found.code):
        return found.code.encode()
    keys = [found.key, links.linked_key(found.instructions)]
    for original in quiz.rows(exam__course__platform=quiz.exam.course.platform_id, exam__lms_id__in=keys):
        if found.code.encode() == original.code:
            return bytes(original.earlier_code)
    return b""


def _set_code_and_link(source: QuizSource, quiz: CodedQuiz, found: ListedQuiz, start_url: str) -> None:
    if not (quiz.exam.enabled and found.code and found.code.encode() == quiz.code):
        _require_nobody_sitting(quiz)
        if not quiz.exam.enabled:
            quiz.earlier_code = _code_before_sameface(quiz, found)
        quiz.code = f"SF{get_random_string(12, CODE_LETTERS)}".encode()
        # Saved first, so that the earlier code outlives a change whose answer is lost.
        quiz.save(update_fields=["code", "earlier_code"])
    _change(source, quiz, found, bytes(quiz.code).decode(), links.with_link(found.instructions, start_url))


def _require_nobody_sitting(quiz: CodedQuiz) -> None:
    if Sitting.objects.filter(attempt__exam=quiz.exam, closed_at=None).exists():
        raise QuizInUse


def _change(source: QuizSource, quiz: CodedQuiz, found: ListedQuiz, code: str, instructions: str) -> None:
    """Makes a change and reads it back, since an LMS may answer 200 to one that it ignores."""
    source.change(found.id, code, instructions)
    kept = source.quiz(found.id)
    note_code(quiz, kept, timezone.now())
    if (kept.code, links.linked_key(kept.instructions)) != (code, links.linked_key(instructions)):
        raise ChangeIgnored
