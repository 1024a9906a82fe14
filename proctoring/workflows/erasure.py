"""Withdrawal and erasure. Each does at once what no hold prevents, and the rest when the holds end."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring.attempts.models import Attempt, Sitting
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.consent import note_withdrawal
from proctoring.enrolment.models import Consent
from proctoring.languages.lazily import lazily
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.privacy import receipts
from proctoring.privacy.declared import rows_about, rules
from proctoring.privacy.holds import holding_up, holds_against
from proctoring.privacy.models import Request
from proctoring.privacy.removal import forget, remove, rows_to_take_last, summary
from proctoring.vault.rules import Personal
from proctoring.workflows.notifications import tell_sockets
from proctoring.workflows.sittings import end_sitting

ASKED = {Request.Kind.WITHDRAWAL: Action.WITHDREW_CONSENT, Request.Kind.ERASURE: Action.ASKED_FOR_ERASURE}


@transaction.atomic
def ask(person: Person, kind: Request.Kind, actor: Person | User | None) -> Request:
    """`actor` is the person, an administrator, or None for a command. Asking again renews a request that waits."""
    same = {"kind": kind, "person": person, "by_administrator": not isinstance(actor, Person), "completed_at": None}
    request = Request.objects.filter(**same).first() or Request(**same, platform_id=person.platform_id)
    request.person_created_at, request.asked_at = person.created_at, timezone.now()
    request.begun = False
    request.save()
    record(actor, ASKED[kind], request, subject=person)
    receipts.file_on_commit(request)
    return carry_out(request)


@transaction.atomic
def approve(request: Request, administrator: User) -> Request:
    """Sets aside what stands only against the person's own request."""
    Request.objects.filter(pk=request.pk).update(by_administrator=True)
    record(
        administrator,
        Action.APPROVED_REQUEST,
        request,
        subject=request.requester,
        detail=lazily(request.get_kind_display),
    )
    receipts.file_on_commit(request)
    return carry_out(request)


def apply_again(receipt: receipts.Receipt) -> Request | None:
    """After a restore. None if this database never knew the person."""
    request = Request.objects.filter(pk=receipt.id).first()
    if request is None:
        person = Person.objects.filter(pk=receipt.person, created_at=receipt.person_created_at).first()
        if person is None:
            return None
        request = receipt.as_request(person)
    request.by_administrator |= receipt.by_administrator
    request.begun &= receipt.asked_at <= request.asked_at
    request.asked_at = max(request.asked_at, receipt.asked_at)
    with transaction.atomic():
        request.save()
        receipts.file_on_commit(request)
        return carry_out(request)


@transaction.atomic
def carry_out(request: Request) -> Request:
    """Safe to repeat. For somebody who has since come back, it leaves what came after the request."""
    person = request.requester
    accounts = list(accounts_of(person).order_by("pk").select_for_update(no_key=True)) if person else []
    request = Request.objects.select_for_update().get(pk=request.pk)
    removed = _erase(request, accounts) if accounts else Counter[str]()
    request.removed, request.begun = dict(removed + Counter(request.removed)), True
    if request.completed_at is None and not (accounts and holding_up([request])[request]):
        request.completed_at = timezone.now()
        detail = lazily(lambda: _("Done: %s") % summary(request.removed))
        record(None, Action.ERASED, request, subject=person, platform=request.platform, detail=detail)
    request.save(update_fields=["removed", "begun", "completed_at"])
    return request


def _erase(request: Request, accounts: Sequence[Person]) -> Counter[str]:
    # The lock orders this with an officer who opens a case, and with a sitting that begins.
    attempts = list(Attempt.objects.filter(person__in=accounts).select_for_update(no_key=True).order_by("pk"))
    answers = Consent.objects.filter(person__in=accounts, at__gt=request.asked_at)
    consented_again = answers.filter(answer=Consent.Answer.GIVEN).exists()
    came_back = consented_again or any(attempt.created_at > request.asked_at for attempt in attempts)
    if not consented_again:
        _end_consent(request, accounts)

    def covered(rule: Personal) -> QuerySet[Any]:
        rows = rows_about(rule, accounts)
        if not came_back:
            return rows
        return rows.filter(**{f"{rule.made}__lte": request.asked_at}) if rule.made else rows.none()

    holds, removed = holds_against(request), Counter[str]()
    for rule in rules(Personal):
        if rule.templates:
            removed += remove(covered(rule), rule.templates.blank)
        if rule.pictures:
            removed += remove(holds.spare(rule, covered(rule)), rule.pictures.blank)
    if request.kind == Request.Kind.WITHDRAWAL:
        return removed
    if came_back or holds.on(accounts, erasing=True):
        last = [] if holding_up([request])[request] else rows_to_take_last(accounts, request.asked_at)
        for rule in rules(Personal):
            if rule.made:
                removed += remove(holds.spare(rule, covered(rule)))
            elif rule.never_held and not request.begun:
                removed += remove(covered(rule))
        for rows in last:
            removed += remove(rows)
        return removed
    _sign_out(accounts)
    return removed + forget(accounts)


def _end_consent(request: Request, accounts: Sequence[Person]) -> None:
    """The camera stops. A student in a quiz is offered the way on without face checks, or waits for staff."""
    for account in accounts:
        note_withdrawal(account, at=request.asked_at)
    for attempt in Attempt.objects.filter(person__in=accounts, ended_at=None):
        if attempt.sittings.filter(closed_at=None, watched=True).exists():
            end_sitting(attempt, Sitting.Closure.WITHDRAWN)
        else:
            tell_sockets(attempt.pk)


def _sign_out(accounts: Sequence[Person]) -> None:
    """A session holds what the LMS said at its launches."""
    ids = {account.pk for account in accounts}
    theirs = [session.pk for session in Session.objects.iterator() if session.get_decoded().get("person") in ids]
    Session.objects.filter(pk__in=theirs).delete()
