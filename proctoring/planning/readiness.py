"""Who is ready for a proctored exam, and who need not be. The class list, the coming exams and reminders all ask here.

It is worked out on sets of ids, from a fixed number of flat queries, however many courses the students share.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Case, IntegerChoices, QuerySet, TextChoices, When
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.models import Accommodation, Allowance, Exam
from proctoring.enrolment.consent import newest_notice
from proctoring.enrolment.galleries import usable_enrolments
from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.models import Course, Membership, Person, Platform, Role
from proctoring.planning.models import LATELY, PracticeRun

EXEMPTING = (Allowance.NO_BIOMETRICS, Allowance.ON_CAMPUS)
"""An exam makes no face check of a student with one of these."""


class Readiness(IntegerChoices):
    """Those who need a word from the instructor come first."""

    NOT_ENROLLED = 1, _("Not enrolled")
    DECLINED = 2, _("Declined face recognition")
    ENROLLED = 3, _("Enrolled")
    NOT_NEEDED = 4, _("Need not enrol")


class Preparation(TextChoices):
    CONSENTED = "consented", _("Consented")
    ENROLLED = "enrolled", _("Enrolled")
    CONFIRMED = "confirmed", _("Confirmed")
    PRACTISED = "practised", _("Practised")


@dataclass(frozen=True)
class Cohort:
    """One exam's students, by id."""

    exam: Exam
    students: set[int]
    exempt: set[int]
    declined: set[int]
    expected: set[int]
    """The others, whose faces are to be checked."""
    missing: dict[Preparation, set[int]]
    """Those of the expected who lack each step."""

    @property
    def unready(self) -> set[int]:
        """Those with something to do. Confirming an enrolment is for staff."""
        return set().union(*(ids for step, ids in self.missing.items() if step is not Preparation.CONFIRMED))


class Students:
    """What is known of the students of some courses, or with `among` of only some of them."""

    def __init__(self, platform: Platform, courses: Collection[int], among: QuerySet[Person] | None = None) -> None:
        self.platform = platform
        seats = Membership.objects.filter(course__in=courses, role=Role.STUDENT)
        seats = seats if among is None else seats.filter(person__in=among)
        self.in_course: defaultdict[int, set[int]] = defaultdict(set)
        for course, person in seats.values_list("course", "person"):
            self.in_course[course].add(person)
        self._twins: dict[int, set[int]] = {}
        self._mains = dict(platform.persons.exclude(same_as=None).values_list("pk", "same_as"))
        for person, main in self._mains.items():
            self._twins[person] = self._twins.setdefault(main, {main})
            self._twins[person].add(person)
        self.accounts: QuerySet[Any, Any] = seats.values("person")
        """Their ids and those of linked accounts, as a subquery. What one account did counts for the others."""
        if linked := self.linked(self._twins.keys() & set().union(*self.in_course.values())):
            self.accounts = self.accounts.union(Person.objects.filter(pk__in=linked).values("pk"))

    def linked(self, ids: Iterable[int]) -> set[int]:
        """These accounts, and those of the same humans."""
        found = set(ids)
        return found.union(*(self._twins[person] for person in self._twins.keys() & found))

    def humans(self, ids: Iterable[int]) -> int:
        """How many different people have these accounts."""
        return len({self._mains.get(person, person) for person in ids})

    def cohort(self, exam: Exam, among: set[int] | None = None) -> Cohort:
        students = self.in_course[exam.course_id] if among is None else self.in_course[exam.course_id] & among
        exempt = students & self.exempt(exam.course_id, exam.pk)
        declined = (students & self.declined) - exempt
        expected = students - exempt - declined
        missing = {step: expected - done for step, done in self.done.items()}
        return Cohort(exam, students, exempt, declined, expected, missing)

    def exempt(self, course: int, exam: int | None) -> set[int]:
        """From this exam, or with none from any that the course may have."""
        if self.platform.presence_only:
            return self.in_course[course]
        return self._exempt[None, None] | self._exempt[course, None] | self._exempt[None, exam]

    @cached_property
    def declined(self) -> set[int]:
        """A no to any version of the notice stands, also for a linked account that does not itself consent."""
        said_no = {person for person, (answer, _notice) in self._answers.items() if answer != Consent.Answer.GIVEN}
        return self.linked(said_no) - self.done[Preparation.CONSENTED]

    @cached_property
    def done(self) -> dict[Preparation, set[int]]:
        notice, since = newest_notice(self.platform), timezone.now() - LATELY
        agreed = Consent.Answer.GIVEN.value, notice and notice.pk
        usable = usable_enrolments().filter(person__in=self.accounts).exclude(status=Enrolment.Status.REJECTED)
        statuses = {it: status for it, status in usable.values_list("person", "status") if it not in self._mains}
        runs = PracticeRun.objects.filter(person__in=self.accounts, passed_at__gte=since)
        return {
            Preparation.CONSENTED: {person for person, answer in self._answers.items() if answer == agreed},
            Preparation.ENROLLED: self.linked(statuses),
            Preparation.CONFIRMED: self.linked(it for it in statuses if statuses[it] == Enrolment.Status.CONFIRMED),
            Preparation.PRACTISED: self.linked(runs.values_list("person", flat=True)),
        }

    @cached_property
    def _answers(self) -> dict[int, tuple[str, int]]:
        """Each account's latest, and the notice that it was to."""
        given = Consent.objects.filter(person__in=self.accounts).order_by("pk")
        return {person: (answer, notice) for person, answer, notice in given.values_list("person", "answer", "notice")}

    @cached_property
    def _exempt(self) -> defaultdict[tuple[int | None, int | None], set[int]]:
        """By course or by exam. An accommodation that awaits its student's first visit will apply by the exam."""
        given = Accommodation.objects.filter(person__in=self.accounts, allowance__in=EXEMPTING)
        rows = list(given.values_list("person", "course", "exam"))
        waiting = WaitingAccommodation.objects.filter(platform=self.platform, allowance__in=EXEMPTING)
        if awaited := list(waiting.values_list("student_number", "course", "exam")):
            numbered = defaultdict(list)
            for person, number in Person.objects.filter(pk__in=self.accounts).values_list("pk", "student_number"):
                numbered[number.lower()].append(person)
            rows += [(person, course, exam) for number, course, exam in awaited for person in numbered[number]]
        found: defaultdict[tuple[int | None, int | None], set[int]] = defaultdict(set)
        for person, course, exam in rows:
            found[None if exam else course, exam] |= self.linked([person])
        return found


def students_of(course: Course) -> QuerySet[Person]:
    """Each with its `readiness`. Only somebody whom none of the course's exams would check need not enrol."""
    known = Students(course.platform, [course.pk])
    exams: list[int | None] = [*course.exams.filter(enabled=True).values_list("pk", flat=True)]
    exempt = set.intersection(*(known.exempt(course.pk, exam) for exam in exams or [None]))
    readiness = Case(
        When(pk__in=exempt, then=Readiness.NOT_NEEDED.value),
        When(pk__in=known.declined, then=Readiness.DECLINED.value),
        When(pk__in=known.done[Preparation.ENROLLED], then=Readiness.ENROLLED.value),
        default=Readiness.NOT_ENROLLED.value,
    )
    students = Person.objects.filter(memberships__course=course, memberships__role=Role.STUDENT)
    return students.annotate(readiness=readiness).order_by("readiness", Lower("name"), "pk")


def note_practice(person_id: int) -> None:
    """A check that is passed in a quiz is as good as one in practice."""
    again: dict[str, Any] = {"update_conflicts": True, "unique_fields": ["person"], "update_fields": ["passed_at"]}
    PracticeRun.objects.bulk_create([PracticeRun(person_id=person_id)], **again)
