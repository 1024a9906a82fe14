"""What a page, a receipt or a command says of a person's data is true of what is stored."""

import io
import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.models import Accommodation, Attempt
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.consent import has_consented
from proctoring.enrolment.models import OfficialPhoto
from proctoring.privacy.announcing import announce
from proctoring.privacy.export import export, inventory
from proctoring.privacy.models import Request
from proctoring.rooms.models import LikelyPair
from proctoring.workflows import erasure
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.retention import apply_retention
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_person, signed_in
from tests.stored_data.lives import FLAG, Life, decide

ERASURE, SURE = Request.Kind.ERASURE, {"understood": "on"}


def command(*arguments):
    call_command(*arguments, stdout=(said := io.StringIO()), stderr=said)
    return said.getvalue()


def consents_again(life):
    life.consent = answer_notice(life.person, notice_in_force(life.person.platform), given=True)


def test_a_held_erasure_takes_what_no_review_needs_and_lists_all_that_stays(ada, officer, traces):
    ada.does_everything(officer).sits(FLAG, number=3)
    receipt = signed_in(ada.person).post(reverse("student:erase"), SURE, follow=True).text
    assert [rows.count() for rows in (ada.person.accommodations, ada.person.grants, WaitingAccommodation.objects)] == [
        0
    ] * 3
    assert not {"ApiToken", "Token", "ImportRow"} & traces("adamark")
    kept = dict(inventory(ada.person, own=True).records)
    assert (kept["Official photos"], kept["Attempts"]) == (1, 1)
    assert all(f"<dt>{label}</dt><dd>{count}</dd>" in receipt for label, count in kept.items())
    assert "The rest is erased" not in receipt


def test_a_request_that_could_erase_nothing_says_so(ada, exam):
    ada.sits()
    LikelyPair.objects.create(newer=Life(exam, "bobmark").enrolment, older=ada.enrolment, score=0.9)
    erasure.ask(ada.person, Request.Kind.WITHDRAWAL, ada.person)
    page = reverse("administration:person", args=[ada.person.pk])
    told = administrator_client().post(page, SURE | {"kind": "erasure"}, follow=True).text
    assert "Waiting on a hold. Nothing has been erased yet." in told
    assert "Still kept: Accounts (1)" in command("erase_person", "--id", ada.person.pk, "--yes")


def test_consenting_again_under_a_hold_saves_nothing_from_before_and_all_from_after(ada, officer):
    held = ada.does_everything(officer).sits(FLAG, number=3)
    request = erasure.ask(ada.person, ERASURE, None)
    Accommodation.objects.create(person=ada.person, allowance="no_flash")
    apply_retention()
    consents_again(ada)
    decide(officer, held, "cleared")
    apply_retention()
    assert [rows.count() for rows in (OfficialPhoto.objects, ada.person.grants, Attempt.objects)] == [0] * 3
    assert Accommodation.objects.get().allowance == "no_flash"
    receipt = signed_in(ada.person).get(reverse("student:receipt", args=[request.pk])).text
    assert (">Done<" in receipt, "Their account stays" in receipt) == (True, True)


def test_a_delayed_erasure_spares_the_photo_that_a_newer_enrolment_was_compared_with(ada, officer):
    held = ada.sits(FLAG)
    erasure.ask(ada.person, ERASURE, None)
    consents_again(ada)
    newer = ada.person.enrolments.create(engine="sface", gallery=b"new", portrait=ada.picture())
    newer.comparisons.create(photo=OfficialPhoto.objects.get())
    decide(officer, held, "cleared")
    apply_retention()
    assert (Request.objects.get().completed_at is None, newer.official_photos.count()) == (False, 1)


def test_withdrawing_tells_of_a_hold_before_it_erases_anything(ada):
    ada.sits(FLAG)
    client, url = signed_in(ada.person), reverse("student:withdraw")
    assert f'href="{url}"' in client.get(reverse("student:data")).text
    assert "The attempt is waiting for review." in client.get(url).text
    assert has_consented(ada.person)


def test_no_page_speaks_of_a_hold_that_has_ended(ada, officer):
    held = ada.sits(FLAG)
    request = erasure.ask(ada.person, ERASURE, ada.person)
    decide(officer, held, "cleared")
    own, receipt = signed_in(ada.person), reverse("student:receipt", args=[request.pk])
    for page in (own.get(reverse("student:data")), own.get(receipt), administrator_client().get("/manage/requests/")):
        assert ("Waiting on a hold" in page.text, "Hold ended" in page.text) == (False, True)


def test_a_receipt_shows_its_address_and_tells_a_stranger_nothing_of_the_case(ada, client, officer, settings):
    ada.sits(FLAG)
    path = reverse("student:receipt", args=[erasure.ask(ada.person, ERASURE, ada.person).pk])
    for stranger in (client, signed_in(officer)):
        page = stranger.get(path).text
        assert f">{settings.SAMEFACE_URL}{path}<" in page
        assert not any(words in page for words in ("waiting for review", "A quiz", "Incidents", "adamark"))


def test_the_retention_command_counts_what_it_erased_for_a_request(ada, officer):
    held = ada.sits(FLAG)
    before = erasure.ask(ada.person, ERASURE, ada.person).removed
    decide(officer, held, "cleared")
    said = command("apply_retention")
    records = Request.objects.get().removed["records"] - before.get("records", 0)
    assert f"0 face templates, 4 pictures, {records} records" in said
    assert "0 face templates, 0 pictures, 0 records" in command("apply_retention")


def test_what_a_student_did_themselves_is_not_put_down_to_staff(ada, exam, officer):
    second = a_person(exam.course, same_as=ada.person)
    for actor in (ada.person, second, officer, administrator_client().account, None):
        record(actor, Action.VIEWED_FACE, subject=ada.person)
    data = json.loads(ZipFile(io.BytesIO(export(ada.person, ada.person))).read("data.json"))
    labels = ["What staff saw and did", "What you did", "What Sameface or a command did"]
    assert [len(data[label]) for label in labels] == [2, 2, 1]


def test_an_administrator_is_told_that_they_have_no_address_and_is_mailed_once_they_do(ada, settings, mailoutbox):
    settings.SAMEFACE_SENDS_EMAIL = True
    client = administrator_client()
    assert "Your account has no email address" in client.get(reverse("administration:requests")).text
    with pytest.raises(CommandError, match="valid email address"):
        command("administrator", "email", client.account.username, "nowhere")
    command("administrator", "email", client.account.username, "dpo@example.org")
    assert "You are mailed at dpo@example.org" in client.get(reverse("administration:requests")).text
    ada.sits(FLAG)
    erasure.ask(ada.person, ERASURE, ada.person)
    announce()
    assert [mail.to for mail in mailoutbox] == [["dpo@example.org"]]


def test_a_search_for_a_person_reaches_every_match(exam):
    people = {a_person(exam.course, name="Sam Smith") for _ in range(60)}
    client = administrator_client()
    pages = [client.get(reverse("administration:requests"), {"q": "smith", "page": number}) for number in (1, 2)]
    assert "60 found." in pages[0].text
    assert {person for page in pages for person in page.context["page"]} == people


def test_a_photo_that_was_relied_on_under_an_earlier_number_is_counted_and_erased(ada, traces):
    ada.enrolment.comparisons.create(photo=OfficialPhoto.objects.get())
    ada.person.student_number = "another"
    ada.person.save()
    assert dict(inventory(ada.person, own=True).records)["Official photos"] == 1
    erasure.ask(ada.person, ERASURE, ada.person)
    assert traces("adamark") == set()


def test_an_erasure_leaves_a_photo_that_somebody_else_s_enrolment_was_compared_with(ada, exam):
    photo, bob = OfficialPhoto.objects.get(), Life(exam, "bobmark")
    bob.enrolment.comparisons.create(photo=photo)
    erasure.ask(ada.person, ERASURE, ada.person)
    assert bob.enrolment.official_photos.get() == photo
