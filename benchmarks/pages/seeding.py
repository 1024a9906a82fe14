"""A year at a large institution, as rows. Nothing here holds a face."""

import csv
import io
import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Model
from django.utils import timezone

from proctoring.attempts.models import Attempt, Basis, Cause, Chunk, Evidence, Exam, Heard, Incident, Result, Sitting
from proctoring.attempts.timeline import second_of
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Course, Grant, Membership, Person, Platform, Role
from proctoring.review.models import CLOSED, Case, CaseState, Decision
from proctoring.workflows.results import refresh_result

CLASS_SIZE, LIVE_SIZE, EXAMS_A_COURSE, ATTEMPTS_A_STUDENT = 250, 500, 4, 5
RESULTS = {Result.CLEAR: 84, Result.FLAGGED: 10, Result.INCOMPLETE: 5, Result.CONFIRMED: 1}
"""Per cent. Far more flags than the engine should raise, and half of them still unreviewed."""
STATES = {
    CaseState.NEW: 50,
    CaseState.CLEARED: 40,
    CaseState.ASKED: 4,
    CaseState.ANSWERED: 2,
    CaseState.REFERRED: 2,
    CaseState.UPHELD: 2,
}


@dataclass(frozen=True)
class Seeded:
    officer: Person
    live_exam: Exam
    three_hours: Attempt
    three_days: Attempt


Rows = defaultdict[type[Model], list[dict[str, Any]]]


def seed(attempts: int) -> Seeded:
    chance = random.Random(0)
    rows: Rows = defaultdict(list)
    with transaction.atomic():
        platform = Platform.objects.create(name="Benchmark LMS")
        officer = Person.objects.create(platform=platform, subject="officer", name="Officer")
        officer.grants.create(kind=Grant.Kind.OFFICER)
        numbers = range(max(LIVE_SIZE, attempts // ATTEMPTS_A_STUDENT))
        named = [{"subject": n, "name": f"Student {n:05}", "student_number": f"{n:08}"} for n in numbers]
        _copy(Person, [{"platform_id": platform.pk, **names} for names in named])
        students = Person.objects.exclude(pk=officer.pk).values_list("pk", flat=True)
        _copy(Enrolment, [{"person_id": person, "engine": "sface"} for person in students])
        enrolments = [*Enrolment.objects.order_by("pk").values("person_id", enrolment_id=F("pk"))]
        for number in range(attempts // (CLASS_SIZE * EXAMS_A_COURSE)):
            enrolled = chance.sample(enrolments, CLASS_SIZE)
            course = _course(rows, platform, f"Course {number}", enrolled)
            for quiz in range(EXAMS_A_COURSE):
                _past_exam(rows, course.exams.create(lms_id=str(quiz), title=f"Quiz {quiz}"), enrolled, chance)
        course = _course(rows, platform, "Large course", enrolments[:LIVE_SIZE])
        live, long = (course.exams.create(lms_id=title, title=title) for title in ("Live", "Long"))
        for model, made in rows.items():
            _copy(model, made)
        present = [*Enrolment.objects.order_by("pk").select_related("person")[:LIVE_SIZE]]
        _live_exam(live, present)
        hours, days = (_long_attempt(long, present[n], sittings, chance) for n, sittings in enumerate((1, 4)))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return Seeded(officer, live, hours, days)


def _copy(model: type[Model], rows: list[dict[str, Any]]) -> None:
    """As `bulk_create`, but far quicker."""
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    defaults = {field.attname: None if field.null else field.pre_save(model(), True) for field in fields}
    file = io.StringIO()
    csv.writer(file).writerows([r"\N" if it is None else it for it in (defaults | row).values()] for row in rows)
    file.seek(0)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # skips checking each foreign key
        cursor.copy_expert(rf"COPY {model._meta.db_table} ({columns}) FROM STDIN (FORMAT csv, NULL '\N')", file)


def _course(rows: Rows, platform: Platform, title: str, enrolled: list[Any]) -> Course:
    course = platform.courses.create(lms_id=title, title=title)
    rows[Membership] += [
        {"course_id": course.pk, "person_id": it["person_id"], "role": Role.STUDENT} for it in enrolled
    ]
    return course


def _past_exam(rows: Rows, exam: Exam, enrolled: list[Any], chance: random.Random) -> None:
    day = timezone.now() - timedelta(days=chance.uniform(5, 365))
    for student, result in zip(enrolled, chance.choices([*RESULTS], [*RESULTS.values()], k=len(enrolled)), strict=True):
        at = day + timedelta(seconds=chance.uniform(0, 600))
        key, began, ended = f"{chance.getrandbits(128):032x}", str(at), str(at + timedelta(hours=1))
        attempt = {"id": key, "exam_id": exam.pk, "number": 1, "result": result, **student}
        attempt |= {"created_at": began, "started_at": began, "ended_at": ended}
        rows[Attempt].append(attempt)
        rows[Sitting].append(
            {"attempt_id": key, "basis": "checked", "watched": True, "opened_at": began, "closed_at": ended}
        )
        if result == Result.INCOMPLETE:
            attempt["cause"] = Cause.GAPS
        if result == Result.FLAGGED:
            attempt["severity"] = chance.randrange(100_000, 700_000)
            for start in chance.sample(range(second_of(at), second_of(at) + 3600), chance.randint(1, 4)):
                times = {"start": start, "raised": start + 5, "end": start + 40}
                rows[Incident].append({"attempt_id": key, "kind": chance.choice([*Incident.KINDS]), **times})
            [state] = chance.choices([*STATES], [*STATES.values()])
            rows[Case].append({"attempt_id": key, "state": state, "closed_at": ended if state in CLOSED else None})
            if state in Decision.Kind.values:
                rows[Decision].append({"case_id": key, "kind": state, "reason": "A reason"})


def _live_exam(exam: Exam, enrolled: list[Enrolment]) -> None:
    """A tenth are stuck outside, and the rest are sitting."""
    now = timezone.now()
    later = now + timedelta(hours=1)
    for number, enrolment in enumerate(enrolled):
        attempt = Attempt(exam=exam, person=enrolment.person, enrolment=enrolment, number=1)
        if number % 10:
            attempt.result, attempt.started_at = Result.RUNNING, now
            attempt.save()
            sitting = attempt.sittings.create(basis=Basis.CHECKED, watched=True, enrolment=enrolment)
            Heard.objects.create(sitting=sitting, start=second_of(now), end=second_of(now) + 3600)
            attempt.browsers.create(seen_at=later)
        else:
            attempt.save()
            attempt.browsers.create(seen_at=later, waiting_since=now, stuck=Basis.CHECKS_FAILED)


def _long_attempt(exam: Exam, enrolment: Enrolment, sittings: int, chance: random.Random) -> Attempt:
    """Three hours a sitting, a day apart. The verdict changes every few seconds, with an incident every ten minutes."""
    began, hours = timezone.now() - timedelta(days=4), timedelta(hours=3)
    ended = began + timedelta(days=sittings - 1) + hours
    attempt = exam.attempts.create(
        person=enrolment.person, enrolment=enrolment, number=1, engine="sface", started_at=began, ended_at=ended
    )
    for day in range(sittings):
        opened = began + timedelta(days=day)
        sitting = attempt.sittings.create(
            basis=Basis.CHECKED, watched=True, enrolment=enrolment, opened_at=opened, closed_at=opened + hours
        )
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
