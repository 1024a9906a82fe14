"""Saves a registration, however it was made."""

from collections.abc import Collection, Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from lti.adapters.standard import adapter_of
from lti.claims import Refused
from lti.models import Registration
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.models import Platform


@transaction.atomic
def save_registration(
    registration: Registration,
    deployments: Iterable[str],
    name: str,
    platform: Platform | None = None,
    site_url: str = "",
) -> Registration:
    """A site that registers again keeps its platform, and with it its enrolments and attempts."""
    adapter = adapter_of(registration)
    same_issuer = Registration.objects.filter(issuer=registration.issuer)
    before = same_issuer.filter(client_id=registration.client_id).first()
    if before and platform not in {None, before.platform}:
        raise _taken_by(before)
    sibling = before or (None if adapter.shares_issuer else same_issuer.order_by("pk").last())
    platform = platform or (sibling.platform if sibling else Platform.objects.create(name=name[:200]))

    registration.pk, registration.platform = before.pk if before else None, platform
    adapter.complete(registration)
    registration.save()
    for lms_id in deployments:
        registration.deployments.get_or_create(lms_id=lms_id)
    platform.origins = sorted({*platform.origins, *adapter.origins(registration, site_url)})
    platform.save(update_fields=["origins"])
    return registration


def log_registering(account: User | None, registration: Registration, how: Promise) -> None:
    detail = lazily(lambda: f"{how}: {registration.issuer}")
    record(account, Action.REGISTERED, registration, platform=registration.platform, detail=detail)


@transaction.atomic
def change_registration(registration: Registration, deployments: Collection[str], **values: str) -> None:
    """The platform's origins follow its addresses, and keys from an earlier address are no longer believed."""
    others = Registration.objects.exclude(pk=registration.pk)
    if other := others.filter(issuer=values["issuer"], client_id=values["client_id"]).first():
        raise _taken_by(other)
    platform, before = registration.platform, _origins(registration)
    if values["key_set_url"] != registration.key_set_url:
        registration.key_set, registration.key_set_tried_at, registration.key_set_asked_at = {}, None, None
    for name, value in values.items():
        setattr(registration, name, value)
    registration.save()  # first, since an adapter refuses new keys that no administrator has saved
    adapter_of(registration).complete(registration)
    registration.save()
    registration.deployments.exclude(lms_id__in=deployments).delete()
    for lms_id in deployments:
        registration.deployments.get_or_create(lms_id=lms_id)
    in_use = {origin for each in platform.registrations.all() for origin in _origins(each)}
    platform.origins = sorted(set(platform.origins) - (before - in_use) | (_origins(registration) - before))
    platform.save(update_fields=["origins"])


def _origins(registration: Registration) -> set[str]:
    return adapter_of(registration).origins(registration, "")


def _taken_by(other: Registration) -> Refused:
    return Refused(_("This issuer and client id belong to the platform %(name)s.") % {"name": other.platform})
