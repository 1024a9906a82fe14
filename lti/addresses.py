"""Our own addresses, as a platform is given them."""

from django.conf import settings
from django.urls import reverse


def our_url(name: str, *args: object) -> str:
    return settings.SAMEFACE_URL + reverse(name, args=args)
