"""What the record says off the happy path, with the real engine."""

import csv
import io
from dataclasses import replace

import pytest
from django.urls import reverse
from pypdf import PdfReader

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Accommodation, Allowance, Attempt, Basis, Cause, Result, Watch
from proctoring.attempts.references import references_of
from proctoring.attempts.timeline import Mark
from proctoring.enrolment.engine import current_engine
from proctoring.people.models import Role
from proctoring.recognition.judging.identity import compare
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.looking import recognise
from proctoring.recognition.vision.images import read_photo
from proctoring.review import cases
from proctoring.review.queue import Tray, in_tray
from proctoring.review.rates import rates_of
from proctoring.workflows import lms_events
from proctoring.workflows.board import BoardState
from proctoring.workflows.rulings import Ruling, state_of
from proctoring.workflows.sittings import sweep_attempts
from proctoring.workflows.stages import Captured, Stage, begin_try, finish_try, locate
from tests.kit.rows import an_attempt, an_exam, signed_in
from tests.kit.sitter import STAND_IN, STUDENT, gallery_of, portrait_of
from tests.stored_data.lives import FLAG, an_officer, decide

pytestmark = pytest.mark.django_db


def outcome(attempt):
    return attempt.result, attempt.cause


def reject(sitter, enrolment):
    enrolment.refresh_from_db()
    Ruling(sitter.officer, enrolment.pk, state_of(enrolment)).reject()


def listed(tray):
    return list(in_tray(Attempt.objects.all(), tray))


def fails_three_tries(sitter):
    sitter.opens().answers().enrols(STUDENT)
    for _ in range(3):
        assert not sitter.tries(STAND_IN)


def test_one_face_throughout_is_clear(sitter):
    assert outcome(sitter.gets_in().sits(20).submits()) == (Result.CLEAR, "")
    assert dict(sitter.dossier.facts)["Identity checked"] == "At the start, and in the pictures that followed"


def test_enrolling_at_the_quiz_serves_as_the_check_and_a_swap_after_it_is_flagged(sitter):
    assert sitter.opens().answers().tries(STUDENT)
    assert (sitter.sitting.basis, sitter.sits(15).attempt.result) == (Basis.CHECKED, Result.RUNNING)
    assert sitter.sits(8, STAND_IN).submits().result == Result.FLAGGED
    assert sitter.dossier.comings_and_goings[0][1] == "A face was enrolled."


def test_a_poor_picture_confirms_nobody_more_easily_for_having_enrolled_at_the_quiz(sitter):
    assert sitter.opens().answers().tries(STUDENT)
    [known] = references_of(Watch.objects.all()).values()
    image, engine, rules = read_photo(portrait_of(STAND_IN)), current_engine(), DEFAULT_POLICY.identity
    poor = replace(recognise(engine, image, engine.detect(image)[0]), clarity=0.6)
    assert compare(DEFAULT_POLICY, known, State(), poor).usual * rules.usual_share >= rules.highest_usual_need
    assert sitter.submits().checks.get().faces is None


def test_a_second_face_enrolled_in_mid_quiz_is_not_clear_and_both_are_shown(sitter):
    sitter.gets_in().sits(15).answers(given=False).gets_in(STAND_IN).sits(15, STAND_IN)
    assert outcome(sitter.submits()) == (Result.INCOMPLETE, Cause.TWO_ENROLMENTS)
    assert listed(Tray.INCOMPLETE) == [sitter.attempt]
    officer = signed_in(sitter.officer)
    shown = [officer.get(reverse("review:picture", args=[sitter.id, it.key])) for it in sitter.dossier.references]
    assert len({picture.content for picture in shown if picture.status_code == 200}) == 2
    reject(sitter, sitter.person.enrolments.earliest("pk"))
    assert outcome(sitter.attempt) == (Result.INCOMPLETE, Cause.ENROLMENT_REJECTED)


def test_a_check_against_an_enrolment_that_was_replaced_meanwhile_opens_nothing(sitter):
    sitter.opens().answers().enrols(STUDENT)
    slow = begin_try(sitter.place())
    sitter.answers(given=False).answers().enrols(STAND_IN)
    finish_try(sitter.arrival("laptop"), slow, Captured(gallery_of(STUDENT), "", None))
    assert sitter.place().stage is Stage.CHECK


@pytest.mark.parametrize(("face", "result"), [(STAND_IN, Result.FLAGGED), (STUDENT, Result.CLEAR)])
def test_frames_that_a_stall_held_up_are_judged(sitter, face, result):
    sitter.gets_in().sits(60).stalls([STUDENT] * 2 + [face] * 17 + [STUDENT])
    assert sitter.sits(90).submits().result == result


def test_a_swap_in_a_stall_is_flagged_though_the_student_submits_at_once(sitter):
    def submit():
        assert outcome(sitter.submits()) == (Result.INCOMPLETE, Cause.UNJUDGED)

    sitter.gets_in().sits(160).stalls([STUDENT] * 2 + [STAND_IN] * 17 + [STUDENT], meanwhile=submit)
    assert sitter.attempt.result == Result.FLAGGED


def test_withdrawing_before_a_stall_is_judged_does_not_end_clear(sitter):
    sitter.gets_in().sits(100).stalls([STAND_IN] * 12, meanwhile=lambda: sitter.answers(given=False))
    assert outcome(sitter.submits()) == (Result.INCOMPLETE, Cause.UNJUDGED)


def test_one_swap_that_two_connections_deliver_is_one_incident(sitter):
    sitter.gets_in().sits(3).is_offline([STAND_IN] * 10)
    sitter.is_offline([STAND_IN] * 6)
    assert [incident.seconds for incident in sitter.attempt.incidents.all()] == [16]


def test_an_admission_is_for_a_browser_that_is_waiting_now(sitter):
    sitter.opens().answers(given=False).waits(120)
    seen = sitter.row
    assert (seen.state, seen.minutes_lost) == (BoardState.STUCK, 2)
    sitter.closes()
    sitter.waits(300)
    assert (sitter.row.state, sitter.row.minutes_lost, sitter.row.offer) == (BoardState.AWAY, 2, None)
    assert sitter.vouch(seen.offer) == 0
    assert sitter.opens("another").place("another").stage is Stage.STAFF
    assert sitter.vouch(seen.offer) == 0
    assert sitter.vouch() == 1
    assert [sitter.place(device).stage for device in ("another", "laptop")] == [Stage.SITTING, Stage.STAFF]


def test_nobody_is_admitted_while_two_browsers_wait(sitter):
    sitter.opens().answers(given=False).opens("another")
    assert (sitter.row.offer, "several browsers" in sitter.row.remark) == (None, True)


def test_a_browser_whose_web_process_died_stops_waiting(sitter):
    sitter.opens().open.clear()
    sitter.waits(21)
    assert sitter.row.state is BoardState.AWAY


def test_a_second_browser_that_came_and_went_leaves_the_student_sitting(sitter):
    seen = sitter.gets_in().sits(10).opens("phone").row
    assert "second browser" in seen.remark
    sitter.closes("phone")
    assert (sitter.row.state, sitter.vouch(seen.offer)) == (BoardState.SITTING, 0)
    assert sitter.submits().result == Result.CLEAR


def test_an_admission_hides_no_rejection_of_the_enrolment(sitter):
    sitter.gets_in().sits(10).opens("phone").vouch()
    assert sitter.sits(10).submits().result == Result.CONFIRMED
    reject(sitter, sitter.person.enrolments.get())
    assert outcome(sitter.attempt) == (Result.INCOMPLETE, Cause.ENROLMENT_REJECTED)


def test_an_admission_at_the_end_does_not_cover_a_sitting_that_was_barely_watched(sitter):
    sitter.gets_in().sits(5).waits(50)
    sitter.opens("phone").vouch()
    assert outcome(sitter.sits(5).submits()) == (Result.INCOMPLETE, Cause.GAPS)


def test_a_confirmation_covers_only_the_sittings_that_the_board_showed(sitter):
    seen = sitter.opens().answers(given=False).goes_on().row
    sitter.closes()
    sitter.opens("another").goes_on("another").submits()
    assert (sitter.vouch(seen.offer), "in 2 browsers" in sitter.row.remark) == (0, True)
    assert (sitter.vouch(), sitter.attempt.result) == (1, Result.CONFIRMED)


@pytest.mark.parametrize("decisions", [["cleared"], ["referred"], ["referred", "upheld"]])
def test_what_officers_have_ruled_on_is_no_longer_to_confirm(sitter, decisions):
    sitter.opens().answers(given=False).goes_on().submits()
    seen = sitter.row
    for kind in decisions:
        decide(sitter.officer, sitter.attempt, kind)
    assert (sitter.row.offer, sitter.vouch(seen.offer), sitter.attempt.result) == (None, 0, Result.INCOMPLETE)


def test_the_board_says_away_once_the_browser_has_closed(sitter):
    assert sitter.gets_in().sits(3).row.state is BoardState.SITTING
    sitter.closes()
    assert sitter.row.state is BoardState.AWAY
    assert sitter.opens().row.state is BoardState.SITTING


def test_a_reply_on_a_referred_case_is_work_until_an_officer_has_dealt_with_it():
    attempt = an_attempt(incidents=FLAG)
    decide(officer := an_officer(attempt.exam.course), attempt, "referred")
    cases.reply(attempt.pk, "explanation", "I have a doctor's note.")
    assert listed(Tray.WAITING) == listed(Tray.REFERRED) == [attempt]
    assert "Keep it referred" in signed_in(officer).get(reverse("review:attempt", args=[attempt.pk])).text
    decide(officer, attempt, "referred", "Passed on to the panel.")
    assert (listed(Tray.WAITING), listed(Tray.REFERRED)) == ([], [attempt])


def test_flag_rates_count_cases_that_were_upheld_with_no_flag():
    officer = an_officer((exam := an_exam()).course)
    decide(officer, opened := an_attempt(exam), "opened")
    for attempt in (opened, an_attempt(exam, basis=Basis.DECLINED), an_attempt(exam, incidents=FLAG)):
        for kind in ("referred", "upheld"):
            decide(officer, attempt, kind)
    tally = rates_of(Attempt.objects.all()).overall
    assert (tally.upheld, tally.upheld_unflagged, tally.undecided) == (1, 2, 0)


@pytest.mark.parametrize("basis", [Basis.DECLINED, Basis.NO_CAMERA, Basis.ARRANGED])
def test_the_page_and_the_pdf_say_that_no_check_was_passed(basis):
    attempt = an_attempt(basis=basis, marks="")
    officer = signed_in(an_officer(attempt.exam.course))
    page, pdf = (officer.get(reverse(f"review:{name}", args=[attempt.pk])) for name in ("attempt", "case-file"))
    assert "<dt>Identity checked</dt><dd>No check was passed</dd>" in page.text
    assert "No check was passed" in PdfReader(io.BytesIO(pdf.content)).pages[0].extract_text()


def test_an_admitted_face_is_watched_against_itself_beside_the_enrolment_and_the_failed_tries(sitter):
    fails_three_tries(sitter)
    sitter.vouch()
    assert sitter.sits(30, STAND_IN).submits().result == Result.CONFIRMED
    dossier = sitter.dossier
    facts = dict(dossier.facts)
    assert facts["Identity checked"] == "By staff, with no face check; the face was compared with itself"
    assert facts["Enrolment"].startswith("Not confirmed")
    assert [picture.caption for picture in dossier.references] == ["Enrolment", "First seen"]
    assert [picture.caption for picture in dossier.check_pictures] == ["Failed try"] * 3
    totals = dossier.timeline.totals()
    assert (totals[Mark.MATCH] >= 25, totals[Mark.MISMATCH]) == (True, 0)


def test_a_swap_after_an_admission_is_flagged(sitter):
    fails_three_tries(sitter)
    sitter.vouch()
    assert sitter.sits(15, STAND_IN).sits(15, STUDENT).submits().result == Result.FLAGGED
    [episode] = sitter.dossier.episodes
    assert (episode.incident.kind, episode.reference.caption) == ("different_person", "First seen")
    assert "the face first seen" in episode.remark


def test_a_face_that_nobody_compared_is_not_said_to_be_out_of_sight(sitter):
    platform = sitter.person.platform
    platform.presence_only = True
    platform.save()
    assert sitter.opens().answers().row.state is BoardState.WAITING
    sitter.goes_on().sits(10).submits()
    assert sitter.dossier.timeline.totals() == {Mark.PRESENT: 10}
    assert sitter.dossier.references == []


def test_a_short_restart_is_our_failure_and_no_poor_connection(sitter):
    sitter.gets_in().sits(10).outlasts_a_restart(12)
    assert outcome(sitter.sits(10).submits()) == (Result.INCOMPLETE, Cause.OURS)
    assert sitter.dossier.timeline.totals()[Mark.GAP] == 0


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ([STUDENT] * 108, (Result.INCOMPLETE, Cause.OFFLINE)),
        ([STUDENT] * 50 + [STAND_IN] * 20, (Result.FLAGGED, "")),
    ],
)
def test_time_offline_flags_only_for_what_the_kept_pictures_show(sitter, faces, expected):
    sitter.gets_in().sits(10).is_offline(faces)
    assert outcome(sitter.sits(10).submits()) == expected


def test_a_minute_offline_is_never_clear_however_long_the_attempt():
    assert outcome(an_attempt(marks="m" * 3000 + "l" * 60 + "m")) == (Result.INCOMPLETE, Cause.OFFLINE)


def test_a_launch_that_leads_to_nothing_is_in_no_list_and_is_deleted_in_the_end(sitter, clock):
    sitter.gets_in().sits(5).submits()
    looked = lms_events.attempt_to_sit(sitter.exam, sitter.person, 2)
    staff = signed_in(sitter.instructor, sitter.exam.course, Role.INSTRUCTOR)
    for url in (
        reverse("teaching:exam", args=[sitter.exam.pk]),
        reverse("review:results", args=[sitter.exam.pk, "csv"]),
    ):
        shown = staff.get(url).getvalue().decode()
        assert (str(sitter.id) in shown, str(looked.pk) in shown) == (True, False)
    clock.second += 25 * 3600
    sweep_attempts()
    assert list(Attempt.objects.all()) == [sitter.attempt]


def test_the_export_gives_the_seconds_that_were_allowed_too():
    attempt = an_attempt(marks="m" * 200 + "n" * 70, incidents=[("absent", 200, 70)], allowances=[Allowance.BREAKS])
    staff = signed_in(an_officer(attempt.exam.course))
    export = staff.get(reverse("review:results", args=[attempt.exam_id, "csv"])).getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(export))
    assert (row["Absent (seconds)"], row["Allowed, and so not flagged"], row["Result"]) == ("70", "Absent", "Clear")


def test_no_biometrics_leads_to_no_enrolment_and_is_not_stuck(sitter):
    Accommodation.objects.create(person=sitter.person, exam=sitter.exam, allowance=Allowance.NO_BIOMETRICS)
    assert locate(Arrival(sitter.person.pk, "laptop")).stage is Stage.STAFF
    assert (sitter.opens().row.state, sitter.row.remark) == (BoardState.WAITING, "No face check, by arrangement")
