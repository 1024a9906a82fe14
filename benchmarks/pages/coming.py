"""An exam period that is about to begin: 5,000 students, each in five of 50 exams, and reminders half sent."""

import random
from collections import defaultdict
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.urls import reverse
from django.utils import timezone

from benchmarks.pages.seeding import Rows, _copy, _course
from proctoring.attempts.models import Accommodation, Allowance, Exam, Sitting
from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.models import Person, Platform
from proctoring.planning.models import ListArrival, PracticeRun, Reminder, WorkerCount
from proctoring.workflows.consent import notice_in_force

STUDENTS, EXAMS, EXAMS_A_STUDENT = 5000, 50, 5


def seed_coming(platform: Platform) -> None:
    """Also gives the past attempts what only these pages read: dates and waits."""
    chance, now, notice = random.Random(1), timezone.now(), notice_in_force(platform)
    rows: Rows = defaultdict(list)
    students = [*platform.persons.filter(grants=None).order_by("-pk").values_list("pk", flat=True)[:STUDENTS]]
    taken = {student: chance.sample(range(EXAMS), EXAMS_A_STUDENT) for student in students}
    with transaction.atomic():
        Exam.objects.filter(course__title__startswith="Course ").update(closes_at=now - timedelta(days=5))
        Sitting.objects.exclude(closed_at=None).update(waited_seconds=20 + F("pk") * 7919 % 200)
        exams = []
        for number in range(EXAMS):
            enrolled = [{"person_id": student} for student in students if number in taken[student]]
            opens = now + timedelta(days=1 + number // 5, hours=4 * (number % 2))
            times = {"opens_at": opens, "closes_at": opens + timedelta(hours=3), "time_limit": timedelta(hours=2)}
            course = _course(rows, platform, f"Examined course {number}", enrolled)
            ListArrival.objects.create(course=course, at=now)
            exams.append(course.exams.create(lms_id="final", title=f"Final {number}", **times))
        for student in students:
            draw, who = chance.random(), {"person_id": student}
            if draw < 0.8:
                rows[Consent].append(who | {"notice_id": notice.pk, "answer": "given" if draw > 0.02 else "declined"})
            if draw < 0.4:
                rows[PracticeRun].append(who)
            if draw > 0.98:
                rows[Accommodation].append(who | {"allowance": Allowance.NO_BIOMETRICS})
            if 0.6 < draw < 0.9:
                sent = who | {"claimed_at": now, "sent_at": now}
                rows[Reminder] += [sent | {"exam_id": exams[number].pk} for number in taken[student]]
        for model, made in rows.items():
            _copy(model, made)
        Person.objects.filter(pk__in=students[50:]).update(email=Concat("student_number", Value("@example.org")))
        Enrolment.objects.filter(person__in=students[: STUDENTS * 3 // 4]).update(gallery=b"unread")
        WorkerCount.objects.create(frames=8, checks=8, at=now + timedelta(days=1))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def coming_pages() -> dict[str, tuple[str, bool]]:
    exam = Exam.objects.get(title="Final 0")
    year = f"?from={timezone.localdate() - timedelta(days=366)}"
    return {
        "Coming exams, 5,000 students": (reverse("teaching:coming"), True),
        "Who is ready, 500 students": (reverse("teaching:readiness", args=[exam.pk]), True),
        "Period report, 30 days": (reverse("review:period"), False),
        "Period report, all attempts": (reverse("review:period") + year, False),
        "Period report, all as XLSX": (reverse("review:period-file", args=["xlsx"]) + year, False),
    }
