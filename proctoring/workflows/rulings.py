"""What staff decide about enrolments and accounts."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.audit.changes import Change
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.cards import STANDING
from proctoring.enrolment.chain import disinherit
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.enrolment.official import photo_of
from proctoring.languages.lazily import NOTHING
from proctoring.people.models import Person
from proctoring.workflows.results import refresh_result


class NotDone(Exception):
    """Nothing was changed. The message says why."""


def state_of(enrolment: Enrolment) -> str:
    """A form carries this, so that nobody rules on what a colleague or an import has just changed."""
    photo = photo_of(enrolment.person)
    cards = [(card.pk, card.matched, card.refused_at is None) for card in enrolment.cards.all()]
    seen = photo and photo.pk, enrolment.ruled_by_id, enrolment.like_predecessor, cards
    return f"{enrolment.status} {enrolment.current} {enrolment.wants_renewal} {seen}"


@dataclass(frozen=True)
class Ruling:
    staff: Person
    enrolment_id: int
    seen_state: str

    @transaction.atomic
    def confirm(self) -> None:
        if not self._lock().portrait:
            raise NotDone(_("The picture has been erased, so there is nothing to compare."))
        self._set_status(Enrolment.Status.CONFIRMED)

    @transaction.atomic
    def reject(self) -> None:
        """The student enrols anew, and no attempt that was compared with this one stays clear."""
        self._set_status(Enrolment.Status.REJECTED, current=False)

    @transaction.atomic
    def ask_for_another_card(self) -> None:
        enrolment = self._lock()
        if not enrolment.cards.filter(STANDING).update(refused_at=timezone.now()):
            raise NotDone(_("The student has shown no card."))
        self._save(enrolment, gettext_lazy("Asked for another picture of the ID card"))

    @transaction.atomic
    def undo(self) -> None:
        """Takes back one's own ruling, or a request for another card. The enrolment waits for staff again."""
        Person.objects.select_for_update(no_key=True).get(enrolments=self.enrolment_id)  # so that nobody enrols now
        enrolment = self._lock()
        if enrolment.ruled_by == self.staff:
            is_last = not enrolment.person.enrolments.filter(pk__gt=enrolment.pk).exists()
            revived = enrolment.status == Enrolment.Status.REJECTED and is_last and enrolment.gallery is not None
            self._set_status(Enrolment.Status.UNCONFIRMED, current=enrolment.current or revived)
        elif enrolment.ruled_at is None and (card := enrolment.cards.last()) and card.refused_at:
            enrolment.cards.filter(refused_at=card.refused_at).update(refused_at=None)
            self._save(enrolment, gettext_lazy("Took back the request for another picture of the ID card"))
        else:
            raise NotDone(_("There is no ruling of yours to take back."))

    @transaction.atomic
    def allow_renewal(self) -> None:
        self._save(self._lock_request(), gettext_lazy("May enrol again"), current=False)

    @transaction.atomic
    def decline_renewal(self) -> None:
        declined = {"renewal_asked_at": None, "renewal_declined_at": timezone.now()}
        self._save(self._lock_request(), gettext_lazy("May not enrol again"), **declined)

    def _set_status(self, status: Enrolment.Status, **more: object) -> None:
        enrolment = self._lock()
        rejection_at_stake = Enrolment.Status.REJECTED in {status, enrolment.status}
        if photo := photo_of(enrolment.person):
            enrolment.comparisons.get_or_create(photo=photo)
            more["compared_with"] = enrolment.compared_with_id or photo.pk
        undone = status == Enrolment.Status.UNCONFIRMED
        more |= {"ruled_by": None if undone else self.staff, "ruled_at": None if undone else timezone.now()}
        self._save(
            enrolment,
            gettext_lazy("Took back the ruling") if undone else NOTHING,
            status=status,
            inherited=False,
            **more,
        )
        if status != Enrolment.Status.CONFIRMED:
            disinherit(enrolment)
        if rejection_at_stake:
            for attempt_id in sorted(set(enrolment.sittings.values_list("attempt", flat=True))):
                refresh_result(attempt_id)

    def _lock(self) -> Enrolment:
        enrolment = Enrolment.objects.select_for_update(no_key=True).defer("gallery").get(pk=self.enrolment_id)
        if state_of(enrolment) != self.seen_state:
            raise NotDone(_("This enrolment changed while you were looking at it. Nothing was saved: look again."))
        return enrolment

    def _lock_request(self) -> Enrolment:
        if not (enrolment := self._lock()).wants_renewal:
            raise NotDone(_("The student has not asked to enrol again."))
        return enrolment

    def _save(self, enrolment: Enrolment, detail: Promise, **fields: object) -> None:
        Enrolment.objects.filter(pk=enrolment.pk).update(**fields)
        changes = (
            [Change(gettext_lazy("Status"), Enrolment.Status(enrolment.status), fields["status"])]
            if "status" in fields
            else []
        )
        record(
            self.staff, Action.RULED_ON_ENROLMENT, enrolment, subject=enrolment.person, detail=detail, changes=changes
        )


@transaction.atomic
def ask_to_enrol_again(person: Person) -> None:
    """The enrolment stays in use until staff agree."""
    enrolment = usable_enrolment(person)
    if enrolment and not enrolment.wants_renewal:
        Enrolment.objects.filter(pk=enrolment.pk).update(renewal_asked_at=timezone.now(), renewal_declined_at=None)
        record(person, Action.ASKED_TO_ENROL_AGAIN, enrolment, subject=person)


@transaction.atomic
def link_accounts(staff: Person, main: Person, other: Person) -> None:
    """`other` then uses the enrolment of `main`. Its own is left as it is, for old attempts and for unlinking."""
    locked = Person.objects.select_for_update(no_key=True).order_by("pk").in_bulk([main.pk, other.pk])
    main, other = locked[main.pk], locked[other.pk]
    if main == other or staff in {main, other}:
        raise NotDone(_("Choose two different accounts, neither of them your own."))
    if main.same_as_id or other.same_as_id or other.other_accounts.exists():
        raise NotDone(_("One of these is already linked to another account. Unlink it first."))
    if usable_enrolment(other) and not usable_enrolment(main):
        raise NotDone(_("Only the second account is enrolled, so make that the main one."))
    _point(staff, other, main)


@transaction.atomic
def unlink_account(staff: Person, other: Person) -> None:
    _point(staff, other, None)


def _point(staff: Person, other: Person, main: Person | None) -> None:
    Person.objects.filter(pk=other.pk).update(same_as=main)
    action = Action.LINKED_ACCOUNTS if main else Action.UNLINKED_ACCOUNT
    record(staff, action, other, subject=other, detail=gettext_lazy("The second account"))
    if first := main or other.same_as:
        record(staff, action, other, subject=first, detail=gettext_lazy("The main account"))
