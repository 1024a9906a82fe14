"""The rules of every installed app, and the rows that each picks out."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from django.apps import apps
from django.conf import settings
from django.db.models import Model, Q, QuerySet
from django.db.models.functions import Lower

from proctoring.people.models import Person
from proctoring.vault.rules import Impersonal, Keep, Personal, Rule

Kind = TypeVar("Kind")


@cache
def _all_rules() -> list[Rule]:
    return [rule for module in settings.SAMEFACE_PERSONAL_DATA for rule in import_module(module).RULES]


def rules(kind: type[Kind]) -> list[Kind]:
    """The rules of one kind, in the order of erasure."""
    return [rule for rule in _all_rules() if isinstance(rule, kind)]


def undeclared_models() -> set[type[Model]]:
    declared = {model for rule in rules(Impersonal) for model in rule.models}
    declared |= {rule.model for rule in _all_rules() if not isinstance(rule, Impersonal | Keep)}
    return set(apps.get_models()) - declared


def rows_on(rule: Personal, platform_id: int) -> QuerySet[Any]:
    return rule.model._base_manager.filter(**{rule.platform or f"{rule.person}__platform": platform_id})


def rows_about(rule: Personal, accounts: Sequence[Person]) -> QuerySet[Any]:
    ids = [account.pk for account in accounts]
    if not rule.number:
        rows = rule.model._base_manager.filter(**{f"{rule.person}__in": ids})
        return rows.filter(rule.only(ids)) if rule.only else rows
    # A number that somebody else has too is as much theirs.
    platform_id, own = accounts[0].platform_id, {account.student_number.lower() for account in accounts} - {""}
    others = Person.objects.filter(platform=platform_id).exclude(pk__in=ids).annotate(number=Lower("student_number"))
    theirs = Q(**{f"{rule.number}__in": own})
    if rule.needed_by:
        # Also what they relied on under a number that they no longer have.
        theirs |= Q(pk__in=rule.model._base_manager.filter(**{f"{rule.person}__in": ids}).values("pk"))
    theirs &= rule.only(ids) if rule.only else Q()
    return rows_on(rule, platform_id).filter(theirs).exclude(**{f"{rule.number}__in": others.values("number")})
