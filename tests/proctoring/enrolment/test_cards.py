"""An ID card, from the student's camera or file to its deletion."""

import io
import json
from functools import cache
from types import SimpleNamespace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from proctoring.attempts.arrivals import socket_token
from proctoring.enrolment.barcodes import names_number
from proctoring.enrolment.cards import card_is_wanted, look_at_offer, offer
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Card, CardScan, Enrolment
from proctoring.enrolment.tasks import catch_up, look_at_card
from proctoring.people.models import Platform
from proctoring.privacy.export import export
from proctoring.privacy.models import Request
from proctoring.privacy.notice_text import Terms, words_for
from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.images import encode_jpeg
from proctoring.recognition.vision.outline import is_printed_on
from proctoring.vault import files, spool
from proctoring.workflows import erasure
from proctoring.workflows.consent import notice_in_force
from proctoring.workflows.platform_settings import set_identity_sources
from proctoring.workflows.retention import apply_retention
from proctoring.workflows.rulings import NotDone, Ruling, state_of
from sameface.pools import pool_of
from tests.kit.cards import held_up, printed
from tests.kit.posing import still
from tests.kit.rows import an_exam, signed_in
from tests.kit.sitter import STAND_IN, STUDENT, folder_of, portrait_of
from tests.stored_data.lives import FLAG, Life, an_officer, days_later, decide, drawing

pytestmark = pytest.mark.django_db
Status = Enrolment.Status


@cache
def card_of(face, number="0012345", symbology="Code128"):
    photo = still(folder_of(face), 2, "centre")
    return printed(current_engine(), photo, "A. Student", number, np.random.default_rng(1), symbology)


def shown(card, by=STUDENT, size=(1280, 720), fill=0.9, blur=0.5):
    behind = cv2.imread(str(still(folder_of(by), 1, "centre")))
    return held_up(card, behind, size, np.random.default_rng(4), fill, blur)


def jpeg(image):
    return encode_jpeg(image, 4000, 85)


@pytest.fixture
def send(sitter):
    """Posts a picture as the student's page does, with no cookie, and gives the answer."""
    set_identity_sources(sitter.person.platform, None, asks_for_card=True)
    sitter.person.platform.refresh_from_db()
    headers = {"Sameface-Token": socket_token(signed_in(sitter.answers().person).session, None)}

    def send(data, query=""):
        client = Client(enforce_csrf_checks=True)
        response = client.post(reverse("student:card") + query, data, "application/octet-stream", headers=headers)
        return response.json()["answer"] if response.status_code in {200, 403} else response.status_code

    return send


def test_a_card_is_compared_with_the_enrolment_that_follows_and_confirms_nobody(sitter, send):
    assert send(jpeg(shown(card_of(STUDENT)))) == "kept"
    sitter.enrols()
    catch_up()
    card = Card.objects.get()
    assert (card.matched, card.outlined, card.names_number, card.enrolment.status) == (True,) * 3 + ("unconfirmed",)
    assert (card_is_wanted(sitter.person), CardScan.objects.get().picture) == (False, "")


def test_a_stand_ins_own_face_is_not_taken_for_the_portrait_and_a_forged_card_hides_nothing(sitter, send):
    sitter.enrols(STAND_IN)
    for face, number in [(STUDENT, "0012345"), (STAND_IN, "0012345"), (STAND_IN, "7654321")]:
        assert send(jpeg(shown(card_of(face, number, "Codabar"), STAND_IN))) == "kept"
    assert list(Card.objects.values_list("matched", "names_number")) == [(False, True), (True, False)]


def test_a_card_is_compared_before_another_replaces_it(sitter, send):
    sitter.enrols(STAND_IN)
    send(jpeg(shown(card_of(STUDENT), STAND_IN)))
    Card.objects.update(score=None, matched=None)  # as when its comparison waits behind a long job
    send(jpeg(shown(card_of(STAND_IN), STAND_IN)))
    assert list(Card.objects.values_list("matched", flat=True)) == [False, True]


def test_a_face_that_is_half_hidden_behind_the_card_is_not_its_portrait():
    corners = np.array([[0, 0], [400, 0], [400, 250], [0, 250]], np.float32)
    boxes = Box(80, 120, 45, 60), Box(360, 120, 150, 190), Box(200, 125, 130, 170)
    assert [is_printed_on(corners, SimpleNamespace(box=box)) for box in boxes] == [True, False, False]


def test_a_poor_frame_gets_advice_and_is_not_kept(send, engine):
    card = card_of(STUDENT)
    near = shown(card, fill=1.05)
    portrait = min(engine.detect(near), key=lambda face: face.box.size).box
    frames = {
        "no_card": cv2.imread(str(still(folder_of(STUDENT), 1, "centre"))),
        "too_far": shown(card, size=(640, 480), fill=0.6),
        "too_dark": near // 5,
        "glare": cv2.circle(near.copy(), (round(portrait.x) + 8, round(portrait.y) + 8), 14, (255, 255, 255), -1),
        "blurred": shown(card, fill=1.05, blur=2.5),
    }
    assert [send(jpeg(frame)) for frame in frames.values()] == list(frames)
    assert send(jpeg(shown(card, size=(1280, 720), fill=0.7))) == "too_far"
    assert (send(b"%PDF-1.7", "?chosen"), send(bytes(31 << 20), "?chosen")) == ("unreadable", 413)
    assert not Card.objects.exists()


def test_an_upload_may_be_heic_on_its_side_a_large_scan_or_just_a_face(sitter, send):
    sitter.enrols()
    heic, card = io.BytesIO(), card_of(STUDENT, symbology="Code39")
    Image.fromarray(np.rot90(shown(card, size=(960, 720)))[..., ::-1]).save(
        heic, "HEIF", enc_params={"preset": "ultrafast"}
    )
    scan = cv2.imencode(".bmp", np.rot90(cv2.resize(card, None, fx=1.5, fy=1.5), 2))[1].tobytes()
    for data, outlined in [(heic.getvalue(), True), (scan, True), (portrait_of(STUDENT), False)]:
        assert send(data, "?chosen") == "kept"
        assert list(Card.objects.values_list("matched", "outlined", "names_number")) == [
            (True, outlined, outlined or None)
        ]
    assert len(scan) > 3 << 20


@pytest.mark.parametrize("why", ["not asked", "presence only", "declined", "no biometrics", "confirmed"])
def test_no_card_is_taken_where_none_is_due(sitter, send, why):
    Platform.objects.update(asks_for_card=why != "not asked", presence_only=why == "presence only")
    if why == "declined":
        sitter.answers(given=False)
    if why == "no biometrics":
        sitter.person.accommodations.create(allowance="no_biometrics")
    if why == "confirmed":
        sitter.person.enrolments.create(engine="sface", gallery=b"some", status=Status.CONFIRMED)
    assert (send(b"a picture"), CardScan.objects.exists()) == ("closed", False)


def test_a_withdrawal_takes_a_picture_that_still_waits_for_a_worker(sitter, send):
    assert (offer(sitter.person, drawing("one"), True), offer(sitter.person, drawing("two"), True)) == (True, False)
    erasure.ask(sitter.person, Request.Kind.WITHDRAWAL, sitter.person)
    assert (look_at_offer(sitter.person.pk), CardScan.objects.exists()) == (None, False)


def test_nothing_is_stored_while_the_picture_before_waits(sitter, send):
    offer(sitter.person, drawing("one"), True)
    before = set(files.stored_names())
    assert (send(bytes(1 << 20), "?chosen"), set(files.stored_names())) == ("busy", before)


def test_a_page_whose_session_has_ended_is_told_so(send, caplog):
    Session.objects.all().delete()
    assert send(b"a picture") == "expired"
    assert not any(record.exc_info for record in caplog.records)


def test_a_card_waits_for_no_other_task_and_its_upload_stalls_no_launch(settings):
    assert pool_of(reverse("student:card")) == "store"
    queues = {task: route["queue"] for task, route in settings.CELERY_TASK_ROUTES.items()}
    own = queues.pop(look_at_card.name)
    assert own in settings.SAMEFACE_JOB_QUEUES.keys() - {settings.CELERY_TASK_DEFAULT_QUEUE, *queues.values()}


def test_the_notice_names_the_card_only_where_one_is_asked_for():
    platform = an_exam().course.platform
    before = notice_in_force(platform).text
    platform.asks_for_card = True
    assert ("ID" in before, "photo ID" in words_for(Terms.of(platform), "en-gb")) == (False, True)
    platform.presence_only = True
    assert "ID" not in words_for(Terms.of(platform), "en-gb")


@given(st.integers(0, 10**10).map("{:06}".format), st.sampled_from(["{}", "A{}B", "2{}7", "https://x.test/id/{}?v=2"]))
def test_a_code_names_a_number_however_it_wraps_it_and_no_other(number, wrapping):
    other = "".join(str((int(digit) + 5) % 10) for digit in number) + "1" * 9
    assert (names_number([wrapping.format(number)], [f"S-{number}"]), names_number([number], [other])) == (True, False)
    assert {names_number([], [number]), names_number([number], [""]), names_number([number], ["a1@b.test"])} == {None}


class Office:
    def __init__(self):
        self.exam = an_exam()
        self.officer = an_officer(self.exam.course)
        self.client = signed_in(self.officer)

    def student(self, mark, **found):
        life = Life(self.exam, mark, Status.UNCONFIRMED)
        life.card = life.shows_a_card()
        life.person.cards.update(**found)
        return life

    def rule(self, life, action, state=None):
        life.enrolment.refresh_from_db()
        form = {"action": action, "state": state or state_of(life.enrolment)}
        page = self.client.post(reverse("review:enrolment", args=[life.enrolment.pk]), form, follow=True)
        life.enrolment.refresh_from_db()
        return page


@pytest.fixture
def office():
    return Office()


def test_the_doubtful_come_first(office):
    without = Life(office.exam, "none", Status.UNCONFIRMED)
    plain, code = office.student("plain"), office.student("code", names_number=False)
    poor, stand_in = (office.student(str(score), matched=False, score=score) for score in (0.3, 0.1))
    queue = office.client.get(reverse("review:enrolments")).context["page"]
    assert list(queue) == [life.enrolment for life in (stand_in, poor, code, plain, without)]


@pytest.mark.parametrize("action", ["confirm", "reject", "another"])
def test_each_ruling_can_be_undone_once_and_only_by_its_author(office, action):
    ada, bob = office.student("ada"), office.student("bob")
    Platform.objects.update(asks_for_card=True)
    attempt, seen = ada.sits(), state_of(ada.enrolment)
    page = office.rule(ada, action)
    assert (page.context["enrolment"], page.context["last"]) == (bob.enrolment, ada.enrolment)
    assert card_is_wanted(ada.enrolment.person) == (action == "another")
    assert "changed while you were looking" in office.rule(ada, action, seen).text
    if action != "another":
        with pytest.raises(NotDone, match="no ruling of yours"):
            Ruling(an_officer(office.exam.course), ada.enrolment.pk, state_of(ada.enrolment)).undo()
    assert "is waiting again" in office.rule(ada, "undo", page.context["last_state"]).text
    assert "changed while you were looking" in office.rule(ada, "undo", page.context["last_state"]).text
    attempt.refresh_from_db()
    assert (state_of(ada.enrolment), usable_enrolment(ada.person), attempt.result) == (seen, ada.enrolment, "clear")


def test_nobody_rules_on_a_card_that_has_been_replaced_or_on_their_own_linked_account(office):
    ada = office.student("ada")
    seen = state_of(ada.enrolment)
    ada.shows_a_card()
    assert "changed while you were looking" in office.rule(ada, "confirm", seen).text
    office.officer.same_as = ada.person
    office.officer.save()
    assert office.rule(ada, "confirm").status_code == 404
    assert office.client.get(reverse("review:card", args=[ada.enrolment.pk, ada.card.pk])).status_code == 404


def test_a_card_goes_a_week_after_the_ruling_unless_a_case_needs_it(office, django_capture_on_commit_callbacks):
    clear, flagged, unruled = (office.student(mark) for mark in ("clear", "flagged", "unruled"))
    clear.sits()
    case = flagged.sits(FLAG)
    for life in (clear, flagged):
        office.rule(life, "confirm")

    def kept_after(days):
        with days_later(days), django_capture_on_commit_callbacks(execute=True):
            apply_retention()
        return [life.mark for life in (clear, flagged, unruled) if life.card.picture in set(files.stored_names())]

    assert (kept_after(6), kept_after(8)) == (["clear", "flagged", "unruled"], ["flagged", "unruled"])
    assert kept_after(91) == ["flagged"]
    decide(office.officer, case, "cleared")
    assert kept_after(91) == []


def test_a_student_cannot_replace_away_the_card_that_a_case_needs(office, sitter):
    ada = office.student("ada")
    ada.sits(FLAG).sittings.update(opened_at=timezone.now())
    for _ in range(2):
        offer(ada.person, portrait_of(STUDENT), True)
        last = look_at_offer(ada.person.pk)
        ada.person.cards.update(score=0.6, matched=True)
    assert list(ada.person.cards.all()) == [ada.card, last]


def test_an_export_holds_the_card_and_a_withdrawal_erases_its_picture(office):
    ada = office.student("ada")
    archive = ZipFile(io.BytesIO(export(ada.person, ada.person)))
    [row] = json.loads(archive.read("data.json"))["ID cards"]
    assert (archive.read(row["picture"]), drawing("ada") in spool.read(ada.card.picture)) == (
        drawing("ada"),
        False,
    )
    erasure.ask(ada.person, Request.Kind.WITHDRAWAL, ada.person)
    assert Card.objects.get().picture == ""
    erasure.ask(ada.person, Request.Kind.ERASURE, ada.person)
    assert not Card.objects.exists()
