"""Deletes a platform that was registered by mistake."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from lti.claims import Refused
from proctoring.audit.log import record
from proctoring.audit.models import Action, Entry
from proctoring.people.models import Platform
from proctoring.privacy.declared import rows_on, rules
from proctoring.vault.rules import Personal


def records_on(platform: Platform) -> list[str]:
    """The kinds of record about people that the platform holds. Entries about its own set-up are not among them."""
    # Every other rule reaches its platform through a person, whose account is enough to name.
    direct = [rule for rule in rules(Personal) if rule.platform and rule.model is not Entry]
    held = {str(rule.label) for rule in direct if rows_on(rule, platform.pk).exists()}
    if Entry.objects.filter(platform=platform).exclude(actor=None, subject=None).exists():
        held.add(_("Audit log"))
    return sorted(held)


@transaction.atomic
def delete_platform(platform: Platform, by: User) -> None:
    """Raises `Refused` if it holds anything about anybody. Its entries in the audit log stay."""
    platform = Platform.objects.select_for_update().get(pk=platform.pk)  # so that no launch adds a person meanwhile
    if records_on(platform):
        raise Refused(_("%(name)s holds records about people, so it was not deleted.") % {"name": platform})
    record(by, Action.DELETED_PLATFORM, platform)
    Entry.objects.filter(platform=platform).update(platform=None)
    platform.delete()
