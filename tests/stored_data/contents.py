"""What a fixture holds, and what the product makes of it."""

import hashlib
import io
from datetime import timedelta
from zipfile import ZipFile

from django.contrib.auth.models import User

from lti.keys import tool_signer
from lti.models import Registration, WaitingReport
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt, Basis, Check, Snapshot, Watch
from proctoring.attempts.record import timeline_of
from proctoring.enrolment.consent import has_consented
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.people.groups import GroupLimit, name_groups, set_groups
from proctoring.people.models import Person, Role
from proctoring.planning.models import ListArrival, WorkerCount
from proctoring.planning.reminders import set_days_ahead
from proctoring.privacy import receipts
from proctoring.privacy.export import export
from proctoring.privacy.models import Request
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.state import State
from proctoring.vault import files
from proctoring.vault.inspection import open_everything
from proctoring.vault.models import Authenticator
from proctoring.vault.proofs import verify_keys
from proctoring.workflows import erasure, lms_events, messaging
from proctoring.workflows.consent import answer_notice, notice_in_force, wording_of
from proctoring.workflows.exam_settings import set_defaults
from proctoring.workflows.platform_settings import set_branding, set_openings
from proctoring.workflows.results import refresh_result
from proctoring.workflows.roster import note_reading, note_staff
from proctoring.workflows.second_looks import note_camera
from proctoring.workflows.sittings import open_sitting
from tests.kit.rows import a_course, an_exam
from tests.stored_data.lives import FLAG, Life, an_officer, decide, random_gallery


def fill():
    exam = an_exam()
    officer = an_officer(exam.course, name="Officer")
    sitter = Life(exam, "A").does_everything(officer)
    attempt = exam.attempts.create(person=sitter.person, number=3)
    check = attempt.checks.create(passed=True, refusal="", faces=random_gallery("check").to_bytes())
    open_sitting(attempt, Arrival(sitter.person.pk, "device", attempt.pk), Basis.CHECKED, watched=True, check=check)
    referred = Life(exam, "B")
    decide(officer, referred.sits(FLAG), "referred")
    erasure.ask(referred.person, Request.Kind.WITHDRAWAL, referred.person)
    erasure.ask(Life(exam, "C").person, Request.Kind.ERASURE, None)
    set_days_ahead(exam.course.platform, 7, officer)
    ListArrival.objects.create(course=exam.course, at=attempt.created_at)
    WorkerCount.objects.create(frames=2, checks=2)
    tool_signer()
    registration = Registration.objects.create(platform=exam.course.platform, issuer="https://lms.example.org")
    WaitingReport.objects.create(registration=registration, claims=b'{"event": "ended"}')
    sitting = attempt.sittings.get()
    for camera in ("Built in", "Virtual"):
        note_camera(sitting, camera)
    note_staff(exam.course, officer, Role.ASSISTANT, GroupLimit(["1"], {exam.lms_id: None}))
    set_groups(exam.course, {sitter.person.pk: ["1"]})
    name_groups(exam.course, {"1": "Hall A"})
    lms_events.note_times(exam, lms_events.Times(attempt.created_at, None, timedelta(hours=1)))
    lms_events.open_site(exam.course.platform, attempt.created_at, attempt.created_at + timedelta(hours=1), officer)
    messaging.ask_for_help(attempt.pk, "A question")
    messaging.answer(attempt, officer, "An answer", read_to=0)
    messaging.announce(exam, officer, ["1"], "An announcement")
    messaging.conversations([attempt.pk])
    waiting = attempt.browsers.create(device="another", waiting_since=attempt.created_at, stuck=Basis.DECLINED)
    Snapshot.objects.create(browser=waiting, image=files.save(b"A picture to admit by"))
    administrator, platform = User.objects.create_user("administrator", is_staff=True), exam.course.platform
    Authenticator.objects.create(user=administrator)
    set_branding(platform, administrator, "data:image/jpeg;base64,", institution="A college", support="A desk")
    set_defaults(platform, administrator, {"waits_for_staff": True}, ["waits_for_staff"])
    note_reading(sitter.person, ["es_mx", "en"], "America/Bogota")
    with sitter.person.reader().reading():
        answer_notice(sitter.person, notice_in_force(platform), True, wording_of(notice_in_force(platform)))
    set_openings(a_course().platform, administrator, {"fr": "Une ouverture"})


def read():
    """Nothing here depends on today's date."""
    verify_keys()
    faults = list(open_everything())
    ended = Attempt.objects.exclude(ended_at=None).order_by("person", "number")
    return {
        "opened": faults.count(""),
        "faults": list(filter(None, faults)),
        "people": {person.name: _of(person) for person in Person.objects.all()},
        "results": [refresh_result(attempt.pk).result for attempt in ended],
        "matched seconds": [timeline_of(attempt).totals()["m"] for attempt in ended],
        "cases": [attempt.case.state for attempt in ended.exclude(case=None)],
        "checks": [_engine_and_size(faces) for faces in Check.objects.values_list("faces", flat=True) if faces],
        "frames watched": [State.from_bytes(watch.state).frames for watch in Watch.objects.all()],
        "receipts": sorted(receipt.kind for _, data in receipts.filed() for receipt in receipts.read(data)),
        "signing key": hashlib.sha256(tool_signer().public_jwk["n"].encode()).hexdigest(),
    }


def _of(person):
    enrolment, archive = usable_enrolment(person), ZipFile(io.BytesIO(export(person, None)))
    pictures = [archive.read(name) for name in archive.namelist() if name.endswith(".jpg")]
    return {
        "consented": has_consented(person),
        "gallery": enrolment and _engine_and_size(enrolment.gallery),
        "pictures": [hashlib.sha256(picture).hexdigest()[:12] for picture in pictures],
    }


def _engine_and_size(stored):
    gallery = Gallery.from_bytes(stored)
    return [gallery.engine, gallery.clarity, *gallery.templates.shape, round(float(gallery.templates.sum()), 2)]
