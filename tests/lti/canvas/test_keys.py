"""An administrator enters Canvas's two developer keys."""

from django.urls import reverse

from proctoring.audit.models import Action, Entry
from tests.kit.administrator import administrator_client


def test_each_change_to_a_key_is_logged_without_its_secret(db):
    client, site = administrator_client(), "https://school.instructure.com"
    url = client.post(reverse("canvas:sites"), {"url": site, "hosting": "production", "client_id": "1"}).url
    for secret in ("first-hush", "first-hush", "second-hush"):
        client.post(url, {"url": site, "client_id": "2", "secret": secret, "has_new_quizzes": "on"})
    lti_key, *api_keys = Entry.objects.filter(account=client.account).exclude(platform=None).order_by("pk")
    assert (lti_key.action, lti_key.target_name) == (Action.REGISTERED, "1")
    assert [[tuple(change.values()) for change in entry.changes] for entry in api_keys] == [
        [("Client ID of the API key", "none", "2"), ("Secret of the API key", "none", "a new secret")],
        [("Secret of the API key", "a secret", "a new secret")],
    ]
    assert "hush" not in str(list(Entry.objects.values()))
