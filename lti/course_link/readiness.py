"""Which of a course's students are ready for a proctored quiz."""

from django.db.models import Case, Count, Exists, IntegerChoices, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Lower
from django.db.models.lookups import In
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Accommodation, Allowance
from proctoring.enrolment.galleries import usable_enrolments
from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.accounts import main_id_of
from proctoring.people.models import Course, Person, Role


class Readiness(IntegerChoices):
    """Those who need a word from the instructor come first."""

    NOT_ENROLLED = 1, _("Not enrolled")
    DECLINED = 2, _("Declined face recognition")
    ENROLLED = 3, _("Enrolled")
    NOT_NEEDED = 4, _("Need not enrol")


def students_of(course: Course) -> QuerySet[Person]:
    """Each with its `readiness`."""
    usable = usable_enrolments().filter(person=OuterRef("main"))
    answer = Subquery(Consent.objects.filter(person=OuterRef("pk")).order_by("-pk").values("answer")[:1])
    readiness = Case(
        When(_needs_no_enrolment(course), then=Readiness.NOT_NEEDED.value),
        When(
            In(answer, [Consent.Answer.DECLINED.value, Consent.Answer.WITHDRAWN.value]), then=Readiness.DECLINED.value
        ),
        When(Exists(usable.exclude(status=Enrolment.Status.REJECTED)), then=Readiness.ENROLLED.value),
        default=Readiness.NOT_ENROLLED.value,
    )
    students = Person.objects.filter(memberships__course=course, memberships__role=Role.STUDENT)
    return students.alias(main=main_id_of()).annotate(readiness=readiness).order_by("readiness", Lower("name"), "pk")


def _needs_no_enrolment(course: Course) -> Q:
    """No proctored quiz of this course would recognise their face."""
    if course.platform.presence_only:
        return Q(platform=course.platform)
    # An accommodation given to one account holds for those linked to it.
    exempt = Accommodation.objects.filter(allowance=Allowance.NO_BIOMETRICS).annotate(main=main_id_of("person__"))
    throughout = exempt.filter(Q(course=course) | Q(course=None), exam=None).values("main")
    proctored = course.exams.filter(enabled=True)
    exam_by_exam = exempt.filter(exam__in=proctored).values("main").annotate(exams=Count("exam", distinct=True))
    in_each = exam_by_exam.filter(exams=proctored.count()).values("main")
    return Q(main__in=throughout) | Q(main__in=in_each)
