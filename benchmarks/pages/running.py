"""An exam day, as rows and sessions: 5,000 students in 50 exams, each exam in four halls."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from benchmarks.pages.seeding import Rows, _copy, _course
from proctoring.attempts.arrivals import remember_arrival, socket_token
from proctoring.attempts.models import Attempt, Basis, Heard, Incident, Message, Result, Sitting
from proctoring.attempts.timeline import second_of
from proctoring.enrolment.models import Consent
from proctoring.people.models import GroupMember, GroupName, Platform
from proctoring.people.visitors import sign_in
from proctoring.vault.sessions import SessionStore
from proctoring.workflows.consent import notice_in_force

STUDENTS, EXAMS, HALLS = 5000, 50, "ABCD"
LAUNCH = {"deployment": "1", "number": 1, "session_data": "", "client_id": "tool", "issuer": "https://lms.example.org"}


@dataclass(frozen=True)
class Seat:
    exam_id: int
    attempt_id: UUID
    token: str


def seed_running(platform: Platform) -> list[Seat]:
    """Of each hundred, five have declined and wait for staff, two have an incident, and one has asked for help."""
    chance, now, notice = random.Random(2), timezone.now(), notice_in_force(platform)
    rows: Rows = defaultdict(list)
    students, seats, second = [*platform.persons.filter(grants=None).order_by("pk")[:STUDENTS]], [], second_of(now)
    with transaction.atomic():
        for number in range(EXAMS):
            own = students[number::EXAMS]
            course = _course(rows, platform, f"Running course {number}", [{"person_id": it.pk} for it in own])
            exam = course.exams.create(lms_id="running", title=f"Paper {number}", waits_for_staff=True)
            rows[GroupName] += [{"course_id": course.pk, "group": it, "name": f"Hall {it}"} for it in HALLS]
            for student in own:
                attempt, session, draw = Attempt(id=uuid4(), person=student), SessionStore(), chance.random()
                sign_in(session, student, None, None, False)
                remember_arrival(session, attempt, "standard", "", LAUNCH)
                session.save()
                seats.append(Seat(exam.pk, attempt.pk, socket_token(session, attempt.pk)))
                who, its = {"person_id": student.pk}, {"attempt_id": attempt.pk}
                rows[GroupMember].append(who | {"course_id": course.pk, "group": chance.choice(HALLS)})
                rows[Attempt].append(who | {"id": attempt.pk, "exam_id": exam.pk, "number": 1})
                if draw < 0.05:
                    rows[Consent].append(who | {"notice_id": notice.pk, "answer": Consent.Answer.DECLINED})
                    continue
                rows[Attempt][-1] |= {"result": Result.RUNNING, "started_at": now}
                opened = {"opened_at": now - timedelta(minutes=1), "device": session["device"]}
                rows[Sitting].append(its | opened | {"basis": Basis.CHECKED, "watched": True})
                if draw > 0.98:
                    end = second + chance.choice([5, 3600])
                    rows[Incident].append(its | {"kind": "absent", "start": second, "raised": second, "end": end})
                elif draw > 0.97:
                    rows[Message].append(its | {"kind": Message.Kind.REQUEST, "text": "A question", "open": True})
        for model, made in rows.items():
            _copy(model, made)
        unheard = Sitting.objects.filter(closed_at=None, heard=None).values_list("pk", flat=True)
        _copy(Heard, [{"sitting_id": pk, "start": second, "end": second + 3600} for pk in unheard])
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    chance.shuffle(seats)
    return seats


def running_pages(seats: list[Seat]) -> dict[str, tuple[str, bool]]:
    board = reverse("teaching:boards")
    return {
        "Running now, 5,000 students": (board, True),
        "Running now, last page": (f"{board}?page=1000", True),
        "Running now, one group": (f"{board}?group=Hall+A", True),
        "Running now, one exam": (f"{board}?exam={seats[0].exam_id}", True),
        "Running now, searched": (f"{board}?q=student+01", True),
    }
