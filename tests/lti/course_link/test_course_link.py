import re
from urllib.parse import parse_qs

import jwt
import pytest
from django.urls import reverse

from lti import claims as names
from lti.course_link.deep_linking import DEEP_LINKING, SETTINGS
from lti.models import CourseServices
from proctoring.enrolment.engine import current_weights
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Course, Role
from proctoring.planning.readiness import Readiness, students_of
from proctoring.workflows.consent import answer_notice, notice_in_force
from tests.kit.platform import INSTRUCTOR, LEARNER, SigningPlatform
from tests.kit.rows import a_course, a_person, an_exam, signed_in
from tests.lti.registration.answering import answering

pytestmark = pytest.mark.django_db


def verified(client, token, audience):
    return jwt.decode(token, jwt.PyJWK(client.get("/lti/keys/").json()["keys"][0]), audience=audience)


def ask_for_content(client, **changes):
    asked = {
        "deep_link_return_url": "https://lms.example.org/return",
        "accept_types": ["ltiResourceLink"],
        "accept_presentation_document_targets": ["iframe"],
        "data": "opaque",
    }
    request = {names.MESSAGE_TYPE: "LtiDeepLinkingRequest", names.ROLES: [INSTRUCTOR], SETTINGS: asked | changes}
    return SigningPlatform().launch(client, request)


def test_deep_linking_answers_with_one_signed_link(client):
    token = re.search(r'name="JWT" value="(.+?)"', ask_for_content(client).text)[1]
    answer = verified(client, token, "https://lms.example.org")
    assert (answer["iss"], answer[names.DEPLOYMENT], answer[DEEP_LINKING + "data"]) == ("tool", "1", "opaque")
    assert [item["type"] for item in answer[DEEP_LINKING + "content_items"]] == ["ltiResourceLink"]


@pytest.mark.parametrize("changes", [{"deep_link_return_url": "javascript:alert(1)"}, {"accept_types": ["file"]}])
def test_a_request_that_cannot_take_a_link_is_refused(client, changes):
    assert ask_for_content(client, **changes).status_code == 400


def member(subject, role=LEARNER, **more):
    return {"user_id": subject, "name": f"Member {subject}", "roles": [role], **more}


@pytest.fixture
def lms(client, monkeypatch):
    """`lms.listed()` is the class list, as the instructor sees it."""
    monkeypatch.setattr("lti.course_link.memberships.WAIT_SECONDS", 60)
    with answering() as lms:
        lms.answers["/token"] = {"access_token": "granted"}
        launch = {
            "sub": "teacher",
            names.ROLES: [INSTRUCTOR],
            names.MEMBERSHIPS: {"context_memberships_url": f"{lms.url}/members"},
        }
        SigningPlatform(token_url=f"{lms.url}/token").launch(client, launch)
        lms.page = lambda: client.get(f"/courses/{Course.objects.get().pk}/class-list/")
        lms.listed = lambda: [row.subject for row in lms.page().context["page"]]
        yield lms


def test_the_list_has_every_active_student_on_every_page_and_nobody_else(client, lms):
    first = [member("a", name="<b>A</b>", lis_person_sourcedid="S-1"), member("staff", INSTRUCTOR), member("teacher")]
    lms.answers["/members"] = (200, {"members": first}, {"Link": f'<{lms.url}/Page2>; rel="next"'})
    lms.answers["/Page2"] = {"members": [member("b"), member("b"), member("gone", status="Inactive"), {}]}
    assert lms.listed() == ["a", "b"]
    assert verified(client, parse_qs(lms.heard[0][2])["client_assertion"][0], f"{lms.url}/token")["iss"] == "tool"
    assert lms.heard[1][1] == "Bearer granted"
    assert re.search("&lt;b&gt;A.*S-1", lms.page().text, re.S)

    lms.answers["/Page2"] = {"members": []}
    assert lms.listed() == ["a"]


@pytest.mark.parametrize(
    "answer",
    [
        (404, "<html>", {}),
        (200, "<html>", {}),
        {"members": None},
        {"members": ["a"]},
        (200, {"members": []}, {"Link": '<http://localhost:1/elsewhere>; rel="next"'}),
    ],
)
def test_when_the_platform_fails_the_last_list_stands_and_the_page_says_so(lms, answer):
    lms.answers["/members"] = {"members": [member("a")]}
    lms.page()
    lms.answers["/members"] = answer
    assert lms.listed() == ["a"]
    assert "did not send the class list" in lms.page().text


def test_a_large_class_takes_few_queries(lms, django_assert_max_num_queries):
    lms.answers["/members"] = {"members": [member(str(number)) for number in range(3000)]}
    with django_assert_max_num_queries(150):  # SQLite takes the rows in small batches
        assert lms.page().context["page"].paginator.count == 3000


def test_readiness_follows_what_a_check_could_use():
    course = a_course()
    fresh, ready, not_rebuilt, declined, twin = (a_person(course) for _ in range(5))
    for person, failed in [(ready, ""), (not_rebuilt, current_weights())]:
        Enrolment.objects.create(person=person, engine="another", gallery=b"templates", failed_weights=failed)
    answer_notice(declined, notice_in_force(course.platform), given=False)
    twin.same_as = ready
    twin.save()
    assert {person: person.readiness for person in students_of(course)} == {
        fresh: Readiness.NOT_ENROLLED,
        not_rebuilt: Readiness.NOT_ENROLLED,
        declined: Readiness.DECLINED,
        ready: Readiness.ENROLLED,
        twin: Readiness.ENROLLED,
    }


def test_a_student_whose_face_no_quiz_would_recognise_is_not_among_those_to_chase():
    course = a_course()
    final, resit, _ = an_exam(course), an_exam(course), an_exam(course, enabled=False)
    scopes = [
        [{}],
        [{"course": course}],
        [{"exam": final}, {"exam": resit}],
        [{"exam": final}],
        [{"course": a_course()}],
    ]
    for each in scopes:
        student = a_person(course, name="Sam")
        for scope in each:
            student.accommodations.create(allowance="no_biometrics", **scope)
    a_person(course, None, same_as=a_person(course)).accommodations.create(allowance="no_biometrics")
    found = [person.readiness for person in students_of(course).order_by("pk")]
    assert found == [Readiness.NOT_NEEDED] * 3 + [Readiness.NOT_ENROLLED] * 2 + [Readiness.NOT_NEEDED]
    course.platform.presence_only = True
    assert {person.readiness for person in students_of(course)} == {Readiness.NOT_NEEDED}


def test_only_the_courses_own_staff_see_its_list():
    course = a_course()
    url, elsewhere = f"/courses/{course.pk}/class-list/", a_course(course.platform)
    visits = [(course, Role.ASSISTANT), (course, Role.STUDENT), (elsewhere, Role.INSTRUCTOR)]
    assert [signed_in(a_person(*visit), *visit).get(url).status_code for visit in visits] == [200, 404, 404]


def test_a_register_lists_the_class_though_nobody_opened_the_class_list(client, lms):
    lms.answers["/members"] = {"members": [member("a"), member("b")]}
    url = reverse("teaching:register", args=[Course.objects.get().meetings.create(title="Lecture").pk])
    assert all("0 of 2 present" in client.get(url).text for _ in range(2))
    assert [path for path, *_ in lms.heard].count("/members") == 1

    del lms.answers["/members"]
    CourseServices.objects.update(asked_at=None)
    page = client.get(url).text
    assert "0 of 2 present" in page
    assert "did not send the class list" in page
