"""From what staff typed or uploaded to who needs what, where."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.attempts.models import Allowance, Exam
from proctoring.enrolment.numbers import STUDENT_NUMBER, KnownNumbers
from proctoring.enrolment.tables import BadFile, Column, Line, plain, read_table
from proctoring.languages.readers import Reader
from proctoring.people.models import Course, Person

ALLOWANCES = Column(("accommodations", "accommodation", "adjustments", "adjustment", "allowances", "allowance"))
COURSE = Column(("course", "course name", "course title", "course id", "course code", "module"), required=False)
EXAM = Column(("exam", "exam name", "exam title", "exam id", "quiz", "assessment"), required=False)
ALSO_CALLED = {"break": Allowance.BREAKS, "carer": Allowance.COMPANY, "facecovering": Allowance.COVERED_FACE}
MOST_FAULTS = 20

EntryState = TypeVar("EntryState", Course, Exam)


class Directory:
    """The students whom the holder of a scope may name. It tells nothing about anybody else."""

    def __init__(self, scope: Scope) -> None:
        persons, self._limited = list(scope.persons()), scope.limited
        self._numbers = KnownNumbers(person.student_number for person in persons)
        self._persons = defaultdict(list)
        for person in persons:
            for name in {person.student_number.lower(), person.email.lower(), person.name.lower()} - {""}:
                self._persons[name].append(person)

    def find(self, typed: str) -> list[Person] | list[str]:
        """Every account with this student number, the one with this email or name, or else the number itself."""
        name = typed.strip().lower()
        name = name if name in self._persons else self._numbers.understand(name)
        found = self._persons.get(name, [])
        if numbered := [person for person in found if person.student_number.lower() == name]:
            return numbered
        if len(found) > 1:
            raise ValidationError(_("Several people are called “%s”. Use the student number.") % typed)
        if found:
            return found
        if self._limited:
            raise ValidationError(_("“%s” is not known to be in one of your groups.") % typed[:60])
        if fault := self._numbers.fault(name):
            raise ValidationError(f"“{typed[:60]}”: {fault}" if typed else fault)
        if not re.search(r"[\d@]", name) or re.search(r"\s", name):
            raise ValidationError(_("Nobody here is called “%s”. Use the student number.") % typed)
        if "@" in name and not self._numbers.are_addresses:
            raise ValidationError(_("Nobody here has the address “%s”. Use the student number.") % typed)
        return [name]


def read_needs(data: bytes, scope: Scope) -> list[Need]:
    """All of the file or none of it. A line may narrow the scope to a course or an exam, and never widen it."""
    try:
        lines = read_table(data, [STUDENT_NUMBER, ALLOWANCES, COURSE, EXAM])
    except BadFile as error:
        raise ValidationError(str(error)) from error
    names = ALSO_CALLED | {plain(str(item.label)): item for item in Allowance}
    with Reader().reading():  # a file in English is understood whoever uploads it
        names |= {plain(str(name)): item for item in Allowance for name in (item.value, item.label)}
    directory = cache(Directory)
    narrowed = cache(lambda course, exam: _narrow(scope, course, exam))

    def needs_in(line: Line) -> list[Need]:
        where = narrowed(line.cells[COURSE], line.cells[EXAM])
        students = directory(replace(scope, course=where.course, exam=None)).find(line.cells[STUDENT_NUMBER])
        words = [word.strip() for word in re.split(r"[,;|/\n]", line.cells[ALLOWANCES]) if plain(word)]
        if unknown := [word for word in words if plain(word) not in names]:
            raise ValidationError(_("“%s” is not one of the accommodations.") % unknown[0][:60])
        if not words:
            raise ValidationError(_("It names no accommodation."))
        return [Need(student, where, frozenset(names[plain(word)].value for word in words)) for student in students]

    needs, faults = [], []
    for line in lines:
        try:
            needs += needs_in(line)
        except ValidationError as error:
            faults.append(
                _("Line %(line)d: %(fault)s") % {"line": line.number, "fault": line.explain(error.messages[0])}
            )
        if len(faults) == MOST_FAULTS:
            raise ValidationError([*faults, _("The lines after that were not checked.")])
    if faults:
        raise ValidationError(faults)
    return needs


def _narrow(scope: Scope, course_name: str, exam_name: str) -> Scope:
    course, exam = scope.course, scope.exam
    if course_name:
        course = _only([course] if course else scope.platform.courses.all(), course_name)
    if exam_name:
        exams = course.exams.all() if course else Exam.objects.filter(course__platform=scope.platform)
        exam = _only([exam] if exam else exams, exam_name)
    return Scope(scope.platform, exam.course if exam else course, exam)


def _only(places: Iterable[EntryState], name: str) -> EntryState:
    found = [place for place in places if name.casefold() in {place.title.casefold(), place.lms_id.casefold()}]
    if len(found) > 1:
        raise ValidationError(_("More than one course or exam is called “%s”. Upload on its own page.") % name[:60])
    if not found:
        raise ValidationError(_("“%s” is not a course or exam that this page covers.") % name[:60])
    return found[0]
