from collections.abc import Mapping

from django.db.models import Q

from proctoring.attempts.models import Accommodation, Allowance, Exam
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person


def allowed_by(settings: Mapping[str, object]) -> list[str]:
    """What these settings of an exam allow everybody."""
    given = {"allows_breaks": Allowance.BREAKS, "allows_company": Allowance.COMPANY}
    return [allowance.value for name, allowance in given.items() if settings.get(name)]


def allowances_for(person: Person, exam: Exam | None) -> list[str]:
    """The exam's settings and the person's accommodations together. A practice run has all of the person's."""
    accommodations = Accommodation.objects.filter(person__in=accounts_of(person))
    general = []
    if exam:
        wider = Q(exam=None) & (Q(course=None) | Q(course=exam.course_id))
        accommodations = accommodations.filter(Q(exam=exam) | wider)
        general = allowed_by(vars(exam))
    return sorted({*general, *accommodations.values_list("allowance", flat=True)})
