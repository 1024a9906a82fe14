"""Reports every attempt that the LMS knows, watched or not. `attempts.results` then finds what was unmonitored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from lti.access_codes.lms import AttemptList, ListedAttempt, QuizSource
from lti.access_codes.models import CodedQuiz
from proctoring.attempts.models import Attempt, Heard, Sitting
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import second_of
from proctoring.people.models import Person
from proctoring.workflows import lms_events

LATE_NEWS = timedelta(days=1)
"""An attempt that ended this long before the last run is left alone, so that one which was erased stays erased."""
SAME_MOMENT = timedelta(seconds=30)


def report_listing(source: QuizSource, quiz: CodedQuiz, quiz_id: int, listing: AttemptList) -> None:
    """Reports what is new in the listing. The caller saves `quiz`."""
    by_user: defaultdict[int, list[ListedAttempt]] = defaultdict(list)
    for listed in listing.attempts:
        by_user[listed.user_id].append(listed)
    ours: defaultdict[int, list[Attempt]] = defaultdict(list)
    for attempt in quiz.exam.attempts.only("exam", "person", "lms_id", "number", "started_at", "ended_at"):
        ours[attempt.person_id].append(attempt)
    by_end = sorted(listing.attempts, key=lambda listed: listed.ended_at)
    active = {listed.user_id: listed.ended_at for listed in by_end if _since_switched_on(quiz, listed)}
    persons = source.persons(active)
    quiz.strangers = len(active.keys() - persons.keys())

    for user in by_user.keys() & persons.keys():
        unreported = list(_unreported(source, quiz, quiz_id, by_user[user], ours[persons[user]]))
        if unreported:
            _report_student(quiz, persons[user], unreported)


def _since_switched_on(quiz: CodedQuiz, listed: ListedAttempt) -> datetime | None:
    """When the attempt began, as nearly as is known, unless that was before proctoring."""
    at = listed.started_at or listed.ended_at
    return at if quiz.on_since and second_of(at) >= second_of(quiz.on_since) else None


def _unreported(
    source: QuizSource, quiz: CodedQuiz, quiz_id: int, theirs: Sequence[ListedAttempt], ours: Sequence[Attempt]
) -> Iterator[ListedAttempt]:
    """One student's, newest first. The LMS is asked again only for the times of a new attempt."""
    ended = {attempt.lms_id: attempt.ended_at for attempt in ours if attempt.lms_id and attempt.ended_at}
    under_way = {attempt.number for attempt in ours if attempt.started_at and not attempt.ended_at}
    by_number = {listed.number: listed for listed in sorted(theirs, key=lambda listed: listed.ended_at)}
    long_ago = (quiz.reconciled_at or timezone.now()) - LATE_NEWS
    for number in range(max(by_number), 0, -1):
        if (listed := by_number.get(number)) is None:
            continue
        if listed.lms_id in ended or number in under_way:
            # An instructor can reopen an attempt, which then ends again.
            if listed.lms_id not in ended:
                yield source.with_times(quiz_id, listed) if listed.skipped else listed
            elif not listed.skipped and listed.ended_at > ended[listed.lms_id] + SAME_MOMENT:
                yield listed
        elif _since_switched_on(quiz, listed) and (listed.closed_at or listed.ended_at) >= long_ago:
            listed = source.with_times(quiz_id, listed)
            began = _since_switched_on(quiz, listed)
            if began and not (quiz.off_since and began > quiz.off_since):
                yield listed
                by_number.setdefault(number - 1, listed.before())


@transaction.atomic
def _report_student(quiz: CodedQuiz, person_id: int, unreported: Sequence[ListedAttempt]) -> None:
    """All or nothing, since a reported attempt hides those before it. Those with known times pick their match first."""
    person = Person.objects.select_for_update(no_key=True).get(pk=person_id)
    for listed in sorted(unreported, key=lambda listed: (listed.started_at is None, listed.number)):
        _number_as_the_lms_does(quiz, person, listed)
        attempt = lms_events.reported_attempt(quiz.exam, person, listed.number, listed.lms_id)
        lms_events.confirm(
            attempt,
            started_at=listed.started_at,
            ended_at=listed.ended_at,
            abandoned=_was_abandoned(attempt, listed),
            **{"site_opened" if quiz.lifted_by_switch else "opened_to_all": True} if _was_lifted(quiz, listed) else {},
        )


def _number_as_the_lms_does(quiz: CodedQuiz, person: Person, listed: ListedAttempt) -> None:
    """A launch does not say which attempt comes next, so ours are matched by time and then take the LMS's number."""
    own = quiz.exam.attempts.filter(person=person)
    if own.filter(lms_id=listed.lms_id).exists():
        return
    unbound = own.filter(lms_id="").order_by("created_at")
    match = unbound.filter(number=listed.number).exclude(started_at=None).last()
    waiting = unbound.filter(started_at=None, created_at__lte=listed.ended_at)
    if match is None and listed.started_at:
        # A visit that was over before this attempt began says nothing about it, even if staff vouched for it.
        current = Sitting.objects.filter(Q(closed_at=None) | Q(closed_at__gte=listed.started_at))
        waiting = waiting.filter(Q(sittings=None) | Q(sittings__in=current))
        match = waiting.filter(created_at__lte=listed.started_at + timedelta(seconds=RULES.slack_seconds)).last()
    match = match or waiting.first()
    others = unbound.exclude(pk=match.pk) if match else unbound
    others.filter(number=listed.number).update(number=listed.number + 1)
    if match:
        own.filter(pk=match.pk).update(number=listed.number)


def _was_abandoned(attempt: Attempt, listed: ListedAttempt) -> bool:
    """Time also runs out on students who are still at their desks."""
    if not listed.timed_out or attempt.sittings.filter(watched=False).exists():
        return False
    lately = second_of(listed.ended_at) - RULES.unmonitored_seconds
    return not Heard.objects.filter(sitting__attempt=attempt, end__gte=lately).exists()


def _was_lifted(quiz: CodedQuiz, listed: ListedAttempt) -> bool:
    at = listed.started_at
    if at is None or quiz.lifted_from is None:
        return False
    return second_of(quiz.lifted_from) <= second_of(at) <= second_of(quiz.lifted_until or at)
