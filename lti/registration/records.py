"""Saves a registration, however it was made."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from lti.claims import Refused
from lti.models import Registration
from lti.registration.profiles import profile_of
from proctoring.people.models import Platform


@transaction.atomic
def save_registration(
    registration: Registration,
    deployments: Iterable[str],
    name: str,
    platform: Platform | None = None,
    configuration_url: str = "",
) -> Registration:
    """A site that registers again keeps its platform, and with it its enrolments and attempts."""
    profile = profile_of(registration.product)
    same_issuer = Registration.objects.filter(issuer=registration.issuer)
    before = same_issuer.filter(client_id=registration.client_id).first()
    if before and platform not in {None, before.platform}:
        raise Refused(_("This issuer and client id belong to the platform %(name)s.") % {"name": before.platform})
    sibling = before or (None if profile.shares_issuer else same_issuer.order_by("pk").last())
    platform = platform or (sibling.platform if sibling else Platform.objects.create(name=name[:200]))

    registration.pk, registration.platform = before.pk if before else None, platform
    profile.complete(registration)
    registration.save()
    for lms_id in deployments:
        registration.deployments.get_or_create(lms_id=lms_id)
    platform.origins = sorted({*platform.origins, *profile.origins(registration, configuration_url)})
    platform.save(update_fields=["origins"])
    return registration
