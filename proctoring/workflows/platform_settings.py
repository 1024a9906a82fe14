"""An administrator's changes to how a platform treats personal data. Each is audited, and reaches the notice."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.attempts.models import Watch
from proctoring.audit.changes import Change, changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.models import Notice
from proctoring.enrolment.profiles import stop_trusting
from proctoring.languages.lazily import lazily
from proctoring.people.models import Branding, Platform
from proctoring.privacy.models import PrivacySettings
from proctoring.privacy.removal import summary
from proctoring.rooms.models import RoomPhoto, Switches
from proctoring.workflows.consent import republish
from proctoring.workflows.retention import erase_templates


class InUse(Exception):
    pass


@transaction.atomic
def save_privacy_settings(privacy: PrivacySettings, administrator: User, changes: Sequence[Change]) -> Notice:
    privacy.save()
    return _publish(privacy.platform, administrator, changes)


@transaction.atomic
def set_openings(platform: Platform, administrator: User, openings: dict[str, str]) -> Notice:
    before = PrivacySettings.of(platform.pk).other_openings
    PrivacySettings.objects.update_or_create(platform=platform, defaults={"other_openings": openings})
    change = Change(gettext_lazy("Other languages of the notice's opening"), sorted(before), sorted(openings))
    return _publish(platform, administrator, [change] if change.old != change.new else [])


@transaction.atomic
def set_presence_only(platform: Platform, on: bool, administrator: User) -> Notice:
    """Switching it on erases the platform's templates, so switching it off has everybody enrol again."""
    recognising = Watch.objects.filter(
        Q(enrolment__isnull=False) | Q(passed_check__isnull=False) | Q(wants_own_face=True)
    )
    if on and recognising.filter(sitting__attempt__person__platform=platform).exists():
        raise InUse(_("Students are sitting a quiz with face checks now. Try again when they have finished."))
    changes = changes_to(platform, presence_only=on)
    platform.presence_only = on
    platform.save(update_fields=["presence_only"])
    if on and (erased := erase_templates(platform)):
        record(
            administrator,
            Action.ERASED,
            platform=platform,
            detail=lazily(lambda: _("Presence only: %s") % summary(erased)),
        )
    return _publish(platform, administrator, changes)


@transaction.atomic
def set_identity_sources(platform: Platform, administrator: User | None, **chosen: bool) -> None:
    """What can say whose face was enrolled, besides imported photos."""
    changes = changes_to(platform, **chosen)
    Platform.objects.filter(pk=platform.pk).update(**chosen)
    if chosen.get("trusts_profile_pictures") is False:
        stop_trusting(platform)
    _publish(platform, administrator, changes)


@transaction.atomic
def set_branding(platform: Platform, administrator: User, logo: str, **words: str) -> None:
    stored = Branding.objects.get_or_create(platform=platform)[0]
    changes = changes_to(stored, **words)
    if logo != stored.logo:
        changes.append(
            Change(
                gettext_lazy("Logo"), stored.logo and gettext_lazy("a picture"), logo and gettext_lazy("a new picture")
            )
        )
    Branding.objects.filter(pk=platform.pk).update(logo=logo, **words)
    if changes:
        record(administrator, Action.CHANGED_SETTINGS, platform, platform=platform, changes=changes)


def _publish(platform: Platform, administrator: User | None, changes: Sequence[Change]) -> Notice:
    before, notice = platform.notices.order_by("version").last(), republish(platform)
    if notice != before:
        changes = [*changes, Change(gettext_lazy("Version of the notice"), before and before.version, notice.version)]
    if changes:
        record(administrator, Action.CHANGED_SETTINGS, platform, platform=platform, changes=changes)
    return notice


@transaction.atomic
def set_switches(platform: Platform, by: User | None, *, room_photos: bool, duplicate_search: bool) -> None:
    """The notice changes in the same transaction, so no consent in force ever predates a search."""
    chosen = {"room_photos": room_photos, "duplicate_search": duplicate_search}
    changes = changes_to(Switches.objects.get_or_create(platform=platform)[0], **chosen)
    Switches.objects.filter(platform=platform).update(**chosen)
    republish(platform)
    if not room_photos:
        RoomPhoto.objects.filter(meeting__course__platform=platform).delete()
    if changes:
        record(by, Action.CHANGED_SETTINGS, platform, platform=platform, changes=changes)
