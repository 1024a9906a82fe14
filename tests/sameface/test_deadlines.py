import socket
from contextlib import closing

import pytest
from celery.exceptions import SoftTimeLimitExceeded

from proctoring.review.models import Case, Link
from proctoring.review.tasks import send_digests, send_question
from tests.kit.rows import a_person, an_attempt, an_exam


@pytest.fixture
def asked(db, settings):
    settings.SAMEFACE_SENDS_EMAIL, exam = True, an_exam()
    people = [a_person(exam.course, email=f"{name}@example.org") for name in "ab"]
    return [Case.objects.create(attempt=an_attempt(exam, person=person), state="asked") for person in people]


def test_a_question_sends_only_itself(asked, mailoutbox):
    send_question.delay(str(asked[1].pk))
    assert [mail.to for mail in mailoutbox] == [["b@example.org"]]


def test_mail_that_hangs_is_stopped_at_its_deadline_and_stays_unsent(asked, settings):
    with closing(socket.create_server(("127.0.0.1", 0))) as silent:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = silent.getsockname()
        settings.SAMEFACE_JOB_QUEUES = {"mail": 2}
        send_digests.push_request(called_directly=False, delivery_info={"routing_key": "mail"})
        try:
            with pytest.raises(SoftTimeLimitExceeded):
                send_digests()
        finally:
            send_digests.pop_request()
    assert (Case.objects.filter(mailed_at=None).count(), Link.objects.count()) == (2, 0)
