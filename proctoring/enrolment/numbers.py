"""Student numbers as staff's files give them. Case never counts; leading zeros always do."""

import re
from collections.abc import Iterable

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from proctoring.enrolment.tables import Column
from proctoring.people.models import Person

STUDENT_NUMBER = Column(
    (
        *("student number", "student no", "student id", "id number", "SIS user id", "matriculation number"),
        *("matric no", "id", "student", "email", "email address"),
    )
)
LONGEST = 255
REWRITTEN = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]0{1,2}|\d{1,3}([ ,\xa0\u202f]\d{3})+([.,]00)?|.* 00:00:00|#\S+")
"""What a spreadsheet makes of one: 1.2E+11, 123.0, 1,234,567, a date or #N/A."""


def numbered(persons: QuerySet[Person], numbers: Iterable[str]) -> QuerySet[Person]:
    return persons.alias(number=Lower("student_number")).filter(number__in=[number for number in numbers if number])


class KnownNumbers:
    def __init__(self, numbers: Iterable[str]) -> None:
        self._known = {number.lower() for number in numbers}
        self._without_zeros = {number.lstrip("0") for number in self._known if number.isdigit()}
        self.are_addresses = any("@" in number for number in self._known)

    def fault(self, number: str) -> str:
        """Why a number in lower case cannot be taken as it stands, if it cannot."""
        if not number:
            return _("The student number is missing.")
        if number in self._known:
            return ""
        if len(number) > LONGEST or not number.isprintable() or REWRITTEN.fullmatch(number):
            return _("This is not a student number. If a spreadsheet has rewritten it, format the column as text.")
        if number.lstrip("0") in self._without_zeros:
            return _("A known student number differs from this only in its leading zeros. Format the column as text.")
        return ""
