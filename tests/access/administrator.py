from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client


def administrator():
    """A client that has logged in, with the second factor too."""
    client, account = Client(), User.objects.create_user(f"administrator-{User.objects.count()}", is_staff=True)
    client.force_login(account, settings.AUTHENTICATION_BACKENDS[-1])
    if hasattr(account, "totpdevice_set"):
        session = client.session
        session["otp_device_id"] = account.totpdevice_set.create(name="test").persistent_id
        session.save()
    return client
