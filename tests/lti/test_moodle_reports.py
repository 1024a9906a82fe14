"""Groups, switches, resets and polls, as the Moodle plugin sends them."""

import time
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from lti import claims as names
from lti.group_claims import GROUPS
from lti.reports import act_on_waiting_reports
from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.models import Attempt, Cause, Exam, Result
from proctoring.attempts.timeline import moment_of
from proctoring.audit.models import Action, Entry
from proctoring.people.models import Platform, Role, StaffAccess
from tests.kit.platform import INSTRUCTOR, SigningPlatform
from tests.kit.rows import a_person, signed_in
from tests.stored_data.lives import days_later

pytestmark = pytest.mark.django_db
DAY = 86400


@pytest.fixture
def lms():
    return SigningPlatform(product="moodle")


def ago(seconds):
    return int(time.time()) - seconds


def sat(lms, student="student-1", attempt="7", **facts):
    about = {"sub": student, "name": f"Name of {student}", "attempt_id": attempt}
    lms.report("started", at=ago(600), **about, **facts)
    lms.report("ended", at=ago(300), started_at=ago(600), **about)


def open_results(lms, client, groups=None, manage="false"):
    custom = {"sameface_manage": manage, "sameface_acting": "false", "sameface_exam": "quiz-1"}
    return lms.launch(client, {"sub": "tutor", names.ROLES: [INSTRUCTOR], names.CUSTOM: custom, GROUPS: groups}).url


def test_without_word_of_groups_only_editing_teachers_see_results(lms, client):
    sat(lms)
    page = client.get(open_results(lms, client)).text
    assert ("Name of student-1" in page, "You see no students here" in page) == (False, True)
    assert "Name of student-1" in client.get(open_results(lms, client, manage="true")).text


def test_an_upgrade_limits_the_sessions_of_non_editing_teachers_who_are_signed_in(lms):
    sat(lms)
    exam = Exam.objects.get()
    staff = [signed_in(a_person(exam.course, role), exam.course, role) for role in (Role.ASSISTANT, Role.INSTRUCTOR)]
    import_module("lti.migrations.0004_moodle_staff").limit_moodle_staff(apps, None)
    assert ["Name of student-1" in client.get(f"/exams/{exam.pk}/").text for client in staff] == [False, True]


def test_a_roster_moves_students_between_groups_and_ends_a_role(lms, client):
    sat(lms)
    url = open_results(lms, client, {"in": ["a"], "sees": ["a"]})
    staff = {"tutor": {"role": "assistant", "sees": ["a"]}}
    for groups, seen in [({"a": ["student-1", "unknown"]}, 1), ({"b": ["student-1"]}, 0)]:
        lms.report("roster", staff=staff, groups=groups)
        assert ("Name of student-1" in client.get(url).text) == seen
        assert sum(lms.report("counts", {GROUPS: {"sees": ["a"]}}).json()["counts"].values()) == seen
    lms.report("roster", staff={"tutor": {"role": None}}, groups={})
    assert client.get(url).status_code == 404
    assert [course["staff"] for course in lms.report("poll").json()["courses"]] == [[]]


@pytest.mark.parametrize("groups", [["a"], {"a": "student-1"}, {"a": [1]}, None])
def test_a_malformed_roster_is_refused_and_changes_nothing(lms, client, groups):
    url = open_results(lms, client, {"in": [], "sees": None})
    assert lms.report("roster", staff={"tutor": {"role": None}}, groups=groups).status_code == 400
    assert client.get(url).status_code == 200


def test_a_role_lasts_only_as_long_as_its_course_is_polled(lms, client):
    url = open_results(lms, client, {"in": [], "sees": None})
    (before,) = lms.report("poll").json()["courses"]
    sat(lms)
    (after,) = lms.report("poll").json()["courses"]
    assert (after["id"], after["staff"], after["version"] != before["version"]) == ("course-1", ["tutor"], True)
    StaffAccess.objects.update(launched_at=timezone.now() - timedelta(days=1))
    Exam.objects.update(enabled=False)
    assert (lms.report("poll").json()["courses"], client.get(url).status_code) == ([], 404)


@pytest.mark.parametrize(
    ("event", "claims", "cause"),
    [("switched", {"enabled": False}, Cause.PROCTORING_OFF), ("opened", {"open_until": 2**32}, Cause.OPENED_TO_ALL)],
)
def test_taking_the_gate_away_in_mid_attempt_flags_nobody_and_is_logged(lms, event, claims, cause):
    lms.report("started", at=ago(600))
    lms.report(event, at=ago(590), by={"sub": "teacher", "name": "A Teacher"}, **claims)
    lms.report("started", at=ago(600), opened_to_all=False)
    lms.report("ended", started_at=ago(600))
    assert Attempt.objects.values_list("result", "cause").get() == (Result.INCOMPLETE, cause)
    assert Entry.objects.get(action=Action.CHANGED_SETTINGS).actor.name == "A Teacher"


def test_open_to_everyone_lapses_by_itself(lms):
    for until, is_open in [(ago(-100), True), (ago(10), False), (None, False)]:
        lms.report("opened", at=ago(20), open_until=until)
        assert Exam.objects.get().is_open_to_all == is_open


def test_a_reset_parts_the_cohorts_though_reports_come_twice_and_late(lms):
    lms.report("started", at=ago(600), attempt_id="old")
    Exam.objects.update(start_only=True)
    lms.report("started", at=ago(50), attempt_id="new")
    for _ in range(2):
        lms.report("reset", at=ago(100))
    lms.report("ended", at=ago(300), started_at=ago(600), attempt_id="old")
    old, new = Exam.objects.order_by("pk")
    assert (old.removal, old.enabled, old.attempts.get().lms_id) == (Exam.Removal.RESET, False, "old")
    assert (new.lms_id, new.enabled, new.start_only, new.attempts.get().lms_id) == ("quiz-1", True, True, "new")


def test_deleting_a_quiz_ends_its_attempts_and_keeps_them(lms):
    lms.report("started", at=ago(30))
    lms.report("deleted", at=(deleted := ago(5)))
    assert Exam.objects.values_list("enabled", "removal").get() == (False, Exam.Removal.DELETED)
    assert abs(Attempt.objects.get().ended_at - moment_of(deleted)) < timedelta(seconds=10)


def times(opens_in, lasts=3600, limit=1800):
    return {"opens_at": ago(-opens_in), "closes_at": ago(-opens_in - lasts), "time_limit": limit}


def test_a_quizs_times_are_kept_as_stated_and_repeated_in_the_poll(lms):
    for event, said in [("switched", times(DAY)), ("scheduled", {"opens_at": 0, "closes_at": 5, "time_limit": 0})]:
        lms.report(event, enabled=True, times=said)
        assert lms.report("poll").json()["times"] == {"quiz-1": list(said.values())}
    lms.report("switched", enabled=True)  # as an older plugin does
    assert Exam.objects.values_list("opens_at", "closes_at", "time_limit").get() == (None, moment_of(5), None)
    assert lms.report("scheduled", times={"opens_at": "soon"}).status_code == 400


@pytest.mark.parametrize(
    ("opens_in", "lasts", "asked"),
    [(DAY, 3600, True), (-9 * DAY, 10 * DAY, True), (-3 * DAY, 3600, False)],
)
def test_a_class_list_is_asked_for_only_until_the_exam_closes(lms, opens_in, lasts, asked):
    lms.report("switched", enabled=True, times=times(opens_in, lasts))
    assert [course["exams"] for course in lms.report("poll").json()["courses"]] == [["quiz-1"]] * asked


def test_a_class_list_fills_the_course_though_nobody_has_opened_sameface(lms):
    sat(lms)
    WaitingAccommodation.objects.create(platform=lms.platform, student_number="b2", allowance="no_biometrics")
    students = {
        "student-1": {"name": "One", "email": "one@example.org"},
        "student-2": {"name": "Two", "email": "two@example.org", "lis_person_sourcedid": "B2"},
        "student-3": {"name": "Three"},
    }
    lms.report("students", students=students)
    for name in ("Old name", "Room 1"):
        roster = {"groups": {"a": ["student-2", "9"]}, "group_names": {"a": name}, "staff": {}}
        lms.report("roster", enrolled=["student-1", "student-2", "9"], **roster)
    course = Exam.objects.get().course
    assert sorted(course.memberships.values_list("person__email", flat=True)) == ["one@example.org", "two@example.org"]
    assert list(course.group_names.values_list("group", "name")) == [("a", "Room 1")]
    assert course.group_members.get().person.accommodations.get().allowance == "no_biometrics"
    for bad in (["a"], {"a": "b"}, {"": {}}, {str(number): {} for number in range(1001)}):
        assert lms.report("students", students=bad).status_code == 400


def test_the_outage_switch_is_logged_shown_to_staff_and_blames_no_instructor(lms, client):
    lms.report("started", at=ago(600))
    lms.report("site_opened", at=ago(590), open_until=ago(-600), by={"sub": "office", "name": "Exam Office"})
    act_on_waiting_reports()
    lms.report("ended", started_at=ago(600))
    sat(lms, "student-2", site_opened=True)
    assert set(Attempt.objects.values_list("result", "cause")) == {(Result.INCOMPLETE, Cause.SITE_OPENED)}
    assert Entry.objects.get(action=Action.CHANGED_SETTINGS).actor.name == "Exam Office"
    url = open_results(lms, client, manage="true")
    assert ("The outage switch is on until" in client.get(url).text, "instructor had" in client.get(url).text) == (1, 0)
    lms.report("site_opened")
    act_on_waiting_reports()
    assert "The outage switch is on until" not in client.get(url).text


@pytest.mark.parametrize(("event", "opened"), [("site_opened", Platform), ("opened", Exam)])
@pytest.mark.parametrize("in_a_rush", [False, True])
def test_a_gate_that_is_put_back_early_holds_before_any_worker_has_run(lms, event, opened, in_a_rush):
    lms.report(event, open_until=ago(-600))
    act_on_waiting_reports()
    assert opened.objects.get().is_open_to_all
    if in_a_rush:
        lms.report("started", ahead=100)
    lms.report(event)
    assert not opened.objects.get().is_open_to_all
    act_on_waiting_reports()
    assert Entry.objects.filter(action=Action.CHANGED_SETTINGS).count() == 2


def test_the_outage_switch_expires_with_no_report_and_its_end_is_not_undone_by_a_start_that_waited(lms):
    lms.report("site_opened", open_until=ago(-600))
    act_on_waiting_reports()
    with days_later(0.01):
        assert not Platform.objects.get().is_open_to_all
    lms.report("site_opened", open_until=ago(-900))
    lms.report("site_opened")
    act_on_waiting_reports()
    assert not Platform.objects.get().is_open_to_all


def test_an_officer_comes_in_from_outside_any_course(lms, client):
    launch = {names.CONTEXT: None, names.ROLES: [], names.CUSTOM: {"sameface_page": "home", "sameface_acting": "false"}}
    lms.launch(client, launch)
    assert lms.report("poll").json()["granted"] == []
    lms.platform.persons.get().grants.create(kind="officer")
    assert lms.report("poll").json()["granted"] == ["student-1"]
    assert client.get(lms.launch(client, launch).url).url == reverse("review:queue")
    assert not lms.platform.courses.exists()
