"""Launches, the student's page, courses and the practice LMS."""

from django.conf import settings
from django.http import HttpResponse

from proctoring.attempts.arrivals import remember_arrival, socket_token
from sameface.demo.identity import CLIENT_ID, User
from sameface.demo.models import PracticeQuiz
from sameface.demo.visits import COOKIE, log_in
from tests.proctoring.web.access.table import ACTING, EVERYONE, LAUNCHED, SEE_RESULTS, STUDENT, Row, Socket


def arrive(world, client):
    """Only a launch for an attempt leaves an arrival in the session."""
    session = client.session
    if world.person == world.student:
        launch = {"start_url": "https://lms.example.org/start", "origin": "https://lms.example.org"}
        remember_arrival(session, world.attempt, "standard", "", launch)
        session.save()
    return client


def hello(session, scope):
    return {"type": "hello", "token": socket_token(session, scope)}


def quiz(world):
    return [PracticeQuiz.objects.create(title="Quiz").pk]


def submission(world):
    return [PracticeQuiz.objects.create(title="Quiz").submissions.create(subject="student-1", number=1).pk]


def by_token(world, client, url):
    return client.post(url, {"token": socket_token(arrive(world, client).session, world.attempt.pk), "language": ""})


def practice(name, user, args=lambda world: [], method="get", status=None, **fields):
    """The practice LMS has a login of its own, and lets anybody on this computer be anybody."""

    def call(world, client, url):
        log_in(response := HttpResponse(), User.named(user))
        client.cookies[COOKIE] = response.cookies[COOKIE].value
        assert getattr(client, method)(url, REMOTE_ADDR="192.0.2.1").status_code == 404
        return getattr(client, method)(url, fields)

    return Row(f"practice:{name}", EVERYONE, args, call=call, status=status)


ROWS = [
    Row("home", EVERYONE),
    Row("sign-out", EVERYONE, post={}),
    Row("language", EVERYONE, post={"language": "en-gb", "next": "/"}),
    Row("zone", EVERYONE, post={"zone": "Asia/Jakarta"}),
    Row("lti:keys", EVERYONE),
    # No session stands in for a signed message.
    Row("lti:login", EVERYONE, status=400),
    Row("lti:launch", EVERYONE, post={}, status=400),
    Row("lti:reports", EVERYONE, post={}, status=400),
    Row("teaching:courses", LAUNCHED),
    Row("teaching:course", SEE_RESULTS, lambda world: [world.course.pk]),
    Row("teaching:exam", SEE_RESULTS, lambda world: [world.exam.pk]),
    Row("student:practise", LAUNCHED - ACTING),
    Row("student:sit", STUDENT, lambda w: [w.attempt.pk], call=lambda w, client, url: arrive(w, client).get(url)),
    *(
        Row(f"student:{name}", STUDENT, lambda w: [w.attempt.pk], call=by_token)
        for name in ("without-socket", "not-me", "language")
    ),
    Socket(
        "sockets/practise/",
        LAUNCHED - ACTING,
        lambda world: "/sockets/practise/",
        lambda world, client: hello(client.session, None),
    ),
    Socket(
        "sockets/attempts/<uuid:attempt_id>/sit/",
        STUDENT,
        lambda world: f"/sockets/attempts/{world.attempt.pk}/sit/",
        lambda world, client: hello(arrive(world, client).session, world.attempt.pk),
    ),
    practice("welcome", "student-1"),
    practice("keys", "student-1"),
    practice("course", "instructor"),
    practice("sameface", "instructor"),
    practice(
        "authorise",
        "instructor",
        client_id=CLIENT_ID,
        redirect_uri=f"{settings.SAMEFACE_URL}/lti/launch/",
        login_hint="instructor",
        lti_message_hint="course",
        nonce="1",
        state="1",
    ),
    practice("add-quiz", "instructor", method="post"),
    practice("switch", "instructor", quiz, "post"),
    practice("results", "instructor", quiz),
    practice("quiz", "student-1", quiz),
    practice("shell", "student-1", submission),
    practice("start", "student-1", submission, "post", status=403),
    practice("lease", "student-1", submission, "post"),
    practice("question", "student-1", lambda world: [*submission(world), 1]),
]
