from django.db.models import Q

from proctoring.attempts.models import Accommodation, Allowance, Exam
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person


def allowances_for(person: Person, exam: Exam | None) -> list[str]:
    """The exam's settings and the person's accommodations together. A practice run has all of the person's."""
    accommodations = Accommodation.objects.filter(person__in=accounts_of(person))
    general = []
    if exam:
        wider = Q(exam=None) & (Q(course=None) | Q(course=exam.course_id))
        accommodations = accommodations.filter(Q(exam=exam) | wider)
        general = [Allowance.BREAKS.value] * exam.allows_breaks + [Allowance.COMPANY.value] * exam.allows_company
    return sorted({*general, *accommodations.values_list("allowance", flat=True)})
