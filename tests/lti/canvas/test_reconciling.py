from datetime import timedelta

import pytest
import requests
from django.utils import timezone

from lti.access_codes.switching import Trouble
from lti.adapters.canvas import CanvasAdapter
from lti.canvas import quiz_apis, tasks
from lti.canvas.failures import Failure
from lti.canvas.models import Connection, Quiz, Token
from proctoring.attempts.models import Attempt, Basis, Cause, Chunk, Heard, Result
from proctoring.attempts.timeline import second_of
from proctoring.workflows.sittings import sweep_sittings
from tests.lti.canvas.fake.http import Reply
from tests.lti.canvas.fake.rest import THROTTLED
from tests.lti.canvas.school import compared, row_of

NOW = timezone.now().replace(microsecond=0)


def at(minutes):
    """Minutes into a morning that began two hours ago, when proctoring was switched on."""
    return NOW - timedelta(minutes=120 - minutes)


@pytest.fixture
def proctor(teacher):
    def proctor(kind, **fields):
        quiz = teacher.proctor(kind, **fields)
        Quiz.objects.update(on_since=at(0), reconciled_at=at(0), code_read_at=at(0))
        return quiz

    return proctor


@pytest.fixture
def student(school, teacher):
    return school.canvas.enrol(teacher.course)


@pytest.fixture
def watch(school):
    def watch(quiz, user, first, last, another=False):
        """The student comes through Sameface and is recognised from one minute to another. The sitting stays open."""
        page = school.follow_link(quiz, user)
        if "Have you submitted" in page.text:
            page.client.post(page.request["PATH_INFO"], {"another": ""} if another else {})
        attempt = school.person(user).attempts.latest("created_at")
        Attempt.objects.filter(pk=attempt.pk, sittings=None).update(created_at=at(first))
        sitting = attempt.sittings.create(basis=Basis.CHECKED, watched=True, device="laptop", opened_at=at(first))
        Chunk.objects.create(sitting=sitting, start=second_of(at(first)), marks="m" * 60 * (last - first))
        Heard.objects.create(sitting=sitting, start=second_of(at(first)), end=second_of(at(last)))
        return attempt

    return watch


def results(attempts):
    return [(attempt.number, attempt.result) for attempt in attempts]


def unmonitored(attempt):
    return [incident.seconds for incident in attempt.incidents.filter(kind="unmonitored", standing="counts")]


def test_a_watched_attempt_is_clear_and_a_window_closed_just_after_submitting_costs_nothing(
    proctor, kind, student, watch
):
    quiz = proctor(kind)
    watch(quiz, student, 9, 30)
    attempt = quiz.add_attempt(student, at(10))
    assert results(compared(quiz)) != [(1, Result.CLEAR)]
    attempt.finished_at = at(30)
    sweep_sittings()
    assert not unmonitored(Attempt.objects.get())
    assert results(compared(quiz)) == results(compared(quiz)) == [(1, Result.CLEAR)]


@pytest.mark.parametrize("graded", [True, False])
def test_a_late_final_answer_survives_and_the_teacher_can_still_extend(teacher, proctor, student, watch, graded):
    quiz, now = proctor("classic", time_limit=timedelta(minutes=30), graded=graded), teacher.canvas.now()
    watch(quiz, student, 87, 120)
    late, stranded = quiz.add_attempt(student, at(88)), quiz.add_attempt(teacher.canvas.enrol(quiz.course), at(60))
    late.end_at = now - timedelta(minutes=2)
    compared(quiz)
    teacher.switch(quiz, "off")
    teacher.switch(quiz)
    teacher.page()
    url, form = f"{teacher.canvas.url}/courses/{quiz.course.id}/quizzes/{quiz.id}", {"submit": 1, "answer": "Final"}
    requests.post(url, form, cookies={"user": str(student.id)})
    assert (late.answer, stranded.is_extendable(now)) == ("Final", True)
    late.end_at = late.finished_at = at(118)
    assert results(compared(quiz)) == [(1, Result.CLEAR)]


def test_a_practice_quiz_s_earlier_attempts_get_their_own_times_while_a_later_one_runs(proctor, student, watch):
    quiz = proctor("classic", graded=False)
    quiz.add_attempt(student, at(1), at(5))
    watch(quiz, student, 9, 20)
    quiz.add_attempt(student, at(10), at(20))
    watch(quiz, student, 39, 50, another=True)
    under_way = quiz.add_attempt(student, at(40))
    assert results(compared(quiz))[:2] == results(compared(quiz))[:2] == [(1, Result.FLAGGED), (2, Result.CLEAR)]
    under_way.finished_at = at(50)
    expected = [(Result.FLAGGED, at(5)), (Result.CLEAR, at(20)), (Result.CLEAR, at(50))]
    assert [(each.result, each.ended_at) for each in compared(quiz)] == expected


def test_a_practice_attempt_that_can_no_longer_be_extended_is_compared_and_left_open(teacher, proctor, student):
    quiz = proctor("classic", time_limit=timedelta(minutes=30), graded=False)
    overdue = quiz.add_attempt(student, at(10))
    quiz.add_attempt(teacher.canvas.enrol(quiz.course), at(60))
    assert ([each.ended_at for each in compared(quiz)], overdue.finished_at) == ([at(40)], None)
    teacher.canvas.allows_includes = False
    compared(quiz)
    assert row_of(quiz).failure == Failure.INCLUDES


def test_a_report_of_latest_attempts_does_not_stretch_an_earlier_one_to_the_next(school, proctor, student, watch):
    quiz, school.canvas.reports_every_attempt = proctor("new"), False
    for first, last in ((10, 20), (40, 50)):
        watch(quiz, student, first - 1, last)
        quiz.add_attempt(student, at(first), at(last))
        attempts = compared(quiz)
    assert [(each.result, each.ended_at) for each in attempts] == [(Result.CLEAR, at(20)), (Result.CLEAR, at(50))]


def test_a_site_that_has_no_scope_for_downloads_is_authorised_and_its_verifier_is_used(teacher, proctor, student):
    teacher.canvas.has_verifiers = True
    teacher.authorise_without(quiz_apis.DOWNLOAD_SCOPE, quiz_apis.UNGRADED_SCOPE)
    quiz = proctor("new")
    quiz.add_attempt(student, at(10), at(30))
    assert len(compared(quiz)) == 1


def test_an_attempt_that_canvas_closes_days_after_its_deadline_is_still_compared(school, proctor, student):
    quiz = proctor("classic", time_limit=timedelta(minutes=30))
    attempt = quiz.add_attempt(student, at(-5000))
    Quiz.objects.update(on_since=at(-6000))
    assert compared(quiz) == []
    attempt.grade_if_overdue(school.canvas.now())
    assert [each.ended_at for each in compared(quiz)] == [at(-4970)]


def test_a_key_that_hides_the_history_or_a_token_without_a_scope_gets_a_named_cause(teacher, proctor, student):
    classic, new = proctor("classic"), proctor("new", title="Final")
    new.add_attempt(student, at(10), at(30))
    teacher.canvas.allows_includes = False
    assert teacher.switch(teacher.course.add_quiz("classic")) == Failure.INCLUDES.label
    assert (compared(classic), row_of(classic).failure) == ([], Failure.INCLUDES)
    (grant,) = teacher.canvas.access_tokens.values()
    for quiz, scope in ((new, "/download"), (classic, "/:assignment_id/submissions")):
        grant["scopes"] = [each for each in grant["scopes"] if not each.endswith(scope)]
        assert (compared(quiz), row_of(quiz).failure) == ([], Failure.SCOPES)
    assert "Authorise in Canvas" in teacher.page()
    teacher.authorise()
    assert len(compared(new)) == len(teacher.canvas.reports) == 1


def test_a_report_is_asked_for_only_after_a_submission_and_not_soon_after_the_last(school, teacher, monkeypatch):
    quiz, reports = teacher.proctor("new"), school.canvas.reports
    monkeypatch.setattr(quiz_apis, "LONGEST_REPORT_GAP", timedelta(minutes=15))
    Quiz.objects.update(on_since=at(0), report_asked_at=at(0))
    assert (compared(quiz), reports) == ([], {})
    Connection.objects.update(listed_at=at(0))
    for _ in range(5):
        quiz.add_attempt(school.canvas.enrol(quiz.course), at(10), at(30))
    assert len(compared(quiz)) == 5
    Quiz.objects.update(report_asked_at=at(100))
    assert (len(compared(quiz)), len(reports)) == (5, 1)
    for _ in range(2):
        quiz.add_attempt(next(iter(quiz.attempts)), at(40), at(50))
        assert (len(compared(quiz)), len(reports), row_of(quiz).failure) == (6, 2, "")


def test_a_sitting_gets_a_report_each_hour_even_if_the_gradebook_shows_nothing(teacher, student, watch):
    quiz = teacher.proctor("new")
    watch(quiz, student, 9, 30)
    for minutes, expected in ((100, 0), (50, 1)):
        Quiz.objects.update(report_asked_at=at(minutes))
        compared(quiz)
        assert len(teacher.canvas.reports) == expected


def test_a_report_on_another_host_is_fetched_without_the_token(school, proctor, student):
    quiz = proctor("new")
    quiz.add_attempt(student, at(10), at(30))
    done = {"workflow_state": "completed", "results": {"url": f"{school.canvas.issuer_s_url}/stored/1"}}
    school.canvas.faults.append(("/progress", Reply(done)))
    assert len(compared(quiz)) == 1


def test_a_borrowed_code_and_a_closed_window_are_unmonitored(school, teacher, proctor, kind, student, watch):
    quiz, borrower = proctor(kind), school.canvas.enrol(teacher.course)
    watch(quiz, student, 9, 15)
    for user in (student, borrower):
        quiz.add_attempt(user, at(10), at(30))
    partly, never = compared(quiz)
    assert (partly.result, unmonitored(partly)) == (Result.FLAGGED, [15 * 60])
    assert (never.result, unmonitored(never), never.person.name) == (Result.FLAGGED, [20 * 60], borrower.name)
    assert "Have you submitted" not in school.follow_link(quiz, borrower).text
    assert results(school.person(borrower).attempts.order_by("number")) == [(1, Result.FLAGGED), (2, "not_started")]


def test_an_unwatched_attempt_cannot_hide_behind_a_later_watched_one(proctor, kind, student, watch):
    quiz = proctor(kind)
    quiz.add_attempt(student, at(1), at(8))
    watched = watch(quiz, student, 9, 30)
    quiz.add_attempt(student, at(10), at(30))
    first, second = compared(quiz)
    assert results([first, second]) == [(1, Result.FLAGGED), (2, Result.CLEAR)]
    assert second == watched


def test_a_second_attempt_begun_before_canvas_reported_the_first_is_kept_apart(proctor, kind, student, watch):
    quiz = proctor(kind)
    watch(quiz, student, 9, 20)
    quiz.add_attempt(student, at(10), at(20))
    second = watch(quiz, student, 21, 40, another=True)
    under_way = quiz.add_attempt(student, at(22))
    assert compared(quiz)[0].result == Result.CLEAR
    assert second.sittings.get().closed_at is None
    under_way.finished_at = at(40)
    assert results(compared(quiz)) == [(1, Result.CLEAR), (2, Result.CLEAR)]


def test_a_visit_that_staff_vouched_for_does_not_cover_an_attempt_long_after_it(proctor, student, watch):
    quiz = proctor("classic")
    visit = watch(quiz, student, 1, 2)
    visit.sittings.update(basis=Basis.STAFF, watched=False, closed_at=at(5))
    visit.sittings.update(confirmation=visit.confirmations.create(at=at(1)))
    quiz.add_attempt(student, at(10), at(30))
    assert results(compared(quiz))[0] == (1, Result.FLAGGED)


def test_students_get_the_code_that_canvas_has_now(proctor, kind, student, watch):
    quiz = proctor(kind)
    attempt, quiz.code = watch(quiz, student, 9, 30), "a&b c"
    compared(quiz)
    admission = CanvasAdapter().admit(attempt, None)
    assert admission["code"] == "a&b c"
    assert admission["url"].endswith(f"/{quiz.id}?access_code=a%26b+c" if kind == "classic" else f"/{quiz.id}")


def test_attempts_from_before_and_after_proctoring_are_left_out(teacher, proctor, kind, student, watch):
    quiz = proctor(kind)
    quiz.add_attempt(student, at(-30), at(-20))
    watch(quiz, student, 9, 30)
    quiz.add_attempt(student, at(10), at(30))
    assert results(compared(quiz)) == [(2, Result.CLEAR)]
    teacher.switch(quiz, "off")
    Quiz.objects.update(off_since=at(40))
    quiz.add_attempt(student, at(50), at(60))
    assert results(compared(quiz)) == [(2, Result.CLEAR)]


def test_an_attempt_just_before_switching_off_cannot_hide_behind_one_after(teacher, proctor, student):
    quiz = proctor("classic")
    quiz.add_attempt(student, at(10), at(30))
    teacher.switch(quiz, "off")
    Quiz.objects.update(off_since=at(40))
    quiz.add_attempt(student, at(50), at(60))
    assert results(compared(quiz)) == [(1, Result.FLAGGED)]


def test_an_attempt_whose_start_is_unknown_is_incomplete(school, proctor, student, watch):
    quiz = proctor("new")
    watch(quiz, student, 9, 30)
    quiz.add_attempt(student, None, at(30))
    assert [(each.result, each.cause) for each in compared(quiz)] == [(Result.INCOMPLETE, Cause.START_UNKNOWN)]

    school.canvas.reports_every_attempt = False
    quiz.add_attempt(student, at(31), at(35))
    watch(quiz, student, 39, 50)
    quiz.add_attempt(student, at(40), at(50))
    assert results(compared(quiz)) == [(1, Result.INCOMPLETE), (2, Result.INCOMPLETE), (3, Result.CLEAR)]


def test_time_after_abandoning_is_labelled_so_and_running_out_of_time_is_not(school, proctor, kind, student, watch):
    quiz = proctor(kind, time_limit=timedelta(minutes=30))
    slow = school.canvas.enrol(quiz.course)
    for user, last in ((student, 15), (slow, 40)):
        watch(quiz, user, 9, last)
        quiz.add_attempt(user, at(10)).grade_if_overdue(school.canvas.now())
    left, stayed = compared(quiz)
    assert (left.abandoned, left.result, unmonitored(left)) == (True, Result.INCOMPLETE, [])
    assert (stayed.abandoned, stayed.result) == (False, Result.CLEAR)


def test_attempts_made_while_the_code_was_lifted_are_listed_and_not_flagged(school, teacher, proctor, kind, student):
    quiz = proctor(kind)
    quiz.code = None
    quiz.add_attempt(student, at(10), at(30))
    assert [(each.result, each.cause) for each in compared(quiz)] == [(Result.INCOMPLETE, Cause.OPENED_TO_ALL)]
    assert str(Trouble.LIFTED.label) in teacher.page()
    teacher.switch(quiz)
    Quiz.objects.update(lifted_until=at(40))
    quiz.add_attempt(student, at(50), at(60))
    assert results(compared(quiz)) == [(1, Result.INCOMPLETE), (2, Result.FLAGGED)]


def test_a_canvas_whose_clock_is_wrong_flags_nobody(school, proctor, kind, student, watch):
    quiz = proctor(kind)
    school.canvas.clock_error = error = timedelta(minutes=4)
    watch(quiz, student, 9, 30)
    quiz.add_attempt(student, at(10) + error, at(30) + error)
    assert results(compared(quiz)) == [(1, Result.CLEAR)]


def test_an_assistant_who_is_limited_to_a_section_sees_only_that_section(school, teacher, proctor, student, watch):
    quiz, course = proctor("classic"), teacher.course
    borrower, outsider, assistant = (school.canvas.enrol(course, kind) for kind in ("Student", "Student", "Ta"))
    course.sections |= {borrower: [1, 2], outsider: [2]}
    watch(quiz, student, 9, 30)
    for user in (student, borrower, outsider):
        quiz.add_attempt(user, at(10), at(30))
    compared(quiz)

    def seen():
        landing = school.launch(course, assistant)
        results = landing.client.get(f"/exams/{row_of(quiz).exam_id}/").text
        return [user for user in (student, borrower, outsider) if user.name in results], "custom fields" in landing.text

    assert seen() == ([student, borrower, outsider], False)
    course.limited_to_section.add(assistant)
    assert seen() == ([student, borrower], False)
    course.sections[student] = [2]
    Connection.objects.update(listed_at=at(0))
    assert seen() == ([borrower], False)
    del school.canvas.tool["custom_fields"]["canvas_section_restricted"]
    assert seen() == ([], True)


def test_the_test_student_is_left_out_and_counted(school, teacher, proctor):
    quiz = proctor("classic")
    quiz.add_attempt(school.canvas.enrol(quiz.course, "StudentView"), at(10), at(11))
    assert compared(quiz) == compared(quiz) == []
    assert "1 account that is not in the class list" in teacher.page()
    assert sum("names_and_roles" in request for request in school.canvas.requests) == 1


def test_a_student_who_joined_just_after_the_class_list_was_read_is_not_left_out(school, proctor, student):
    quiz = proctor("classic")
    quiz.add_attempt(student, at(10), at(11))
    assert len(compared(quiz)) == 1
    Connection.objects.update(listed_at=timezone.now() - timedelta(minutes=2))
    quiz.add_attempt(school.canvas.enrol(quiz.course), timezone.now() - timedelta(minutes=1), timezone.now())
    assert len(compared(quiz)) == 2
    assert row_of(quiz).strangers == 0


def test_an_erased_attempt_does_not_come_back_with_a_new_quiz_s_next_report(proctor, student):
    quiz = proctor("new")
    quiz.add_attempt(student, at(-3000), at(-2990))
    Quiz.objects.update(on_since=at(-4000), reconciled_at=at(-4000))
    compared(quiz)[0].delete()
    Quiz.objects.update(reconciled_at=at(-2980), report_asked_at=at(-2980))
    compared(quiz)
    quiz.add_attempt(student, at(10), at(30))
    assert [each.ended_at for each in compared(quiz)] == [at(30)]


def test_an_erased_attempt_does_not_come_back(proctor, student):
    quiz = proctor("classic")
    quiz.add_attempt(student, at(-3000), at(-2990))
    Quiz.objects.update(on_since=at(-4000), reconciled_at=at(-4000))
    compared(quiz)[0].delete()
    assert compared(quiz) == []


@pytest.mark.parametrize(
    ("kind", "path", "replies", "failure"),
    [
        ("classic", "/submissions", [Reply(b"")], Failure.GARBLED),
        ("classic", "/submissions", [Reply({})], Failure.GARBLED),
        ("classic", "/submissions", [Reply("<h1>Down for maintenance</h1>")], Failure.GARBLED),
        ("classic", "/submissions", [Reply([{"submission_history": [{"id": 1}]}])], Failure.GARBLED),
        ("classic", "/submissions/", [Reply({"quiz_submissions": [{"id": 1}]})], Failure.GARBLED),
        ("classic", "/submissions", [Reply("", 500)], Failure.UNREACHABLE),
        ("classic", "/submissions", [THROTTLED[403], THROTTLED[429]] * 2, Failure.THROTTLED),
        ("classic", "/enrollments", [Reply([])], Failure.FORBIDDEN),
        ("new", "/reports", [Reply({}, 409)], Failure.REPORT),
        ("new", "/progress", [Reply({"workflow_state": "failed"})], Failure.REPORT),
        ("new", "/download", [Reply("", 403)], Failure.REPORT),
        ("new", "/download", [Reply(b"")], Failure.GARBLED),
        ("new", "/download", [Reply({"error": "no"})], Failure.GARBLED),
    ],
)
def test_a_failed_run_is_shown_leaves_nothing_clear_and_mends_itself(
    teacher, proctor, student, watch, kind, path, replies, failure
):
    quiz = proctor(kind)
    watch(quiz, student, 9, 30)
    quiz.add_attempt(student, at(10), at(30))
    teacher.canvas.faults += [(path, reply) for reply in replies]
    assert compared(quiz)[0].result != Result.CLEAR
    assert row_of(quiz).reconciled_at == at(0)
    assert str(failure.label) in teacher.page()
    assert results(compared(quiz)) == [(1, Result.CLEAR)]
    assert str(failure.label) not in teacher.page()


def test_a_failure_on_a_later_page_or_in_the_class_list_is_no_success(school, proctor):
    quiz = proctor("classic")
    for _ in range(101):
        quiz.add_attempt(school.canvas.enrol(quiz.course), at(10), at(30))
    for path, failure in (("page=2", Failure.UNREACHABLE), ("names_and_roles", Failure.CLASS_LIST)):
        school.canvas.faults.append((path, Reply("", 500)))
        assert (compared(quiz), row_of(quiz).failure) == ([], failure)


def test_throttling_and_expired_tokens_are_ridden_out(school, proctor, student):
    quiz = proctor("classic")
    quiz.add_attempt(student, at(10), at(30))
    school.canvas.faults += [("/submissions", THROTTLED[403]), ("/submissions", THROTTLED[429])]
    school.canvas.access_tokens.clear()
    assert len(compared(quiz)) == 1
    before = Token.objects.get().access
    Token.objects.update(expires_at=at(0))
    compared(quiz)
    assert (row_of(quiz).failure, Token.objects.get().access != before) == ("", True)


def test_a_canvas_that_hangs_times_out(school, proctor, monkeypatch):
    quiz = proctor("classic")
    monkeypatch.setattr("lti.outbound.TIMEOUT_SECONDS", 0.2)
    school.canvas.interfere = lambda request: request.rfile.read(1) and None
    compared(quiz)
    assert row_of(quiz).failure == Failure.UNREACHABLE


def test_a_revoked_token_asks_for_another_and_nothing_is_lost(school, teacher, proctor, student):
    quiz = proctor("classic")
    quiz.add_attempt(student, at(10), at(30))
    school.canvas.revoke_tokens()
    assert (compared(quiz), row_of(quiz).failure) == ([], Failure.NO_TOKEN)
    assert "Authorise in Canvas" in teacher.page()
    teacher.authorise()
    tasks.reconcile_due()
    assert results(Attempt.objects.all()) == [(1, Result.FLAGGED)]


def test_a_teacher_who_is_later_limited_to_a_section_stops_the_comparison(teacher, proctor):
    quiz = proctor("classic")
    teacher.course.limited_to_section.add(teacher.user)
    compared(quiz)
    assert row_of(quiz).failure == Failure.SECTIONS
    assert "Authorise in Canvas" in teacher.page()


def test_a_report_that_takes_over_an_hour_is_waited_for(school, teacher, proctor, student):
    quiz = proctor("new")
    quiz.add_attempt(student, at(10), at(30))
    school.canvas.report_polls = 2
    assert compared(quiz) == []
    Quiz.objects.update(report_asked_at=at(40))
    assert (compared(quiz), row_of(quiz).failure) == ([], "")
    assert row_of(quiz).due_at > timezone.now() + timedelta(minutes=1)
    assert "Canvas is preparing its report" in teacher.page()
    assert len(compared(quiz)) == len(school.canvas.reports) == 1


def test_a_quiz_is_read_often_only_while_somebody_sits_it(school, proctor, student, watch):
    quiz = proctor("classic")
    tasks.reconcile_due()
    asked = len(school.canvas.requests)
    tasks.reconcile_due()
    assert len(school.canvas.requests) == asked
    assert row_of(quiz).due_at > timezone.now() + timedelta(minutes=4)
    CanvasAdapter().admit(watch(quiz, student, 9, 30), None)
    tasks.reconcile_due()
    assert timezone.now() < row_of(quiz).due_at < timezone.now() + timedelta(minutes=1)


@pytest.mark.parametrize(("kind", "first", "again"), [("classic", 109, 4), ("new", 12, 4)])
def test_once_attempts_are_known_requests_grow_only_with_pages(school, proctor, kind, first, again):
    """The first run also reads the class list, and each Classic attempt's start or one report."""
    quiz, asked = proctor(kind), school.canvas.requests
    for _ in range(101):
        quiz.add_attempt(school.canvas.enrol(quiz.course), at(10), at(30))
    for expected in (first, again):
        asked.clear()
        assert (len(compared(quiz)), len(asked), row_of(quiz).failure) == (101, expected, "")
