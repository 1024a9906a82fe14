"""The officer's lists of attempts."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Exam, Incident, Result
from proctoring.people.models import Person
from proctoring.review.models import CLOSED, WITH_OFFICERS, State


class Tray(models.TextChoices):
    WAITING = "waiting", _("To review")
    INCOMPLETE = "incomplete", _("Incomplete")
    ASKED = "asked", _("With the student")
    REFERRED = "referred", _("Referred")
    CLOSED = "closed", _("Closed")
    ALL = "all", _("All attempts")


class Assigned(models.TextChoices):
    ME = "me", _("Me")
    NOBODY = "nobody", _("Nobody")
    FREE = "free", _("Me or nobody")


UNREVIEWED = Q(case=None) | Q(case__state=State.NEW)
IN_TRAY = {
    Tray.WAITING: (
        (Q(result=Result.FLAGGED) & UNREVIEWED) | Q(case__state__in=WITH_OFFICERS) | Q(case__replied_at__isnull=False)
    ),
    Tray.INCOMPLETE: Q(result=Result.INCOMPLETE) & UNREVIEWED,
    Tray.ASKED: Q(case__state=State.ASKED),
    Tray.REFERRED: Q(case__state=State.REFERRED),
    Tray.CLOSED: Q(case__state__in=CLOSED),
    Tray.ALL: ~Q(result=Result.NOT_STARTED),
}


@dataclass(frozen=True)
class Search:
    show: str = ""
    q: str = ""
    exam: Exam | None = None
    student: int | None = None
    kind: str = ""
    assigned: str = ""

    @property
    def tray(self) -> Tray:
        return Tray(self.show or Tray.WAITING)

    def narrow(self, attempts: QuerySet[Attempt], officer: Person) -> QuerySet[Attempt]:
        """By everything but the tray."""
        for word in self.q.split():
            persons = Person.objects.filter(
                Q(name__icontains=word) | Q(student_number__icontains=word), platform=officer.platform_id
            )
            exams = Exam.objects.filter(Q(title__icontains=word) | Q(course__title__icontains=word))
            attempts = attempts.filter(Q(person__in=persons) | Q(exam__in=exams))
        if self.exam:
            attempts = attempts.filter(exam=self.exam)
        if self.student:
            attempts = attempts.filter(Q(person=self.student) | Q(person__same_as=self.student))
        if self.kind:
            counted = Incident.objects.filter(kind=self.kind, standing=Incident.Standing.COUNTS)
            attempts = attempts.filter(Exists(counted.filter(attempt=OuterRef("pk"))))
        if self.assigned:
            mine, free = Q(case__assignee=officer), Q(case__assignee=None)
            choices = {Assigned.ME: mine, Assigned.NOBODY: free, Assigned.FREE: mine | free}
            attempts = attempts.filter(choices[Assigned(self.assigned)])
        return attempts


def count_trays(attempts: QuerySet[Attempt]) -> dict[str, int]:
    return attempts.aggregate(**{tray.value: Count("pk", filter=rule) for tray, rule in IN_TRAY.items()})


def in_tray(attempts: QuerySet[Attempt], tray: Tray, after: Attempt | None = None) -> QuerySet[Attempt]:
    """Work comes worst first, then oldest. What is only looked up comes newest first."""
    attempts = attempts.filter(IN_TRAY[tray])
    order = ["-created_at", "pk"] if tray in {Tray.CLOSED, Tray.ALL} else ["-severity", "created_at", "pk"]
    if after:
        later, tied = Q(), Q()
        for term in order:
            name = term.removeprefix("-")
            later |= tied & Q((f"{name}__{'gt' if name == term else 'lt'}", getattr(after, name)))
            tied &= Q((name, getattr(after, name)))
        attempts = attempts.filter(later)
    return attempts.order_by(*order)
