from proctoring.attempts.arrivals import arrival_in, remember_arrival
from proctoring.people.models import Role
from proctoring.people.visitors import sign_in
from proctoring.vault.sessions import SessionStore
from proctoring.workflows.lms_events import attempt_to_sit
from tests.kit.rows import a_person, an_exam


def two_requests(session):
    """Both read the session before either saves it."""
    session.save()
    tabs = [SessionStore(session.session_key) for _ in range(2)]
    assert all(dict(tab.items()) == dict(session.items()) for tab in tabs)
    return tabs


def test_two_tabs_that_launch_at_once_both_keep_their_quiz_and_their_course(db):
    exams = [an_exam(), an_exam()]
    person = a_person(exams[0].course)
    sign_in(session := SessionStore(), person, None, None, False)
    attempts = [attempt_to_sit(exam, person, 1) for exam in exams]
    for tab, attempt in zip(two_requests(session), attempts, strict=True):
        sign_in(tab, person, attempt.exam.course, Role.STUDENT, False)
        remember_arrival(tab, attempt, "shell", "", {})
        tab.save()
    stored = SessionStore(session.session_key)
    assert [arrival_in(stored, attempt.pk).attempt_id for attempt in attempts] == [it.pk for it in attempts]
    assert stored["roles"] == {str(exam.course_id): "student" for exam in exams}


def test_what_one_request_removed_is_not_brought_back_by_another(db):
    (session := SessionStore()).update({"roles": {"1": "instructor", "2": "student"}, "pending": [1], "list": [1, 2]})
    first, second = two_requests(session)
    first.update({"roles": {"2": "student"}, "list": [2]})
    del first["pending"]
    first.save()
    second.update({"roles": second["roles"] | {"3": "student"}, "list": [1, 2, 3]})
    second.save()
    assert SessionStore(session.session_key).load() == {"roles": {"2": "student", "3": "student"}, "list": [2, 3]}
