"""What a platform asks every minute, and the rosters that it sends in return. Sameface itself never calls it."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from lti import profile_pictures
from lti.claims import Claims, Refused
from lti.course_link.memberships import add_students
from lti.group_claims import entries_in, ids_in, limit_in
from proctoring.attempts.models import Exam
from proctoring.attempts.timeline import moment_of, second_of
from proctoring.people.groups import name_groups, set_groups
from proctoring.people.models import Course, Platform, Role, StaffAccess
from proctoring.planning.coming import exams_needing_lists
from proctoring.review.models import CaseState, Decision
from proctoring.review.tokens import tokens_with_roles
from proctoring.workflows.lms_events import Times, note_times
from proctoring.workflows.roster import restate_staff

TIMES = "times"
MOST_STUDENTS = 1000
"""In one report, which the platform waits only 5 s for."""
QUESTION_LIFE = timedelta(days=7)
STAFF_ROLES = {role.value: role for role in (Role.INSTRUCTOR, Role.ASSISTANT)}


def answer_poll(platform: Platform) -> dict[str, Any]:
    exams = Exam.objects.filter(course__platform=platform, removed_at=None)
    times = exams.filter(enabled=True).values_list("lms_id", "opens_at", "closes_at", "time_limit")
    return {
        "courses": _courses_in_use(platform),
        "questions": _open_questions(platform),
        "pictures": profile_pictures.wanted_from(platform),
        "start_only": list(exams.filter(start_only=True).values_list("lms_id", flat=True)),
        "waits_for_staff": list(exams.filter(waits_for_staff=True).values_list("lms_id", flat=True)),
        "times": {
            quiz: [*(second_of(at) if at else 0 for at in dates), int(limit.total_seconds()) if limit else 0]
            for quiz, *dates, limit in times
        },
        "granted": list(platform.persons.exclude(grants=None).values_list("subject", flat=True)),
    }


def take_times(exam: Exam, claims: Claims) -> None:
    """A timetable is what the platform's users read, so it is not corrected for the platform's clock."""
    if TIMES in claims.raw:
        said = Claims(entries_in(claims.raw[TIMES]))
        opens, closes = (moment_of(at) if (at := said.time(name)) else None for name in ("opens_at", "closes_at"))
        note_times(exam, Times(opens, closes, timedelta(seconds=said.number("time_limit")) or None))


@transaction.atomic
def take_roster(course: Course, claims: Claims) -> None:
    """Members whom Sameface does not know are passed over, so a roster adds nobody."""
    for subject, said in entries_in(claims.raw.get("staff")).items():
        restate_staff(course, subject, STAFF_ROLES.get(Claims(said).text("role")), limit_in(said))
    if "enrolled" in claims.raw:
        students = dict(course.memberships.filter(role=Role.STUDENT).values_list("person__subject", "pk"))
        left = students.keys() - ids_in(claims.raw["enrolled"])
        course.memberships.filter(pk__in=[students[subject] for subject in left]).delete()
    if "group_names" in claims.raw:
        named = entries_in(claims.raw["group_names"])
        name_groups(course, {group: Claims(named).text(group) for group in named})
    known = dict(course.memberships.values_list("person__subject", "person"))
    known |= dict(course.exams.exclude(attempts=None).values_list("attempts__person__subject", "attempts__person"))
    groups = defaultdict(list)
    for group, subjects in entries_in(claims.raw.get("groups")).items():
        for subject in known.keys() & ids_in(subjects):
            groups[known[subject]].append(group)
    set_groups(course, groups, whole_course=True)


def take_students(course: Course, claims: Claims) -> None:
    students = entries_in(claims.raw.get("students"))
    if len(students) > MOST_STUDENTS or not all(0 < len(subject) <= 255 for subject in students):
        raise Refused(_("This part of a class list is too long, or a student's id in it is."))
    add_students(course, [Claims({**entries_in(said), "user_id": subject}) for subject, said in students.items()])


def _courses_in_use(platform: Platform) -> list[dict[str, Any]]:
    """Those in which a session or an API token may hold a role, and those with a coming or running exam."""
    lately = Q(launched_at__gt=timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    held = StaffAccess.objects.filter(lately | Q(person__in=tokens_with_roles().values("person")))
    held = held.filter(course__platform=platform).exclude(role="")
    coming = exams_needing_lists().filter(course__platform=platform)
    wanted: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"staff": [], "exams": []})
    for course, subject in held.order_by("pk").values_list("course__lms_id", "person__subject"):
        wanted[course]["staff"].append(subject)
    for course, quiz in coming.order_by("pk").values_list("course__lms_id", "lms_id"):
        wanted[course]["exams"].append(quiz)
    # A roster is needed again once Sameface knows of somebody new.
    latest = [
        dict(platform.courses.filter(lms_id__in=wanted).values_list("lms_id").annotate(Max(newest)))
        for newest in ("staff_access__launched_at", "memberships__pk", "exams__attempts__created_at")
    ]
    return [
        {"id": course, **parts, "version": " ".join(str(each.get(course)) for each in latest)}
        for course, parts in wanted.items()
    ]


def _open_questions(platform: Platform) -> list[dict[str, str]]:
    """Like the email, each says only that there is something to read."""
    asked = Decision.objects.filter(
        kind=Decision.Kind.ASKED,
        at__gt=timezone.now() - QUESTION_LIFE,
        case__state=CaseState.ASKED,
        case__attempt__person__platform=platform,
    )
    rows = asked.values_list("case", "pk", "case__attempt__person__subject", "case__attempt__exam__title")
    return [{"id": f"{case}/{pk}", "sub": subject, "title": title} for case, pk, subject, title in rows]
