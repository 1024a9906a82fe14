import io
import json
from zipfile import ZipFile

import pytest
from django.urls import reverse

from proctoring.attempts import references
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Basis, Watch
from proctoring.attempts.references import GalleryCache
from proctoring.audit.models import Entry
from proctoring.enrolment.consent import consenting, has_consented
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.live import frames
from proctoring.privacy.models import PrivacySettings
from proctoring.recognition.vision.images import as_live_frame
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.sittings import open_sitting
from proctoring.workflows.stages import Stage, go_on, locate
from sameface.demo.portraits import portraits
from tests.kit.administrator import administrator_client
from tests.kit.rows import an_exam, signed_in
from tests.stored_data.lives import FLAG, Life

SURE = {"understood": "on"}
DAYS = {name: PrivacySettings._meta.get_field(name).default for name in PrivacySettings.PERIODS}


@pytest.fixture
def change(exam):
    client, url = administrator_client(), reverse("administration:platform", args=[exam.course.platform_id])
    return lambda what, **fields: client.post(url, {"change": what, **fields}, follow=True).text


def test_consent_is_withdrawn_and_given_again(ada):
    client = signed_in(ada.person)
    assert "You withdrew your consent" in client.post(reverse("student:withdraw"), follow=True).text
    assert (usable_enrolment(ada.person), list(consenting(ada.person.platform))) == (None, [])
    assert "read it again" in client.post(reverse("student:agree"), {"wording": 0}, follow=True).text
    assert not has_consented(ada.person)
    client.post(reverse("student:agree"), {"wording": client.get(reverse("student:data")).context["wording"].pk})
    assert list(consenting(ada.person.platform)) == [ada.person]


def test_a_student_erases_themselves_and_is_left_with_the_receipt(ada, traces):
    client = signed_in(ada.person)
    client.post(reverse("student:erase"))
    assert "Person" in traces("adamark")
    receipt = client.post(reverse("student:erase"), SURE, follow=True)
    assert json.loads(client.get(receipt.request["PATH_INFO"] + "?download").content)["removed"]["pictures"] == 2
    assert (traces("adamark"), client.get(reverse("student:data")).status_code) == (set(), 403)


def test_a_held_request_is_explained_to_the_student_and_listed_for_staff(ada, officer):
    attempt = ada.sits(FLAG)
    told = signed_in(ada.person).post(reverse("student:erase"), SURE, follow=True).text
    assert "gone to staff" in told
    assert "The attempt is waiting for review." in told
    assert reverse("review:attempt", args=[attempt.pk]) in signed_in(officer).get(reverse("review:deletions")).text
    assert "Waiting on a hold" in administrator_client().get(reverse("administration:requests")).text


def test_the_lists_of_requests_take_no_query_for_each(exam, officer, django_assert_max_num_queries):
    for number in range(8):
        life = Life(exam, f"mark{number}")
        life.sits(FLAG)
        signed_in(life.person).post(reverse("student:withdraw"))
    for client, page in [(signed_in(officer), "review:deletions"), (administrator_client(), "administration:requests")]:
        with django_assert_max_num_queries(25):
            assert client.get(reverse(page)).text.count("The attempt is waiting for review.") == 8


def test_an_administrator_finds_exports_without_faces_and_erases(ada, traces):
    client, page = administrator_client(), reverse("administration:person", args=[ada.person.pk])
    assert page in client.get(reverse("administration:requests"), {"q": " s-ADAMARK "}).text
    download = client.post(reverse("administration:export-person", args=[ada.person.pk]))
    archive = ZipFile(io.BytesIO(download.content))
    assert (archive.namelist(), "no-store" in download["Cache-Control"]) == (["data.json", "README.txt"], True)
    assert json.loads(archive.read("data.json"))["Enrolments"][0]["gallery"] == "(left out)"
    assert "Erased person" in client.post(page, SURE | {"kind": "erasure"}, follow=True).text
    assert traces("adamark") == set()


def test_own_words_make_a_new_version_which_keeps_the_facts_and_asks_again(ada, change):
    platform = ada.person.platform
    assert "Saved.<" in change("privacy", **DAYS)
    assert has_consented(ada.person)
    page = change("privacy", **DAYS, own_words="<b>Our</b> words\r\n\r\nAsk the registry.")
    assert ("Version 2 of the notice" in page, "<b>Our" in page) == (True, False)
    assert notice_in_force(platform).text.startswith("<b>Our</b> words\n\nAsk the registry.\n\nYour template")
    assert (has_consented(ada.person), usable_enrolment(ada.person)) == (False, ada.enrolment)
    change("privacy", **DAYS, own_words="")
    assert notice_in_force(platform).text == platform.notices.get(version=1).text


def test_the_notice_follows_the_periods_and_bad_ones_are_refused(ada, change):
    assert "kept for 30 days" in notice_in_force(ada.person.platform).text
    assert "greater than or equal to 184" in change("privacy", **DAYS | {"audit_days": 30})
    assert "at least as long" in change("privacy", **DAYS | {"record_days": 100})
    assert not PrivacySettings.objects.exists()
    change("privacy", **DAYS | {"clear_days": 14})
    assert "kept for 14 days" in notice_in_force(ada.person.platform).text
    assert Entry.objects.get(action="changed_settings").changes == [
        {"label": "Pictures of a clear attempt, in days", "old": "30", "new": "14"},
        {"label": "Version of the notice", "old": "1", "new": "2"},
    ]


def test_the_words_and_the_periods_are_saved_together_and_an_error_comes_first_and_loses_neither(ada, change):
    page = change("privacy", **DAYS | {"audit_days": 30}, own_words="Our words")
    assert page.index("greater than or equal to 184") < page.index("Our words</textarea>") < page.index('value="30"')
    assert notice_in_force(ada.person.platform).version == 1
    change("privacy", **DAYS | {"clear_days": 14}, own_words="Our words")
    notice = notice_in_force(ada.person.platform)
    assert (notice.version, notice.text.startswith("Our words"), "14 days" in notice.text) == (2, True, True)


def test_presence_only_erases_templates_but_never_under_a_running_check(ada, change):
    abroad = Life(an_exam(), "bobmark")
    attempt = ada.exam.attempts.create(person=ada.person, number=1)
    open_sitting(attempt, Arrival(ada.person.pk, "device", attempt.pk), Basis.CHECKED, watched=True)
    assert "Try again when they have finished" in change("presence_only", **SURE)
    Watch.objects.all().delete()
    assert "required" in change("presence_only")
    assert usable_enrolment(ada.person)

    change("presence_only", **SURE)

    assert (usable_enrolment(ada.person), usable_enrolment(abroad.person)) == (None, abroad.enrolment)
    assert "template" not in notice_in_force(ada.person.platform).text
    change("recognition")
    assert "template" in notice_in_force(ada.person.platform).text


def test_presence_only_computes_no_template(ada, engine, monkeypatch):
    """The same frames are recognised before the switch, which shows that the count would notice."""
    camera, embedded, read = portraits()[0], [], engine.read
    monkeypatch.setattr(engine, "read", lambda *face: embedded.append(face) or read(*face))
    monkeypatch.setattr(references, "ENROLMENTS", GalleryCache(Enrolment, "gallery"))
    monkeypatch.setattr(frames, "current_engine", lambda: engine)

    def sit(attempt):
        watch = Watch.objects.get(sitting__attempt=attempt)
        for second in range(watch.start, watch.start + 8):
            frames.judge_batch([frames.Frame(watch.pk, str(attempt.pk), second, as_live_frame(camera()))], 1e12)
        return Watch.objects.get(pk=watch.pk).marks

    before, after = (ada.exam.attempts.create(person=ada.person, number=number) for number in (1, 2))
    open_sitting(before, Arrival(ada.person.pk, "device", before.pk), Basis.CHECKED, watched=True)
    sit(before)
    assert embedded
    embedded.clear()

    # Set behind the page's back, so that the old template is still there to be misused.
    platform = ada.person.platform
    platform.presence_only = True
    platform.save()
    answer_notice(ada.person, notice_in_force(platform), given=True)
    arrival = Arrival(ada.person.pk, "device", after.pk)
    assert (locate(arrival).stage, locate(arrival).may_try) == (Stage.STAFF, False)
    assert not locate(Arrival(ada.person.pk, "device")).may_try
    go_on(arrival, without_camera=False)
    marks = sit(after)
    assert (len(marks), "n" in marks, embedded) == (8, False, [])
