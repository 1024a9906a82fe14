import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.test import Client
from django.utils import timezone

from lti.canvas.class_list import update_members
from lti.canvas.failures import Failure
from lti.canvas.models import Connection, Member, Token
from lti.models import Login, Registration
from lti.registration.invitations import invite
from proctoring.attempts.models import Attempt
from proctoring.people.models import Grant, Person, Platform
from tests.kit.administrator import administrator_client
from tests.lti.canvas.fake import FakeCanvas
from tests.lti.canvas.fake.state import User
from tests.lti.canvas.school import School, Teacher, row_of, storage_of, text_of

OURS, FRAMED = {"Origin": settings.SAMEFACE_URL}, {"Sec-Fetch-Dest": "iframe"}
THEIRS = {"Origin": "https://elsewhere.example.org"}


def ticket_in(response):
    return {"ticket": re.search(r'name="ticket" value="([^"]+)"', response.text)[1]}


def register_dynamically(canvas):
    url = f"{canvas.issuer_s_url}/api/lti/security/openid-configuration"
    return Client().get(invite()[0], {"openid_configuration": url, "registration_token": "x"})


def test_dynamic_registration_records_the_school_and_not_the_host_that_all_schools_share(db, canvas):
    register_dynamically(canvas)
    assert list(Platform.objects.values_list("name", "origins")) == [("Example University", [canvas.url])]


def test_dynamic_registration_and_the_status_page_lead_to_a_proctored_quiz(db, canvas):
    assert register_dynamically(canvas).status_code == 200
    platform, administrator = Platform.objects.get(), administrator_client()
    status = f"/manage/platforms/{platform.pk}/"
    assert "Enter it under Platforms › Canvas" in administrator.get(status).text
    key = {"url": f"{canvas.url}/accounts/1", "client_id": canvas.lti_client_id, "secret": canvas.api_secret}
    assert "a second developer key" in administrator.post(f"/manage/canvas/{platform.pk}/", key).text
    administrator.post(f"/manage/canvas/{platform.pk}/", key | {"client_id": f" {canvas.api_client_id} "})
    assert "A teacher then opens" in administrator.get(status).text
    assert canvas.api_secret not in administrator.get(f"/manage/canvas/{platform.pk}/").text

    canvas.allowed_scopes = re.findall("<li><code>(.*?)<", administrator.get(f"/manage/canvas/{platform.pk}/").text)
    teacher = Teacher(School(canvas, platform))
    assert teacher.authorise() == ""
    teacher.proctor("classic")
    assert "Everything is set up" in administrator.get(status).text
    assert not any("/api/quiz/" in request for request in canvas.requests)


def test_nobody_can_register_other_keys_under_a_known_client_id(school):
    with FakeCanvas() as impostor:
        impostor.lti_client_id = school.canvas.lti_client_id
        assert register_dynamically(impostor).status_code == 400
    assert Registration.objects.get().key_set_url.startswith(school.canvas.url)


@pytest.mark.parametrize(
    ("address", "hosting", "issuer", "host"),
    [
        ("School.instructure.com/courses/1", "production", "canvas.instructure.com", "sso.canvaslms.com"),
        ("https://school.beta.instructure.com", "beta", "canvas.beta.instructure.com", "sso.beta.canvaslms.com"),
        ("https://school.test.instructure.com/", "test", "canvas.test.instructure.com", "sso.test.canvaslms.com"),
        ("canvas.example.edu", "self", "canvas.instructure.com", "canvas.example.edu"),
    ],
)
def test_each_kind_of_site_gets_its_own_endpoints(db, address, hosting, issuer, host):
    administrator_client().post("/manage/canvas/", {"url": address, "hosting": hosting, "client_id": "17"})
    saved = Registration.objects.get()
    assert (saved.issuer, saved.auth_url) == (f"https://{issuer}", f"https://{host}/api/lti/authorize_redirect")
    assert saved.platform.origins == [f"https://{address.lower().removeprefix('https://').partition('/')[0]}"]


def test_a_beta_address_is_not_taken_for_production(db):
    form = {"url": "school.beta.instructure.com", "hosting": "production", "client_id": "17"}
    assert "belongs to the beta environment" in administrator_client().post("/manage/canvas/", form).text


def test_two_institutions_that_share_the_issuer_never_see_each_other(school, teacher):
    quiz, student = teacher.proctor("classic"), school.canvas.enrol(teacher.course)
    school.follow_link(quiz, student)
    with FakeCanvas() as canvas:
        other, twin = School.set_up(canvas), canvas.add_course()
        twin.context_id = teacher.course.context_id
        other.launch(twin, canvas.enrol(twin, user=student))
        rival = other.launch(twin, canvas.enrol(twin, "Teacher", teacher.user)).client
    assert Person.objects.filter(subject=student.subject).count() == Platform.objects.count() == 2
    assert rival.get(teacher.url).status_code == 404
    assert rival.get(f"/exams/{row_of(quiz).exam_id}/").status_code == 404


def test_a_student_is_one_person_in_every_course_that_installs_the_tool(school):
    first, second = school.canvas.add_course(), school.canvas.add_course()
    student = school.canvas.enrol(second, user=school.canvas.enrol(first))
    for course in (first, second):
        assert "Enrol and practise" in school.launch(course, student).text
    assert Person.objects.count() == 1


def test_no_page_before_the_check_holds_the_code_or_an_unpublished_quiz(school, teacher, kind):
    quiz, student = teacher.proctor(kind), school.canvas.enrol(teacher.course)
    teacher.proctor(kind, title="Surprise", published=False)
    listing, check = school.launch(teacher.course, student), school.follow_link(quiz, student)
    assert "Start Midterm" in listing.text
    assert "Surprise" not in listing.text
    assert check.request["PATH_INFO"].endswith("/sit/")
    assert quiz.code not in listing.text + check.text


def test_the_test_student_and_a_masquerading_administrator_never_reach_the_camera(school, teacher):
    quiz, canvas = teacher.proctor("classic"), school.canvas
    for user, options in [
        (canvas.enrol(teacher.course, "StudentView"), {}),
        (canvas.enrol(teacher.course), {"masquerader": teacher.user}),
    ]:
        page = school.follow_link(quiz, user, **options)
        assert (page.status_code, "Only the student can do this" in page.text) == (403, True)
    assert not Attempt.objects.exists()
    assert Member.objects.count() == 1


def test_a_key_without_the_field_that_shows_a_masquerade_is_refused(school, teacher):
    del school.canvas.tool["custom_fields"]["canvas_masquerader_id"]
    page = school.launch(teacher.course, school.canvas.enrol(teacher.course))
    assert "lacks Sameface's custom fields" in text_of(page)
    assert "person" not in page.client.session


def test_canvas_gives_the_language_and_zone_in_a_launch_and_in_the_class_list(school, teacher):
    canvas, quiz = school.canvas, teacher.proctor("classic")
    came, listed, old_key = (
        canvas.enrol(teacher.course, user=User(name, locale="pt-BR", zone="America/Sao_Paulo")) for name in "abc"
    )
    school.follow_link(quiz, came)
    fields = canvas.tool["custom_fields"]
    variable = fields.pop("sameface_zone")
    school.follow_link(quiz, old_key)
    fields["sameface_zone"] = variable

    def known(user):
        return Person.objects.values_list("languages", "lms_zone").get(subject=user.subject)

    assert (known(came), known(old_key)) == ((["pt-BR"], "America/Sao_Paulo"), (["pt-BR"], ""))
    Connection.objects.update(listed_at=None)
    update_members(Connection.objects.get(), timezone.now())
    assert known(listed) == known(old_key) == known(came)


def test_a_variable_that_comes_as_null_does_not_refuse_the_launch(school, teacher):
    school.canvas.sends_null = True
    assert "Enrol and practise" in school.launch(teacher.course, school.canvas.enrol(teacher.course)).text


def test_a_teacher_who_also_assists_is_still_a_teacher(school, teacher):
    teacher.course.also_assisting.add(teacher.user)
    school.launch(teacher.course, teacher.user, teacher.client)
    teacher.proctor("classic")


def test_a_designer_and_an_administrator_are_told_who_sameface_is_for_unless_they_have_a_grant(school, teacher):
    for user in (school.canvas.enrol(teacher.course, "Designer"), User("Administrator")):
        page = school.launch(teacher.course, user).text
        assert ("not enrolled in this course as" in page, "I agree" in page) == (True, False)
        school.person(user).grants.create(kind=Grant.Kind.OFFICER)
        assert "not enrolled in this course as" not in school.launch(teacher.course, user).text


def test_a_token_that_would_hide_students_or_is_another_s_is_refused(school):
    teacher = Teacher(school)
    colleague = school.canvas.enrol(teacher.course, "Teacher")
    assert teacher.authorise(consenting=colleague) == Failure.FORBIDDEN.label
    teacher.course.limited_to_section.add(teacher.user)
    assert teacher.authorise() == Failure.SECTIONS.label
    school.canvas.api_secret = "changed"
    assert teacher.authorise() == Failure.NO_KEY.label
    school.canvas.allowed_scopes = []
    assert teacher.authorise() == Failure.SCOPES.label
    assert teacher.client.get("/canvas/authorised/", {"state": "", "code": "x"}).status_code == 403
    assert not Token.objects.exists()


@pytest.fixture
def cookieless(school, teacher):
    """A launch whose login's cookie was not kept: what the platform stores, and what it posts."""
    return school.begin_launch(Client(), teacher.course, school.canvas.enrol(teacher.course))


def test_without_cookies_the_launch_is_proved_from_storage_and_handed_to_a_window_once(cookieless):
    (stored, fields), frame, window = cookieless, Client(), Client()
    asking = frame.post("/lti/launch/", fields)
    assert storage_of(asking)["message"] == {"subject": "lti.get_data", "key": stored["key"]}
    assert stored["value"] not in asking.text

    again = {"id_token": fields["id_token"], "state": fields["state"], "stored": stored["value"]}
    ticket = ticket_in(frame.post("/lti/launch/", again, headers=OURS))
    assert "person" not in frame.session
    assert frame.post("/lti/launch/", again, headers=OURS).status_code == 400
    assert window.post("/lti/window/", ticket, headers=THEIRS).status_code == 400
    assert "Enrol and practise" in window.post("/lti/window/", ticket, headers=OURS, follow=True).text
    assert Client().post("/lti/window/", ticket, headers=OURS).status_code == 400


@pytest.mark.parametrize(("proof", "headers"), [("", OURS), ("guessed", OURS), (None, THEIRS), (None, {})])
def test_a_launch_begun_in_another_browser_is_refused_in_spite_of_storage(cookieless, proof, headers):
    stored, fields = cookieless
    again = {"id_token": fields["id_token"], "state": fields["state"]}
    page = Client().post(
        "/lti/launch/", again | {"stored": stored["value"] if proof is None else proof}, headers=headers
    )
    assert (page.status_code, "began in another browser" in page.text) == (400, True)


def test_a_quiz_link_that_canvas_frames_moves_to_a_window_with_a_ticket_that_expires(school, teacher):
    quiz, student = teacher.proctor("classic"), school.canvas.enrol(teacher.course)
    first, late = (ticket_in(school.follow_link(quiz, student, headers=FRAMED)) for _ in range(2))
    assert Client().post("/lti/window/", first, headers=OURS, follow=True).request["PATH_INFO"].endswith("/sit/")
    Login.objects.update(created_at=timezone.now() - timedelta(minutes=11))
    for ticket in (late, {"ticket": "ü"}, {"ticket": late["ticket"][:-8]}):
        assert Client().post("/lti/window/", ticket, headers=OURS).status_code == 400
