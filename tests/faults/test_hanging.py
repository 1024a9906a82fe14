"""The bucket, the LMS, the mail server and PostgreSQL hang while students launch, pass their check and sit."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import psycopg2
import pytest
import requests

from lti.signing import key_set
from sameface.loadtest.hall import hall, sitting
from tests import needs
from tests.kit.hanging import stand_in
from tests.kit.posing import Poser, take_of
from tests.kit.servers import needs_databases

STUDENTS, STAFF_LOADS, QUESTIONS = 4, 20, 20
PATIENCE_SECONDS = 180


def arrange(lms_url):
    """In the site. The keys are due to be fetched, and an officer has asked questions that have yet to be mailed."""
    from django.conf import settings
    from django.urls import reverse

    from lti.models import CourseServices, Registration
    from proctoring.people.models import Role
    from proctoring.review.models import Case
    from proctoring.review.tasks import send_digests, send_question
    from proctoring.vault import files
    from tests.kit import rows

    Registration.objects.update(
        key_set_url=f"{lms_url}/keys", token_url=f"{lms_url}/token", key_set_tried_at="2020-01-01T00:00Z"
    )
    registration = Registration.objects.get()
    exam = rows.an_exam(course := rows.a_course(registration.platform))
    CourseServices.objects.create(course=course, registration=registration, memberships_url=f"{lms_url}/members")
    for _ in range(QUESTIONS):
        attempt = rows.an_attempt(exam, person=rows.a_person(course, email="asked@example.org"))
        Case.objects.create(attempt=attempt, state="asked")
        send_question.delay(str(attempt.pk))
    send_digests.delay()
    frame = attempt.evidence.create(moment="at", second=0, image=files.save_upload(b"a face"))
    officer = rows.signed_in(rows.a_person(course, Role.INSTRUCTOR, "officer"), course, Role.INSTRUCTOR)
    pages = [reverse("course_link:students", args=[course.pk]), reverse("review:picture", args=[attempt.pk, frame.pk])]
    pages.append(reverse("review:case-file", args=[attempt.pk]))
    print(json.dumps([pages, {settings.SESSION_COOKIE_NAME: officer.session.session_key}]))


def ask_for_a_sweep_and_a_comparison():
    from django.utils import timezone

    from lti.canvas.models import Connection
    from lti.canvas.tasks import reconcile_due
    from proctoring.attempts.models import Exam
    from proctoring.privacy.models import JobRun
    from proctoring.workflows.tasks import sweep

    exam = Exam.objects.earliest("pk")
    connection = Connection.objects.create(course=exam.course, canvas_id=1)
    connection.quizzes.create(exam=exam, kind="classic", canvas_id=1, due_at=timezone.now())
    JobRun.objects.all().delete()
    sweep.delay(), reconcile_due.delay()


class Scene:
    def __init__(self, running):
        self.running = running

    def call(self, call):
        code = f"from tests.faults.test_hanging import *; {call}"
        return self.running.site.run("shell", "--no-imports", "-c", code)

    def rows(self, query):
        with closing(psycopg2.connect(self.running.databases.database_url)) as database, database.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall()

    def get(self, path, **options):
        headers = {"Authorization": "Bearer " + self.running.site.env["SAMEFACE_METRICS_TOKEN"]}
        return requests.get(self.running.site.url + path, headers=headers, timeout=PATIENCE_SECONDS, **options)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not await asyncio.to_thread(condition):
                await asyncio.sleep(0.3)

    def probe_while_postgresql_hangs(self):
        server = psutil.Process(self.running.databases.postgres.pid)
        server.suspend()
        stopped = [server]
        try:
            for process in server.children():
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
                    stopped.append(process)
            with ThreadPoolExecutor(30) as pool:
                *ready, live, metrics = pool.map(self.get, [*["/health/ready"] * 28, "/health/live", "/metrics"])
        finally:
            for process in stopped:
                process.resume()
        assert ({each.status_code for each in ready}, live.status_code) == ({503}, 200)
        assert "sameface_database_up 0.0" in metrics.text


async def exam_day(scene, people, stand_in_person, bucket, lms, mail):
    running, staff = scene.running, ThreadPoolExecutor(2 * STAFF_LOADS)
    lms.kept = {"/keys": key_set([running.platform.signer]), "/token": {"access_token": "granted"}}
    lms.kept["/members"] = {"members": [{"user_id": "listed late", "roles": ["Learner"]}]}
    (*pages, case_file), cookies = json.loads(scene.call(f"arrange({lms.url!r})"))
    bucket.answering.clear(), lms.answering.clear()
    lists, faces = ([staff.submit(scene.get, page, cookies=cookies) for _ in range(STAFF_LOADS)] for page in pages)
    await scene.until(lambda: lms.asked["/token"] and mail.asked)

    students = await asyncio.gather(*(asyncio.to_thread(running.launch, subject) for subject in running.takes))
    assert scene.get("/health/ready").status_code == 200
    assert all("still sending the class list" in page.result().text for page in lists)
    assert lms.asked == {"/keys": 1, "/token": 1}
    lms.answering.set()
    for number, student in enumerate(students):
        student.frames = student.poser = Poser(people[number], number)

    async with sitting(students):
        for student in students:
            await asyncio.to_thread(running.platform.report, "started", student.subject)
        await scene.until(lambda: all(any(sent.verdict_seconds for sent in each.sent) for each in students))
        students[0].frames.person = stand_in_person
        await asyncio.to_thread(scene.call, "ask_for_a_sweep_and_a_comparison()")
        await scene.until(lambda: scene.rows("SELECT 1 FROM privacy_jobrun WHERE task = 'sweep'"))
        await scene.until(lambda: scene.rows("SELECT 1 FROM canvas_quiz WHERE failure = 'no_key'"))
        assert mail.asked["connections"] < QUESTIONS
        await scene.until(lambda: scene.rows("SELECT 1 FROM attempts_evidence WHERE incident_id > 0"))
        for student in students:
            said = await asyncio.to_thread(running.platform.report, "lease", student.subject, session=student.subject)
            assert said["lease"]
        assert not any(face.done() for face in faces)
        assert "sameface_files_waiting 0.0" not in scene.get("/metrics").text

        bucket.answering.set(), mail.answering.set()
        assert {face.result().content for face in faces} == {b"a face"}
        await asyncio.to_thread(scene.probe_while_postgresql_hangs)
        await scene.until(lambda: scene.get("/health/ready").ok)
        for student in students:
            await asyncio.to_thread(running.platform.report, "ended", student.subject)
    assert scene.get(case_file, cookies=cookies).content.startswith(b"%PDF")
    await scene.until(lambda: not scene.rows("SELECT 1 FROM vault_spooledfile"))
    await scene.until(lambda: scene.rows("SELECT 1 FROM people_person WHERE subject = 'listed late'"))


@pytest.mark.xdist_group("hanging")
def test_while_outside_parts_hang_every_launch_check_and_lease_works_and_only_the_swap_is_flagged(settings):
    needs_databases()
    settings.SAMEFACE_MODELS = needs.model_folder()
    *people, other = sorted((needs.shared_faces() / "pointing04").iterdir())
    with stand_in() as bucket, stand_in() as lms, stand_in(silent=True) as mail:
        env = {
            "SAMEFACE_S3_BUCKET": "evidence",
            "SAMEFACE_S3_ENDPOINT": bucket.url,
            "SAMEFACE_EMAIL_URL": mail.url.replace("http", "smtp"),
            "SAMEFACE_METRICS_TOKEN": "Zk3vQ8xN1mB7tR5wL9cY2hJ6dF4gS0aP",
            "AWS_EC2_METADATA_DISABLED": "true",
        } | dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION"], "test")
        with hall([take_of(person) for person in people[:STUDENTS]], STUDENTS, **env) as running:
            scene = Scene(running)
            asyncio.run(exam_day(scene, people, other, bucket, lms, mail))
            flagged = scene.rows(
                "SELECT subject FROM attempts_attempt JOIN people_person person ON person.id = person_id "
                "WHERE result = 'flagged'"
            )
            checks = scene.rows("SELECT portrait FROM attempts_check WHERE passed")
            frames = scene.rows("SELECT image FROM attempts_evidence")
    assert flagged == [("student-0",)]
    assert len(checks) == STUDENTS
    assert {f"/evidence/{name}" for [name] in checks + frames} <= bucket.kept.keys()
