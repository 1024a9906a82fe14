"""Student numbers as staff's files give them. Case never counts; leading zeros always do."""

import re
import unicodedata
from collections.abc import Iterable

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from proctoring.enrolment.tables import Column, plain
from proctoring.people.models import Person

STUDENT_NUMBER = Column(
    (
        *("student number", "student no", "student id", "id number", "SIS user id", "matriculation number"),
        *("matric no", "id", "student", "email", "email address"),
    )
)
LONGEST = 255
REWRITTEN = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]0{1,2}|.* 00:00:00|#\S+")
"""What a spreadsheet makes of one: 1.2E+11, 123.0, a date or #N/A."""
GROUPED = re.compile(r"\d{1,3}([ ,.'’]\d{2,3})*[ ,.'’]\d{3}([.,]0{1,2})?")
"""As 1,234,567, 1.234.567, 1'234'567 or 12,34,567."""
ENOUGH_FOR_A_PATTERN = 20
"""This many known numbers of one length show that every number has it."""
LEAST_DIGITS = 4
"""Fewer than this in common say nothing about two numbers whose letters differ."""


def in_plain_digits(typed: str) -> str:
    """In lower case, with full-width forms and the digits of other scripts as their ASCII equals."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def likeness(number: str) -> str:
    """Equal for numbers that differ only in leading zeros, punctuation, script or a prefix of letters."""
    bare = plain(in_plain_digits(number))
    if prefixed := re.fullmatch(r"[a-z]*0*(\d+)", bare):
        return prefixed[1] if bare.isdigit() or len(prefixed[1]) >= LEAST_DIGITS else bare
    return bare


def numbered(persons: QuerySet[Person], numbers: Iterable[str]) -> QuerySet[Person]:
    return persons.alias(number=Lower("student_number")).filter(number__in=[number for number in numbers if number])


class KnownNumbers:
    def __init__(self, numbers: Iterable[str]) -> None:
        self._known = {number.lower() for number in numbers}
        digits = {number for number in self._known if number.isdigit()}
        self._without_zeros = {number.lstrip("0") for number in digits}
        widths = set(map(len, digits))
        is_padded = (
            len(widths) == 1
            and len(digits) >= ENOUGH_FOR_A_PATTERN
            and any(number.startswith("0") for number in digits)
        )
        self._padded_to = widths.pop() if is_padded else 0
        self._are_grouped = any(map(GROUPED.fullmatch, self._known))
        self.are_addresses = any("@" in number for number in self._known)

    def understand(self, typed: str) -> str:
        """The number as it is stored and compared."""
        return typed.lower() if typed.lower() in self._known else in_plain_digits(typed)

    def fault(self, number: str) -> str:
        """Why a number from `understand` cannot be taken as it stands, if it cannot."""
        if not number:
            return _("The student number is missing.")
        if number in self._known:
            return ""
        if GROUPED.fullmatch(number) and not self._are_grouped:
            return _("Its digits are grouped, as a spreadsheet groups thousands. Format the column as text.")
        is_legible = number.isprintable() and all(each.isascii() or each.isalnum() for each in number)
        if len(number) > LONGEST or not is_legible or REWRITTEN.fullmatch(number):
            return _("This is not a student number. If a spreadsheet has rewritten it, format the column as text.")
        if number.lstrip("0") in self._without_zeros:
            return _("A known student number differs from this only in its leading zeros. Format the column as text.")
        if number.isdigit() and len(number) < self._padded_to:
            short = _(
                "Known student numbers have %d digits. If this has lost leading zeros, format the column as text."
            )
            return short % self._padded_to
        return ""
