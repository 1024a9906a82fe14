"""Finds the person whom a request is about."""

from django.core.management.base import CommandError, CommandParser
from django.db.models import Q, QuerySet

from proctoring.people.models import Person
from proctoring.privacy.removal import ERASED


def everybody() -> QuerySet[Person]:
    return Person.objects.exclude(subject__startswith=ERASED).select_related("platform").order_by("name", "pk")


def exactly(text: str) -> Q:
    return Q(student_number__iexact=text) | Q(email__iexact=text) | Q(subject=text)


def add_arguments(parser: CommandParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("who", nargs="?", help="A student number, an email address or an LTI subject.")
    which.add_argument("--id", type=int, help="Sameface's own id for the person, where several fit.")


def named_in_command(who: str | None, id: int | None) -> Person:
    text = (who or "").strip()
    found = list(everybody().filter(exactly(text) if text else Q(pk=id)))
    if not found:
        raise CommandError("Nobody fits. Give a student number, an email address or an LTI subject.")
    if len({person.main_id for person in found}) > 1:
        lines = [f"  --id {each.pk}  {each} ({each.student_number}) on {each.platform}" for each in found]
        raise CommandError("\n".join(["Several people fit. Choose one:", *lines]))
    return found[0]
