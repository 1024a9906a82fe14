"""Settings, accommodations, the live board, enrolments and official photos."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from proctoring.attempts.arrivals import socket_token
from proctoring.attempts.desk.accommodations import Need, Scope, accommodate
from proctoring.attempts.desk.board import group_of
from proctoring.attempts.models import Basis
from proctoring.enrolment.models import Enrolment
from proctoring.enrolment.rulings import state_of
from proctoring.vault import files
from tests.access.table import (
    ACTING,
    ADMINISTRATOR,
    ADMIT,
    CHANGE_SETTINGS,
    LAUNCHED,
    OTHER_OFFICERS,
    OTHER_PLATFORM_OFFICER,
    PLATFORM_OFFICER,
    SEE_FACES,
    STUDENT,
    Row,
    Socket,
)
from tests.access.world import JPEG, STUDENT_NAME, STUDENT_NUMBER
from tests.kit.rows import a_person

WHOLE_PLATFORM = PLATFORM_OFFICER | OTHER_PLATFORM_OFFICER
BY_HAND = {"by_hand": "", "student": "0099", "allowances": "breaks"}


def exam(world):
    return [world.exam.pk]


def busy_exam(world):
    waiting = world.exam.attempts.create(person=world.student, number=2)
    waiting.browsers.create(waiting_since=timezone.now(), stuck=Basis.NO_CAMERA)
    return [world.exam.pk]


def accommodated(*names):
    def args(world):
        scopes = Scope(world.platform), Scope(world.platform, world.course, world.exam)
        students = world.student, "0098"
        accommodate(None, [Need(who, scope, frozenset(["breaks"])) for who in students for scope in scopes])
        return [getattr(world, name).pk for name in names]

    return args


def enrolment(world):
    world.platform.official_photos.create(student_number=STUDENT_NUMBER, image=files.save(JPEG))
    Enrolment.objects.update(renewal_asked_at=timezone.now())
    return [world.enrolment.pk]


def former_photo(world):
    photo = world.platform.official_photos.create(student_number=STUDENT_NUMBER, image=files.save(JPEG), current=False)
    world.enrolment.comparisons.create(photo=photo)
    return [world.enrolment.pk, photo.pk]


def linked(world):
    a_person(world.course, same_as=world.student)
    return []


def platform(world):
    return [world.platform.pk]


def job(world):
    job = world.platform.photo_imports.create()
    job.rows.create(file_name=f"{STUDENT_NAME}.jpg", student_number=STUDENT_NUMBER)
    job.rows.create(line=3, outcome="refused", remark="No file has this name.")
    return [job.pk]


def searching(world, client, url):
    return client.get(url, {"q": "Private"})


ROWS = [
    Row("desk:settings", CHANGE_SETTINGS, exam),
    Row("desk:settings", CHANGE_SETTINGS, exam, post={"start_only": "True"}, status=302),
    Row("desk:accommodations", WHOLE_PLATFORM, accommodated()),
    Row("desk:accommodations", WHOLE_PLATFORM, post=BY_HAND, status=302),
    Row("desk:course-accommodations", CHANGE_SETTINGS, accommodated("course")),
    Row("desk:exam-accommodations", CHANGE_SETTINGS, accommodated("exam")),
    Row("desk:exam-accommodations", CHANGE_SETTINGS, exam, post=BY_HAND, status=302),
    Row("desk:boards", LAUNCHED),
    Row("desk:board", ADMIT, busy_exam),
    Row("desk:board", ADMIT, exam, post=lambda world: {"one": f"{world.attempt.pk}:0:0"}),
    Row("desk:board-rows", ADMIT, exam),
    Socket(
        "sockets/exams/<int:exam_id>/board/",
        ADMIT,
        lambda world: f"/sockets/exams/{world.exam.pk}/board/",
        lambda world, client: {"type": "hello", "token": socket_token(client.session, group_of(world.exam.pk))},
    ),
    Row("enrolment:own", LAUNCHED - ACTING),
    Row("enrolment:own", LAUNCHED - ACTING, post={}),
    Row("enrolment:own-picture", STUDENT),
    Row("enrolment:queue", SEE_FACES | OTHER_OFFICERS, call=searching),
    Row("enrolment:enrolment", SEE_FACES, enrolment),
    Row(
        "enrolment:enrolment",
        SEE_FACES,
        lambda world: [world.enrolment.pk],
        post=lambda world: {"action": "confirm", "state": state_of(world.enrolment)},
    ),
    Row("enrolment:picture", SEE_FACES, enrolment),
    Row("enrolment:official-photo", SEE_FACES, enrolment),
    Row("enrolment:former-photo", SEE_FACES, former_photo),
    Row("enrolment:accounts", WHOLE_PLATFORM, linked, call=searching),
    Row("enrolment:platforms", ADMINISTRATOR),
    Row("enrolment:photos", ADMINISTRATOR, platform),
    Row("enrolment:photos", ADMINISTRATOR, platform, post=lambda _: {"photos": SimpleUploadedFile("7.jpg", JPEG)}),
    Row("enrolment:claim", ADMINISTRATOR, platform, post={"student_number_claim": "email"}, status=302),
    Row("enrolment:import", ADMINISTRATOR, job),
]
