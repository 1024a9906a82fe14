"""Canvas's set-up, the instructor's switches and the student's way in. No row has a token, so none reaches Canvas."""

from django.utils import timezone

from lti.canvas.models import Connection, Quiz, Site
from lti.canvas.views.teaching import PENDING
from lti.models import Registration
from tests.proctoring.web.access.table import (
    ACTING,
    ADMINISTRATOR,
    CHANGE_SETTINGS,
    CLASSMATE,
    EVERYONE,
    SEE_RESULTS,
    STUDENT,
    Row,
)

STUDENTS = STUDENT | CLASSMATE | ACTING


def platform(world):
    Registration.objects.create(platform=world.platform, product="canvas", issuer="https://canvas.example.org")
    return [world.platform.pk]


def exam(world):
    Site.objects.create(platform=world.platform, url="https://canvas.example.org", client_id="1", secret=b"hush")
    connection = Connection.objects.create(course=world.course, canvas_id=1)
    fields = {"code_in_lms": b"SFCODE", "published": True, "reconciled_at": timezone.now()}
    Quiz.objects.create(exam=world.exam, connection=connection, kind="classic", canvas_id=1, **fields)
    return [world.exam.pk]


def exam_under_way(world):
    world.exam.attempts.update(ended_at=None)
    return exam(world)


def course(world):
    exam(world)
    return [world.course.pk]


def come_back_from_canvas(world, client, url):
    session = client.session
    session[PENDING] = [*course(world), "state"]
    session.save()
    return client.get(url, {"state": "state", "error": "access_denied"})


ROWS = [
    Row("lti:window", EVERYONE, post={}, status=400),
    Row("canvas:configuration", EVERYONE),
    Row("canvas:sites", ADMINISTRATOR),
    Row("canvas:api-key", ADMINISTRATOR, platform),
    Row("canvas:quizzes", SEE_RESULTS, course),
    Row("canvas:quiz", SEE_RESULTS, exam),
    Row("canvas:compare", SEE_RESULTS, exam, post={}),
    Row("canvas:switch", CHANGE_SETTINGS, lambda world: [*course(world), "classic", 1], post={"to": "off"}),
    Row("canvas:switch-many", CHANGE_SETTINGS, course),
    Row("canvas:authorise", CHANGE_SETTINGS, course, post={}),
    Row("canvas:authorised", CHANGE_SETTINGS, call=come_back_from_canvas),
    Row("canvas:choose", STUDENTS, course),
    Row("canvas:start", STUDENTS, exam_under_way),
    Row("canvas:trial", EVERYONE),
]
