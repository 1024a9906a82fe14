"""What a visitor may see, as querysets. Every page, export, token and action on other people's records starts here.

`people` and `attempts` say who is within reach inside a course, and `members` who is in any. The rest build on them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import timedelta

from django.db.models import Q, QuerySet

from proctoring.attempts.accommodations.scopes import Scope
from proctoring.attempts.models import Attempt, Exam
from proctoring.enrolment.models import Enrolment
from proctoring.people.accounts import accounts_of, main_id_of
from proctoring.people.groups import OTHER_EXAMS, GroupLimit, persons_in
from proctoring.people.models import Course, Grant, Membership, Person, Role
from proctoring.people.visitors import Right, Visitor, narrowed
from proctoring.rooms.models import LikelyPair, Meeting


def courses(visitor: Visitor, right: Right) -> QuerySet[Course]:
    ids, at_home = visitor.course_ids(right), Course.objects.filter(platform=visitor.platform_id)
    held = at_home if None in ids else at_home.filter(pk__in=filter(None, ids))
    return held.filter(pk=visitor.only_course_id) if visitor.only_course_id else held


def exams(visitor: Visitor, right: Right) -> QuerySet[Exam]:
    return Exam.objects.filter(course__in=courses(visitor, right))


def meetings(visitor: Visitor, right: Right) -> QuerySet[Meeting]:
    return Meeting.objects.filter(course__in=courses(visitor, right))


def groups(visitor: Visitor, right: Right, course: Course | None, exam: Exam | None = None) -> Collection[str] | None:
    """The groups to which the right is limited in this course or exam. None if it is not limited."""
    limit = visitor.limits_on(right).get(course.pk, GroupLimit()) if course else GroupLimit()
    return limit.in_exam(exam.lms_id) if exam else limit.groups


def people(visitor: Visitor, right: Right, course: Course | None = None, exam: Exam | None = None) -> QuerySet[Person]:
    """Whose records in this course, or with none across the platform, are open. Some may have left the course."""
    allowed = visitor.may(right, course) if course else visitor.may_everywhere(right)
    everybody = Person.objects.filter(platform=visitor.platform_id) if allowed else Person.objects.none()
    own = groups(visitor, right, course, exam)
    return everybody & persons_in(course.pk, own) if course and own is not None else everybody


def members(visitor: Visitor, *rights: Right) -> QuerySet[Person]:
    """Those in a course where the visitor holds all these rights. For an officer of the platform, everybody."""
    if visitor.may_everywhere(Right.DECIDE):
        return people(visitor, Right.DECIDE)
    held = Course.objects.filter(*(Q(pk__in=courses(visitor, right)) for right in rights))
    within = [
        ~Q(course=course) | Q(person__in=persons_in(course, limit.groups))
        for right in rights
        for course, limit in visitor.limits_on(right).items()
        if limit.groups is not None
    ]
    return Person.objects.filter(pk__in=Membership.objects.filter(*within, course__in=held).values("person"))


def accommodations(visitor: Visitor, scope: Scope) -> Scope:
    """The part of this scope in which the visitor gives and removes accommodations."""
    where = visitor, Right.CHANGE_SETTINGS, scope.course, scope.exam
    return replace(scope, people=people(*where), limited=groups(*where) is not None)


def attempts(visitor: Visitor, right: Right) -> QuerySet[Attempt]:
    found = Attempt.objects.filter(exam__in=exams(visitor, right))
    for course, limit in visitor.limits_on(right).items():
        named = limit.exams.keys() - {OTHER_EXAMS}
        parts = [(Q(exam__lms_id=exam), limit.in_exam(exam)) for exam in named]
        for which, own in [*parts, (~Q(exam__lms_id__in=named), limit.in_exam(OTHER_EXAMS))]:
            if own is not None:
                found = found.exclude(Q(which, exam__course=course) & ~Q(person__in=persons_in(course, own)))
    return found


def attempts_to_review(visitor: Visitor, right: Right) -> QuerySet[Attempt]:
    """Leaves out the visitor's own: there they are the student."""
    return attempts(visitor, right).exclude(person__in=_own_accounts(visitor))


def own_attempts(visitor: Visitor) -> QuerySet[Attempt]:
    return Attempt.objects.none() if visitor.acting else Attempt.objects.filter(person=visitor.person)


def may_rule_on_enrolments(visitor: Visitor) -> bool:
    return visitor.has(Right.SEE_FACES) and visitor.has(Right.CHANGE_SETTINGS)


def enrolments(visitor: Visitor) -> QuerySet[Enrolment]:
    """Those to rule on, which a member's second account may be using. Never the visitor's own."""
    students = members(visitor, Right.SEE_FACES, Right.CHANGE_SETTINGS)
    held = Enrolment.objects.filter(Q(person__in=students) | Q(person__in=students.values(main=main_id_of())))
    return held.exclude(person__in=_own_accounts(visitor)).select_related("person").defer("gallery")


def likely_pairs(visitor: Visitor, right: Right) -> QuerySet[LikelyPair]:
    """Those whose two students are both in scope. Nobody rules on an account of their own."""
    students = members(visitor, right).exclude(pk__in=_own_accounts(visitor))
    pairs = LikelyPair.objects.filter(newer__person__in=students, older__person__in=students)
    return pairs.select_related("newer__person", "older__person").defer("newer__gallery", "older__gallery")


def officers_of(course: Course) -> QuerySet[Person]:
    officers = _grants_over(Course.objects.filter(pk=course.pk)).filter(kind=Grant.Kind.OFFICER)
    return Person.objects.filter(pk__in=officers.values("person")).order_by("name", "pk")


def staff_of(courses: QuerySet[Course]) -> Iterator[tuple[Person, Visitor]]:
    """For mail. Each with the rights that they would have if they opened Sameface from these courses now."""
    roles: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for seat in Membership.objects.filter(course__in=courses).exclude(role=Role.STUDENT):
        roles[seat.person_id][seat.course_id] = seat.role
    granted = _grants_over(courses).values_list("person", flat=True)
    for person in Person.objects.filter(pk__in={*roles, *granted}).select_related("platform"):
        yield person, narrowed(Visitor(person, roles[person.pk]), timedelta.max)


def _grants_over(courses: QuerySet[Course]) -> QuerySet[Grant]:
    at_home = Grant.objects.filter(person__platform__in=courses.values("platform"))
    return at_home.filter(Q(course=None) | Q(course__in=courses))


def _own_accounts(visitor: Visitor) -> QuerySet[Person]:
    return accounts_of(visitor.person) if visitor.person else Person.objects.none()
