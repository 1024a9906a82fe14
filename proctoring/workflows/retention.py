"""Deletes what has been kept for long enough, and finishes the requests that a hold delayed."""

from collections import Counter
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from proctoring.attempts.models import Attempt
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person, Platform
from proctoring.privacy.declared import rows_on, rules
from proctoring.privacy.holds import Holds, renew_warnings
from proctoring.privacy.models import PrivacySettings, Request
from proctoring.privacy.removal import forget, remove, summary
from proctoring.vault.rules import Cutoffs, Personal, Strength, Transient
from proctoring.workflows.erasure import carry_out

STRAGGLERS = timedelta(hours=3)
"""A finished request is repeated for this long, for a template or picture that was being saved as it ran."""


def apply_retention() -> Counter[str]:
    """Counts all that this run deleted, for whatever reason."""
    defaults, total = PrivacySettings(platform_id=0).cutoffs(), Counter[str]()
    for transient in rules(Transient):
        total += remove(transient.model._base_manager.filter(transient.expires(defaults)))
    for platform in Platform.objects.all():
        cutoffs = PrivacySettings.of(platform.pk).cutoffs()
        renew_warnings(cutoffs)
        unsettled = Q(completed_at=None) | Q(asked_at__gt=cutoffs.now - STRAGGLERS)
        for request in Request.objects.filter(unsettled, platform=platform):
            total += Counter(carry_out(request).removed) - Counter(request.removed)
        removed = erase_templates(platform) if platform.presence_only else Counter[str]()
        removed += _expire(cutoffs) + _forget_the_absent(cutoffs)
        if removed:
            detail = format_lazy(gettext_lazy("Retention: {removed}"), removed=lazily(partial(summary, removed)))
            record(None, Action.ERASED, platform=platform, detail=detail)
        total += removed
    return total


def erase_templates(platform: Platform) -> Counter[str]:
    parts = [(rule, rule.templates) for rule in rules(Personal) if rule.templates]
    return sum((remove(rows_on(rule, platform.pk), part.blank) for rule, part in parts), Counter[str]())


def _expire(cutoffs: Cutoffs) -> Counter[str]:
    holds, removed = Holds(cutoffs, Strength.RETENTION), Counter[str]()
    for rule in rules(Personal):
        if rule.templates and rule.templates.expires:
            due = rows_on(rule, cutoffs.platform_id).filter(rule.templates.expires(cutoffs))
            removed += remove(due, rule.templates.blank)
        if rule.pictures and rule.pictures.expires:
            due = rows_on(rule, cutoffs.platform_id).filter(rule.pictures.expires(cutoffs))
            removed += remove(Holds(cutoffs, rule.pictures.kept_by).spare(rule, due), rule.pictures.blank)
    # After the pictures, since an official photo stays for as long as an enrolment's portrait does.
    for rule in rules(Personal):
        if rule.expires:
            # The log of an old case stays for a case that is still open, but not for every recent attempt.
            keeping = Holds(cutoffs, Strength.HOLD) if rule.pseudonymous else holds
            removed += remove(keeping.spare(rule, rows_on(rule, cutoffs.platform_id).filter(rule.expires(cutoffs))))
    return removed


def _forget_the_absent(cutoffs: Cutoffs) -> Counter[str]:
    """People whom the LMS has not named for as long as records are kept, and whose records have all gone."""
    absent = Person.objects.filter(
        ~Exists(Attempt.objects.filter(person=OuterRef("pk"))),
        ~Exists(Holds(cutoffs, Strength.RETENTION).people().filter(pk=OuterRef("pk"))),
        platform=cutoffs.platform_id,
        seen_at__lt=cutoffs.record,
    )
    for rule in rules(Personal):
        if rule.made and not rule.is_part_of_attempt:
            recent = {rule.person: OuterRef("pk"), f"{rule.made}__gte": cutoffs.record}
            absent = absent.filter(~Exists(rule.model._base_manager.filter(**recent)))
    removed = Counter[str]()
    for person in absent.filter(same_as=None):
        with transaction.atomic():
            accounts = list(accounts_of(person).order_by("pk").select_for_update(no_key=True))
            if accounts and absent.filter(pk__in=[account.pk for account in accounts]).count() == len(accounts):
                removed += forget(accounts)
    return removed
