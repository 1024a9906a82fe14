"""An administrator finds a mistake in a registration, and mends it or deletes the platform."""

import pytest
from django.urls import reverse

from lti.models import Registration
from lti.registration.records import save_registration
from lti.registration.status import steps_of
from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.audit.models import Action, Entry
from proctoring.people.models import Platform
from tests.kit.administrator import administrator_client
from tests.kit.forms import forms_in
from tests.lti.registration.answering import answering

pytestmark = pytest.mark.django_db
MISTYPED, RIGHT = "https://lsm.example.edu", "https://lms.example.edu"


@pytest.fixture
def administrator():
    return administrator_client()


@pytest.fixture
def lms():
    with answering() as lms:
        yield lms


@pytest.fixture
def registration(administrator, lms):
    form = {"name": "Moodle", "issuer": MISTYPED, "client_id": "abc", "deployments": "1, 2"}
    form |= {"auth_url": f"{MISTYPED}/mod/lti/auth.php", "key_set_url": f"{lms.url}/keys"}
    administrator.post(reverse("registration:manual"), form)
    return Registration.objects.get()


def editing(administrator, registration, **changes):
    url = reverse("registration:edit", args=[registration.pk])
    form = next(it for it in forms_in(administrator.get(url).text) if "stored_version" in it.hidden)
    return url, {each["name"]: each.get("value", "") for each in form.inputs} | changes


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ((404, "", {}), "error 404. Correct the public key set URL"),
        ((403, "", {}), "without a login"),
        ((503, "", {}), "down or busy"),
        ((200, "<html>", {}), "No key set came"),
        ({"keys": []}, "No key set came"),
    ],
)
def test_a_key_url_that_answers_is_not_blamed_on_the_network(registration, lms, answer, advice):
    lms.answers["/keys"] = answer
    assert advice in steps_of(registration.platform)[-1].advice


def test_a_key_url_that_does_not_answer_is_blamed_on_the_network(registration):
    with answering() as stopped:
        Registration.objects.update(key_set_url=f"{stopped.url}/keys")
    assert "let Sameface's server reach it" in steps_of(registration.platform)[-1].advice


def test_editing_moves_everything_that_came_from_the_mistyped_address_and_is_logged(administrator, registration):
    Registration.objects.update(key_set={"keys": [{"kid": "old"}]})
    Platform.objects.update(origins=[MISTYPED, "https://added.example.edu"])
    changes = {"issuer": RIGHT, "auth_url": f"{RIGHT}/mod/lti/auth.php", "key_set_url": f"{RIGHT}/mod/lti/certs.php"}
    administrator.post(*editing(administrator, registration, deployments="2 3", **changes))

    registration = Registration.objects.get(pk=registration.pk, **changes)
    assert (registration.key_set, registration.gate_auth_url.startswith(RIGHT)) == ({}, True)
    assert sorted(map(str, registration.deployments.all())) == ["2", "3"]
    assert registration.platform.origins == ["https://added.example.edu", RIGHT]
    logged = Entry.objects.get(action=Action.CHANGED_REGISTRATION).changes
    assert logged[0] == {"label": "Issuer", "old": MISTYPED, "new": RIGHT}


def test_an_administrator_can_correct_the_keys_of_a_canvas_registration(administrator):
    addresses = {"issuer": RIGHT, "auth_url": f"{RIGHT}/auth", "key_set_url": f"{MISTYPED}/keys"}
    canvas = save_registration(Registration(product="canvas", client_id="1", **addresses), [], "Canvas")
    administrator.post(*editing(administrator, canvas, key_set_url=f"{RIGHT}/keys"))
    assert Registration.objects.values_list("key_set_url", "any_deployment").get() == (f"{RIGHT}/keys", True)


def test_an_edit_cannot_take_another_registrations_client_id_or_overwrite_a_newer_edit(administrator, registration):
    Registration.objects.create(platform=Platform.objects.create(name="Other"), issuer=MISTYPED, client_id="taken")
    assert "platform Other" in administrator.post(*editing(administrator, registration, client_id="taken")).text
    stale = editing(administrator, registration, deployments="9")
    administrator.post(*editing(administrator, registration, client_id="newer"))
    assert "Nothing was saved" in administrator.post(*stale).text
    assert Registration.objects.get(pk=registration.pk).client_id == "newer"


def test_a_mistyped_platform_can_be_deleted_and_the_audit_log_keeps_its_story(administrator, registration):
    administrator.post(reverse("registration:delete", args=[registration.platform_id]))
    assert not Platform.objects.exists()
    assert [*Entry.objects.order_by("pk").values_list("action", "target_name")] == [
        (Action.REGISTERED, "abc"),
        (Action.DELETED_PLATFORM, "Moodle"),
    ]


@pytest.mark.parametrize(
    "add_record",
    [
        lambda platform: platform.persons.create(subject="student"),
        lambda platform: platform.official_photos.create(),
        lambda platform: WaitingAccommodation.objects.create(platform=platform, student_number="7"),
        lambda platform: Entry.objects.create(platform=platform, action=Action.ERASED, subject_id=99),
    ],
)
def test_a_platform_that_holds_a_record_about_somebody_is_not_deleted(administrator, registration, add_record):
    add_record(registration.platform)
    page = administrator.post(reverse("registration:delete", args=[registration.platform_id]), follow=True).text
    assert "was not deleted" in page
    assert "Delete it and its registrations" not in page
    assert Registration.objects.exists()
