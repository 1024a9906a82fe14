"""An administrator's changes to how a platform treats personal data. Each is audited, and reaches the notice."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from proctoring.attempts.models import Watch
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.consent import republish
from proctoring.enrolment.models import Notice
from proctoring.people.models import Platform
from proctoring.privacy.models import Terms
from proctoring.privacy.retention import erase_templates, summary


class InUse(Exception):
    pass


@transaction.atomic
def save_terms(terms: Terms, administrator: User, detail: str) -> Notice:
    terms.save()
    return _publish(terms.platform, administrator, detail)


@transaction.atomic
def set_presence_only(platform: Platform, on: bool, administrator: User) -> Notice:
    """Switching it on erases the platform's templates, so switching it off has everybody enrol again."""
    recognising = Watch.objects.filter(Q(enrolment__isnull=False) | Q(passed_check__isnull=False))
    if on and recognising.filter(sitting__attempt__person__platform=platform).exists():
        raise InUse(_("Students are sitting a quiz with face checks now. Try again when they have finished."))
    platform.presence_only = on
    platform.save(update_fields=["presence_only"])
    erased = f"; erased {summary(erase_templates(platform))}" if on else ""
    return _publish(platform, administrator, f"presence_only={on}{erased}")


def _publish(platform: Platform, administrator: User, detail: str) -> Notice:
    notice = republish(platform)
    record(administrator, Action.CHANGED_SETTINGS, notice, platform=platform, detail=detail)
    return notice
