import pytest
from django.test import Client

from proctoring.people.models import Role
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, a_person, signed_in

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("who", "limit"), [(None, 3), (Role.STUDENT, 3), (Role.INSTRUCTOR, 650), ("admin", 2100)])
def test_an_upload_is_refused_unread_past_its_senders_limit(who, limit):
    course = a_course()
    client = (
        signed_in(a_person(course), course, who) if who in set(Role) else administrator_client() if who else Client()
    )
    within, past = (client.post("/nowhere/", CONTENT_LENGTH=str((limit << 20) + more)) for more in (0, 1))
    assert (within.status_code, past.status_code) == (404, 413)
    assert f"At most {limit} MB" in past.text


@pytest.mark.parametrize("path", ["/health/live", "/health/ready", "/health/ready/"])
def test_health_is_answered_for_any_host_without_tls(client, settings, path):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get(path, headers={"Host": "10.0.0.7:8000"}).status_code == 200


@pytest.mark.parametrize(("token", "sent", "status"), [("", "", 403), ("right", "wrong", 403), ("right", "right", 200)])
def test_metrics_need_the_token(client, settings, token, sent, status):
    settings.SAMEFACE_METRICS_TOKEN = token
    response = client.get("/metrics", headers={"Authorization": f"Bearer {sent}"})
    assert response.status_code == status
    assert ('sameface_job_overdue{name="sweep"} 1.0' in response.text) == (status == 200)
