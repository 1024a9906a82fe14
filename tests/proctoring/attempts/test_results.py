import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Allowance, Attempt, Basis, Cause, Heard, Outage, Result, Sitting
from proctoring.attempts.models.incident_kinds import KINDS
from proctoring.attempts.outages import beat
from proctoring.attempts.record import timeline_of
from proctoring.attempts.timeline import Mark, moment_of
from proctoring.people.models import Role
from proctoring.recognition.judging.verdicts import DOUBTS, INCIDENTS, IncidentKind, Rule
from proctoring.workflows import lms_events
from proctoring.workflows.results import refresh_result
from proctoring.workflows.sittings import excuse_lost_camera, is_leasable, open_sitting, sweep_sittings
from proctoring.workflows.vouching import confirm_sittings
from tests.kit.rows import START, a_person, an_attempt, an_exam

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("made", "result", "cause"),
    [
        ({"marks": "m" * 80 + "u" * 20}, Result.CLEAR, ""),
        ({"marks": "m" * 50 + "u" * 50}, Result.INCOMPLETE, Cause.SELDOM_SEEN),
        ({"marks": ("m" * 40 + " " * 10) * 10}, Result.INCOMPLETE, Cause.GAPS),
        ({"marks": ("m" + " " * 25) * 10}, Result.INCOMPLETE, Cause.GAPS),
        ({"marks": "m" * 50 + "e" * 500}, Result.INCOMPLETE, Cause.OURS),
        ({"marks": "m" * 40 + "eeeexeeeeexeeeee" + "m" * 40}, Result.INCOMPLETE, Cause.MISMATCH_OPEN),
        ({"marks": "m" * 90 + "xeee"}, Result.INCOMPLETE, Cause.MISMATCH_OPEN),
        ({"marks": "m" * 90 + "eeex" + " " * 70 + "m"}, Result.FLAGGED, Cause.MISMATCH_OPEN),
        ({"marks": "m" * 10 + "eeexxxx", "incidents": [("different_person", 13, 4)]}, Result.FLAGGED, ""),
        ({"marks": "m" * 90 + "xu" + "e" * 20 + "m"}, Result.INCOMPLETE, Cause.MISMATCH_OPEN),
        ({"marks": "m" * 90 + "eexeexeem"}, Result.INCOMPLETE, Cause.MISMATCH_OPEN),
        ({"marks": "m" * 40 + "exe" + "m" * 40}, Result.CLEAR, ""),
        ({"marks": "m" * 40 + "xm" + "e" * 10 + "m" * 40}, Result.CLEAR, ""),
        ({"marks": ""}, Result.INCOMPLETE, Cause.SELDOM_SEEN),
        ({"marks": "m" * 3000 + " " * 60 + "m"}, Result.FLAGGED, ""),
        ({"marks": "m" * 3000 + " " * 100, "abandoned": True}, Result.INCOMPLETE, Cause.ABANDONED),
        ({"started_at": None}, Result.INCOMPLETE, Cause.START_UNKNOWN),
        ({"ended_at": None}, Result.INCOMPLETE, Cause.END_UNKNOWN),
        ({"saved_elsewhere": True}, Result.INCOMPLETE, Cause.SAVED_ELSEWHERE),
        ({"basis": Basis.CHECKS_FAILED}, Result.INCOMPLETE, Cause.CHECKS_FAILED),
        ({"basis": Basis.DECLINED, "marks": " " * 900}, Result.INCOMPLETE, Cause.DECLINED),
        ({"start_only": True, "marks": " " * 900}, Result.CLEAR, ""),
        ({"incidents": [("different_person", 10, 5)]}, Result.FLAGGED, ""),
        ({"incidents": [("absent", -90, 91)]}, Result.CLEAR, ""),
        ({"incidents": [("extra_face", 100, 20)]}, Result.CLEAR, ""),
        ({"incidents": [("extra_face", 10, 20)], "allowances": [Allowance.COMPANY]}, Result.CLEAR, ""),
        ({"incidents": [("different_person", 10, 20)], "allowances": list(Allowance)}, Result.FLAGGED, ""),
        (
            {"marks": "m" * 40 + "n" * 60, "incidents": [("absent", 40, 60)], "allowances": [Allowance.BREAKS]},
            Result.CLEAR,
            "",
        ),
        (
            {"marks": "u" * 200, "incidents": [("unverified", 0, 200)], "allowances": [Allowance.COVERED_FACE]},
            Result.INCOMPLETE,
            Cause.SELDOM_SEEN,
        ),
    ],
)
def test_the_result_follows_from_the_record(made, result, cause):
    attempt = an_attempt(**made)
    assert (attempt.result, attempt.cause) == (result, cause)


def test_clear_on_an_unconfirmed_enrolment_says_so():
    assert an_attempt().qualification == "Same person throughout; identity not confirmed"


stretches = st.lists(st.tuples(st.sampled_from("mmmuxn e"), st.integers(1, 90)), max_size=6)


@settings(max_examples=40)
@given(stretches.map(lambda parts: "".join(letter * count for letter, count in parts)))
def test_our_failure_never_flags_and_never_passes_for_a_match(marks):
    attempt = an_attempt(marks=marks)
    assert attempt.result != Result.CLEAR or marks.count("m") >= 0.7 * len(marks) > 0
    assert (attempt.result == Result.FLAGGED) == (" " * 60 in marks)


def test_frames_that_arrived_and_were_never_judged_are_ours():
    attempt = an_attempt(marks="m" * 20 + " " * 200)
    Heard.objects.create(sitting=attempt.sittings.get(), start=START, end=START + 220)
    assert timeline_of(attempt).totals() == {Mark.MATCH: 20, Mark.ERROR: 200}
    assert refresh_result(attempt.pk).cause == Cause.OURS


def test_frames_that_do_not_decode_are_a_gap_and_not_our_failure():
    attempt = an_attempt(marks="m" * 20 + "." * 200)
    Heard.objects.create(sitting=attempt.sittings.get(), start=START, end=START + 220)
    assert refresh_result(attempt.pk).incidents.get().kind == "unmonitored"


def test_a_silence_of_every_web_process_is_an_outage():
    for second in (0, 5, 10, 300, 305):
        beat(START + second)
    assert list(Outage.objects.values_list("start", "end")) == [(START + 10, START + 300)]
    assert an_attempt(marks="m" * 10 + " " * 292 + "m" * 3).cause == Cause.OURS


def test_a_swap_ranks_above_a_long_absence():
    swap, absence = (an_attempt(incidents=[incident]) for incident in [("different_person", 1, 3), ("absent", 1, 90)])
    assert swap.severity > absence.severity


def sitting_since(seconds, basis=Basis.CHECKED, watched=True):
    exam = an_exam()
    attempt = lms_events.reported_attempt(exam, a_person(exam.course), 1, "7")
    sitting = open_sitting(attempt, Arrival(attempt.person_id, "laptop", lms_session="login"), basis, watched=watched)
    sitting.opened_at = moment_of(time.time() - seconds)
    sitting.save()
    return lms_events.confirm(attempt, started_at=sitting.opened_at), sitting


def test_the_sweep_records_a_silent_browser_and_in_the_end_closes_its_sitting():
    quiet, gone = sitting_since(100)[0], sitting_since(700)[0]
    declined = sitting_since(700, Basis.DECLINED, watched=False)[0]
    sweep_sittings()
    states = [Attempt.objects.values_list("result", "sittings__closure").get(pk=a.pk) for a in (quiet, gone, declined)]
    assert states == [(Result.FLAGGED, ""), (Result.FLAGGED, Sitting.Closure.ABANDONED), (Result.RUNNING, "")]


def test_no_sitting_outlasts_twelve_hours():
    attempt, _ = sitting_since(12 * 3600 + 1, Basis.DECLINED, watched=False)
    sweep_sittings()
    assert attempt.sittings.get().closure == Sitting.Closure.TOO_LONG
    assert not is_leasable(attempt, "login")


def test_the_sweep_abandons_nobody_for_our_outage():
    beat(int(time.time()) - 700)
    attempt, _ = sitting_since(700)
    beat(int(time.time()))
    sweep_sittings()
    assert is_leasable(attempt, "login")
    assert not attempt.incidents.exists()


def test_a_lost_camera_is_excused_only_after_a_minute():
    assert not excuse_lost_camera(sitting_since(20)[1])
    attempt, sitting = sitting_since(65)
    assert not is_leasable(attempt, "login")
    assert excuse_lost_camera(sitting)
    assert is_leasable(attempt, "login")
    assert refresh_result(attempt.pk).cause == Cause.NO_CAMERA


def test_staff_vouch_for_what_has_happened_and_not_for_a_later_device():
    attempt, _ = sitting_since(30, Basis.DECLINED, watched=False)
    confirm_sittings(attempt, a_person(attempt.exam.course, Role.INSTRUCTOR), "")
    open_sitting(attempt, Arrival(attempt.person_id, "another"), Basis.NO_CAMERA, watched=False)
    assert lms_events.confirm(attempt, ended_at=moment_of(time.time())).result == Result.INCOMPLETE
    assert confirm_sittings(attempt, a_person(attempt.exam.course, Role.INSTRUCTOR), "").result == Result.CONFIRMED


def test_every_kind_of_incident_has_its_row_and_keeps_the_rank_that_is_stored():
    assert KINDS.keys() == set(IncidentKind)
    assert INCIDENTS.keys() | DOUBTS.keys() == set(Rule)
    stored = {"different_person": 6, "spoof": 5, "unverified": 4, "extra_face": 3, "unmonitored": 2, "absent": 1}
    assert {kind: KINDS[kind].rank for kind in stored} == stored


def test_a_launch_has_begun_once_it_has_a_try_or_a_result():
    idle, tried, sat = an_attempt(), an_attempt(), an_attempt()
    Attempt.objects.exclude(pk=sat.pk).update(result=Result.NOT_STARTED)
    idle.checks.all().delete()
    tried.checks.create()
    assert set(Attempt.objects.begun()) == {tried, sat}
