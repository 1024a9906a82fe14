"""A year at a large institution, as rows. Nothing here holds a face."""

import random
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from proctoring.attempts.models import Attempt, Basis, Cause, Chunk, Evidence, Exam, Heard, Incident, Result, Sitting
from proctoring.attempts.results import refresh_result
from proctoring.attempts.timeline import second_of
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Course, Grant, Membership, Person, Platform, Role
from proctoring.review.models import CLOSED, Case, Decision, State

CLASS_SIZE, LIVE_SIZE, EXAMS_A_COURSE, ATTEMPTS_A_STUDENT = 250, 500, 4, 5
RESULTS = {Result.CLEAR: 84, Result.FLAGGED: 10, Result.INCOMPLETE: 5, Result.CONFIRMED: 1}
"""Per cent. Far more flags than the engine should raise, and half of them still unreviewed."""
STATES = {State.NEW: 50, State.CLEARED: 40, State.ASKED: 4, State.ANSWERED: 2, State.REFERRED: 2, State.UPHELD: 2}


@dataclass(frozen=True)
class Seeded:
    officer: Person
    live_exam: Exam
    three_hours: Attempt
    three_days: Attempt


def seed(attempts: int) -> Seeded:
    chance = random.Random(0)
    with transaction.atomic():
        platform = Platform.objects.create(name="Benchmark LMS")
        officer = Person.objects.create(platform=platform, subject="officer", name="Officer")
        officer.grants.create(kind=Grant.Kind.OFFICER)
        students = Person.objects.bulk_create(
            Person(platform=platform, subject=f"s{n}", name=f"Student {n:05}", student_number=f"{n:08}")
            for n in range(max(LIVE_SIZE, attempts // ATTEMPTS_A_STUDENT))
        )
        enrolments = Enrolment.objects.bulk_create(Enrolment(person=person, engine="sface") for person in students)
        for number in range(attempts // (CLASS_SIZE * EXAMS_A_COURSE)):
            enrolled = chance.sample(enrolments, CLASS_SIZE)
            course = _course(platform, f"Course {number}", enrolled)
            for quiz in range(EXAMS_A_COURSE):
                exam = course.exams.create(lms_id=str(quiz), title=f"Quiz {quiz}")
                _past_exam(exam, enrolled, officer, chance)
        course = _course(platform, "Large course", enrolments[:LIVE_SIZE])
        live, long = (course.exams.create(lms_id=title, title=title) for title in ("Live", "Long"))
        _live_exam(live, enrolments[:LIVE_SIZE])
        hours, days = (_long_attempt(long, enrolments[n], sittings, chance) for n, sittings in enumerate((1, 4)))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return Seeded(officer, live, hours, days)


def _course(platform: Platform, title: str, enrolled: list[Enrolment]) -> Course:
    course = platform.courses.create(lms_id=title, title=title)
    Membership.objects.bulk_create(Membership(course=course, person=it.person, role=Role.STUDENT) for it in enrolled)
    return course


def _past_exam(exam: Exam, enrolled: list[Enrolment], officer: Person, chance: random.Random) -> None:
    day = timezone.now() - timedelta(days=chance.uniform(5, 365))
    attempts, sittings, incidents, cases, decisions = [], [], [], [], []
    for enrolment in enrolled:
        began = day + timedelta(seconds=chance.uniform(0, 600))
        ended, [result] = began + timedelta(hours=1), chance.choices([*RESULTS], [*RESULTS.values()])
        attempt = Attempt(exam=exam, person=enrolment.person, enrolment=enrolment, number=1, result=result)
        attempt.created_at, attempt.started_at, attempt.ended_at = began, began, ended
        attempt.cause = Cause.GAPS if result == Result.INCOMPLETE else ""
        attempts.append(attempt)
        sittings.append(Sitting(attempt=attempt, basis=Basis.CHECKED, watched=True, opened_at=began, closed_at=ended))
        if result == Result.FLAGGED:
            attempt.severity = chance.randrange(100_000, 700_000)
            for start in chance.sample(range(second_of(began), second_of(ended)), chance.randint(1, 4)):
                kind = chance.choice([*Incident.KINDS])
                incidents.append(Incident(attempt=attempt, kind=kind, start=start, raised=start + 5, end=start + 40))
            [state] = chance.choices([*STATES], [*STATES.values()])
            cases.append(Case(attempt=attempt, state=state, closed_at=ended if state in CLOSED else None))
            if state in Decision.Kind.values:
                decisions.append(Decision(case=cases[-1], kind=state, reason="A reason", by=officer))
    for model, rows in {
        Attempt: attempts,
        Sitting: sittings,
        Incident: incidents,
        Case: cases,
        Decision: decisions,
    }.items():
        model.objects.bulk_create(rows)


def _live_exam(exam: Exam, enrolled: list[Enrolment]) -> None:
    """A tenth are stuck outside, and the rest are sitting."""
    now = timezone.now()
    for number, enrolment in enumerate(enrolled):
        attempt = Attempt(exam=exam, person=enrolment.person, enrolment=enrolment, number=1)
        if number % 10:
            attempt.result, attempt.started_at = Result.RUNNING, now
            attempt.save()
            sitting = attempt.sittings.create(basis=Basis.CHECKED, watched=True)
            Heard.objects.create(sitting=sitting, start=second_of(now), end=second_of(now) + 3600)
        else:
            attempt.arrived_at, attempt.stuck = now, Basis.CHECKS_FAILED
            attempt.save()


def _long_attempt(exam: Exam, enrolment: Enrolment, sittings: int, chance: random.Random) -> Attempt:
    """Three hours a sitting, a day apart. The verdict changes every few seconds, with an incident every ten minutes."""
    began, hours = timezone.now() - timedelta(days=4), timedelta(hours=3)
    ended = began + timedelta(days=sittings - 1) + hours
    attempt = exam.attempts.create(
        person=enrolment.person, enrolment=enrolment, number=1, engine="sface", started_at=began, ended_at=ended
    )
    for day in range(sittings):
        opened = began + timedelta(days=day)
        sitting = attempt.sittings.create(basis=Basis.CHECKED, watched=True, opened_at=opened, closed_at=opened + hours)
        attempt.checks.create(at=opened, passed=True, refusal="", portrait="unread")
        for start in range(second_of(opened), second_of(opened + hours), 600):
            marks = "".join(
                "m" * chance.randint(2, 20) + chance.choice("unx") * chance.randint(1, 3) for _ in range(200)
            )
            Chunk.objects.create(sitting=sitting, start=start, marks=marks[:600])
            Heard.objects.create(sitting=sitting, start=start, end=start + 600)
            incident = attempt.incidents.create(kind="absent", start=start + 60, raised=start + 70, end=start + 100)
            for moment in (Evidence.Moment.BEFORE, Evidence.Moment.AT, Evidence.Moment.AFTER):
                attempt.evidence.create(incident=incident, moment=moment, second=incident.start, image="unread")
            attempt.evidence.create(moment=Evidence.Moment.SPACED, second=start + 300, image="unread")
    return refresh_result(attempt.pk)
