"""A student's requests for help, and what staff write to one student or to an exam. All of it is plain text."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring.attempts.models import Announcement, Attempt, Exam, Message
from proctoring.attempts.results import lock
from proctoring.attempts.rules import RULES
from proctoring.people.models import GroupMember, Person
from proctoring.workflows.notifications import Urgency, tell_boards, tell_couriers

LONGEST = 500
MOST_A_MINUTE = 5
MOST = 50
"""Of one kind, in one attempt, or to one exam while they last."""


class NotSent(Exception):
    """Says why, to whoever wrote."""


class News(NamedTuple):
    pk: int
    to: UUID | int
    """An attempt's id, or an exam's."""


@transaction.atomic
def ask_for_help(attempt_id: UUID, text: str) -> None:
    attempt = _write(attempt_id, Message.Kind.REQUEST, text, open=True)
    tell_boards(attempt.exam_id, Urgency.MESSAGE)


@transaction.atomic
def answer(attempt: Attempt, staff: Person, text: str, read_to: int) -> None:
    _write(attempt.pk, Message.Kind.ANSWER, text, by=staff)
    close_requests(attempt, read_to)


def close_requests(attempt: Attempt, read_to: int) -> None:
    """Up to the last message that staff were shown. One that came meanwhile stays open."""
    attempt.messages.filter(open=True, pk__lte=read_to).update(open=False)
    tell_boards(attempt.exam_id, Urgency.MESSAGE)  # or a second invigilator would answer too


@transaction.atomic
def announce(exam: Exam, staff: Person, groups: Collection[str] | None, text: str) -> None:
    if groups is not None and not groups:
        raise NotSent(_("You have no group in this exam, so nobody would get it."))
    Exam.objects.select_for_update(no_key=True).get(pk=exam.pk)
    text = _checked(text, current_announcements().filter(exam=exam))
    exam.announcements.create(by=staff, groups=None if groups is None else sorted(groups), text=text)
    tell_couriers()
    tell_boards(exam.pk)


def current_announcements() -> QuerySet[Announcement]:
    return Announcement.objects.filter(at__gt=timezone.now() - timedelta(seconds=RULES.sitting_limit_seconds))


def latest_news() -> set[News]:
    lately = timezone.now() - timedelta(minutes=1)
    own = Message.objects.filter(at__gt=lately, announcement=None).values_list("pk", "attempt")
    announced = Announcement.objects.filter(at__gt=lately).values_list("pk", "exam")
    return {News(*row) for row in own} | {News(*row) for row in announced}


def conversations(attempt_ids: Collection[UUID]) -> dict[UUID, list[dict[str, Any]]]:
    """For pages that are open now. An announcement joins an attempt's record here, when it is sent to its page."""
    _copy_announcements(Attempt.objects.filter(pk__in=attempt_ids, ended_at=None))
    found = defaultdict(list)
    for row in Message.objects.filter(attempt__in=attempt_ids).values("attempt", "id", "kind", "text", "at"):
        found[row["attempt"]].append({key: row[key] for key in ("id", "kind", "text")} | {"at": row["at"].isoformat()})
    return dict(found)


def _copy_announcements(attempts: QuerySet[Attempt]) -> None:
    announced = list(current_announcements().filter(exam__in=attempts.values("exam")).order_by("pk"))
    if not announced:
        return
    copied = set(Message.objects.filter(attempt__in=attempts).values_list("attempt", "announcement"))
    members = GroupMember.objects.filter(person__in=attempts.values("person"))
    grouped = set(members.values_list("person", "course", "group") if any(it.groups for it in announced) else [])
    sitting = defaultdict(list)
    for pk, exam, person, course in attempts.order_by("pk").values_list("pk", "exam", "person", "exam__course"):
        sitting[exam].append((pk, person, course))
    copies = [
        Message(attempt_id=pk, kind=Message.Kind.ANNOUNCEMENT, announcement=it, by_id=it.by_id, text=it.text, at=it.at)
        for it in announced
        for pk, person, course in sitting[it.exam_id]
        if (pk, it.pk) not in copied
        and (it.groups is None or any((person, course, group) in grouped for group in it.groups))
    ]
    Message.objects.bulk_create(copies, ignore_conflicts=True)


def _write(attempt_id: UUID, kind: Message.Kind, text: str, **fields: Any) -> Attempt:
    attempt = lock(attempt_id)
    if attempt.ended_at:
        raise NotSent(_("The attempt has ended, so this was not sent."))
    attempt.messages.create(kind=kind, text=_checked(text, attempt.messages.filter(kind=kind)), **fields)
    tell_couriers()
    return attempt


def _checked(text: str, earlier: QuerySet[Any]) -> str:
    text = "\n".join(text.replace("\0", "").splitlines()).strip()
    if not text:
        raise NotSent(_("Write something first."))
    if len(text) > LONGEST:
        limit = ngettext("A message may have %(most)d character.", "A message may have %(most)d characters.", LONGEST)
        raise NotSent(limit % {"most": LONGEST})
    if earlier.filter(at__gt=timezone.now() - timedelta(minutes=1)).count() >= MOST_A_MINUTE:
        raise NotSent(_("That is too many messages at once. Wait a minute, and send it again."))
    if earlier.count() >= MOST:
        raise NotSent(_("No more messages can be sent here."))
    return text
