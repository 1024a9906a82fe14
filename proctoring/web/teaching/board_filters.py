"""What a board can be narrowed by. Its choices hold whatever is chosen, so that a board never widens by itself."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.attempts.models import Exam
from proctoring.people.models import GroupMember, GroupName
from proctoring.people.visitors import Right, Visitor
from proctoring.web import lists
from proctoring.workflows import board

SOON = timedelta(hours=12)


def current_exams(visitor: Visitor) -> QuerySet[Exam]:
    """Those that somebody is in, or that open within hours of now."""
    now, busy = timezone.now(), board.running(access.attempts(visitor, Right.ADMIT)).values("exam")
    due = Q(enabled=True, opens_at__range=(now - SOON, now + SOON))
    exams = access.exams(visitor, Right.ADMIT).filter(due | Q(pk__in=busy), removed_at=None)
    return exams.select_related("course").order_by("course__title", "title", "pk")


def by_exam(exams: list[Exam]) -> lists.Control:
    return lists.choice("exam", _("Exam"), [(exam.pk, f"{exam.course}: {exam}") for exam in exams])


def by_group(visitor: Visitor, exams: list[Exam], chosen: str) -> list[lists.Control]:
    """By name, so that one "Hall A" covers each course that has one. A group with no name goes by its id."""
    courses = {exam.course_id for exam in exams}
    named = GroupName.objects.filter(course__in=courses).values_list("course", "group", "name")
    filled = GroupMember.objects.filter(course__in=courses).values_list("course", "group").distinct()
    names = {pair: pair[1] for pair in filled} | {(course, group): name for course, group, name in named}
    limits = defaultdict(list)
    for exam in exams:
        limits[exam.course_id].append(access.groups(visitor, Right.ADMIT, exam.course, exam))
    groups = defaultdict(list, {chosen: [Q(pk__in=[])]} if chosen else {})
    for (course, group), name in names.items():
        if any(own is None or group in own for own in limits[course]):
            groups[name].append(Q(course=course, group=group))

    def condition(name: str) -> Q:
        members = GroupMember.objects.filter(Q(*groups[name], _connector=Q.OR))
        return Q(Exists(members.filter(course=OuterRef("exam__course"), person=OuterRef("person"))))

    return [lists.choice("group", _("Group"), [(name, name) for name in sorted(groups)], condition)] if groups else []
