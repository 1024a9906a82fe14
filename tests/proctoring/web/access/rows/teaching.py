"""Settings, accommodations, the live board, enrolments and official photos."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.attempts.arrivals import socket_token
from proctoring.attempts.models import Basis, Browser, Snapshot
from proctoring.enrolment.models import Enrolment
from proctoring.vault import files
from proctoring.workflows.accommodations import accommodate
from proctoring.workflows.notifications import BOARDS
from proctoring.workflows.rulings import state_of
from tests.kit.rows import a_person
from tests.proctoring.web.access.rows.core import arrive, by_token
from tests.proctoring.web.access.table import (
    ACTING,
    ADMINISTRATOR,
    ADMIT,
    CHANGE_SETTINGS,
    LAUNCHED,
    OTHER_INSTRUCTORS,
    OTHER_INVIGILATORS,
    OTHER_OFFICERS,
    OTHER_PLATFORM_OFFICER,
    PLATFORM_OFFICER,
    SEE_FACES,
    STUDENT,
    Row,
    Socket,
)
from tests.proctoring.web.access.world import JPEG, STUDENT_NAME, STUDENT_NUMBER

WHOLE_PLATFORM = PLATFORM_OFFICER | OTHER_PLATFORM_OFFICER
BY_HAND = {"by_hand": "", "student": "0099", "allowances": "breaks"}


def exam(world):
    return [world.exam.pk]


def busy_exam(world):
    waiting = world.exam.attempts.create(person=world.student, number=2)
    waiting.browsers.create(waiting_since=timezone.now(), stuck=Basis.NO_CAMERA)
    waiting.messages.create(kind="request", text=STUDENT_NAME, open=True)
    world.exam.announcements.create(text=STUDENT_NAME)
    return [world.exam.pk]


def running(world):
    return busy_exam(world)[:0]


def waiting(*more):
    def args(world):
        busy_exam(world)
        browser = Browser.objects.get(attempt__number=2)
        Snapshot.objects.create(browser=browser, image=files.save(JPEG))
        return [browser.attempt_id, browser.pk, *more]

    return args


def sending_a_picture(world, client, url):
    token = socket_token(arrive(world, client).session, world.attempt.pk)
    return client.post(url, b"", "image/jpeg", headers={"Sameface-Token": token})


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
    Row("teaching:settings", CHANGE_SETTINGS, exam),
    Row(
        "teaching:settings", CHANGE_SETTINGS, exam, post={"start_only": "True", "waits_for_staff": "False"}, status=302
    ),
    Row("teaching:accommodations", WHOLE_PLATFORM, accommodated()),
    Row("teaching:accommodations", WHOLE_PLATFORM, post=BY_HAND, status=302),
    Row("teaching:course-accommodations", CHANGE_SETTINGS, accommodated("course")),
    Row("teaching:exam-accommodations", CHANGE_SETTINGS, accommodated("exam")),
    Row("teaching:exam-accommodations", CHANGE_SETTINGS, exam, post=BY_HAND, status=302),
    Row("teaching:boards", LAUNCHED, running),
    Row("teaching:boards", LAUNCHED, post=lambda world: {"one": f"{world.attempt.pk}:0:0"}),
    Row("teaching:boards-rows", LAUNCHED, running),
    Row("teaching:board-exams", LAUNCHED),
    Row("teaching:answer", ADMIT, lambda world: waiting()(world)[:1], post={"text": "Yes", "read_to": 0}),
    Row("teaching:announce", ADMIT, post=lambda world: {"text": "Yes", "exam": world.exam.pk}),
    Row("teaching:look", SEE_FACES, waiting()),
    Row("teaching:look-picture", SEE_FACES, waiting("now")),
    Row("student:help", STUDENT, lambda world: [world.attempt.pk], call=by_token, status=400),
    Row("student:snapshot", STUDENT, lambda world: [world.attempt.pk], call=sending_a_picture, status=400),
    Socket(
        "sockets/boards/",
        ADMIT | OTHER_INSTRUCTORS | OTHER_INVIGILATORS | OTHER_OFFICERS,
        lambda world: "/sockets/boards/",
        lambda world, client: {"type": "hello", "token": socket_token(client.session, BOARDS)},
    ),
    Row("teaching:board", ADMIT, busy_exam),
    Row("teaching:board", ADMIT, exam, post=lambda world: {"one": f"{world.attempt.pk}:0:0"}),
    Row("teaching:board-rows", ADMIT, exam),
    Socket(
        "sockets/exams/<int:exam_id>/board/",
        ADMIT,
        lambda world: f"/sockets/exams/{world.exam.pk}/board/",
        lambda world, client: {"type": "hello", "token": socket_token(client.session, BOARDS)},
    ),
    Row("student:enrolment", LAUNCHED - ACTING),
    Row("student:enrolment", LAUNCHED - ACTING, post={}),
    Row("student:enrolment-picture", STUDENT),
    Row("review:enrolments", SEE_FACES | OTHER_OFFICERS, call=searching),
    Row("review:enrolment", SEE_FACES, enrolment),
    Row(
        "review:enrolment",
        SEE_FACES,
        lambda world: [world.enrolment.pk],
        post=lambda world: {"action": "confirm", "state": state_of(world.enrolment)},
    ),
    Row("review:enrolment-picture", SEE_FACES, enrolment),
    Row("review:official-photo", SEE_FACES, enrolment),
    Row("review:former-photo", SEE_FACES, former_photo),
    Row("review:accounts", WHOLE_PLATFORM, linked, call=searching),
    Row("administration:photos", ADMINISTRATOR, platform),
    Row("administration:photos", ADMINISTRATOR, platform, post=lambda _: {"photos": SimpleUploadedFile("7.jpg", JPEG)}),
    Row("administration:import", ADMINISTRATOR, job),
]
