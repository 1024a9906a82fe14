from base64 import b64encode
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from proctoring.people.models import Grant, Membership
from proctoring.review.models import ApiToken, Decision
from proctoring.web.review.api.guards import TokenRate
from tests.kit.rows import a_course, an_attempt, an_exam
from tests.proctoring.web.review.office import SWAP


def program_of(maker, **form):
    cache.clear()
    secret = maker.post("/api/tokens/", {"name": "Reports", "scope": "read", "days": 30, **form}).context["secret"]
    assert secret not in repr([*ApiToken.objects.values()])
    return Client(headers={"Authorization": f"Bearer {secret}"})


def post(program, body):
    return program.post("/api/v1/decisions/", body, "application/json")


def test_a_program_reads_a_flag_and_decides_it_once(office):
    program = program_of(office.officer, scope="decide")
    [attempt] = program.get("/api/v1/attempts/", {"queue": "waiting"}).json()["results"]
    assert (attempt["student"]["student_number"], attempt["result"], attempt["case"]) == ("007", "flagged", "new")
    assert attempt["cause"] is None
    [incident] = program.get("/api/v1/incidents/", {"attempt": attempt["id"]}).json()["results"]
    assert (incident["kind"], incident["seconds"]) == ("different_person", 20)
    ruling = {"attempt": attempt["id"], "kind": "referred", "reason": "A swap", "version": attempt["version"]}
    assert post(program_of(office.officer), ruling).status_code == 403
    assert [post(program, ruling).status_code for _ in range(2)] == [201, 409]
    assert Decision.objects.get().by == office.officer.person
    assert program.delete(f"/api/v1/decisions/{Decision.objects.get().pk}/").status_code == 405


def test_paging_gives_each_attempt_once_in_a_fixed_number_of_queries(office):
    made = [office.attempt, *(an_attempt(office.exam, **SWAP) for _ in range(6))]
    program, url, seen, queries = program_of(office.officer), "/api/v1/attempts/?limit=3", [], set()
    program.get(url)
    while url:
        with CaptureQueriesContext(connection) as captured:
            page = program.get(url).json()
        queries.add(len(captured))
        url, seen = page["next"], seen + [row["id"] for row in page["results"]]
    assert seen == [str(attempt.pk) for attempt in made]
    assert len(queries) == 1


def test_a_token_for_one_course_reaches_no_other(office):
    other = an_attempt(an_exam(a_course(office.course.platform)), **SWAP)
    program = program_of(office.officer, scope="decide", course=office.course.pk)
    for name in ("exams", "attempts", "incidents"):
        assert len(program.get(f"/api/v1/{name}/").json()["results"]) == 1
    ruling = {"attempt": other.pk, "kind": "cleared", "reason": "x", "version": office.version(other)}
    assert post(program, ruling).status_code == 404


@pytest.mark.parametrize(
    ("end", "status"),
    [
        (lambda office: office.officer.post(f"/api/tokens/{ApiToken.objects.get().pk}/revoke/"), 401),
        (lambda office: ApiToken.objects.update(expires_at=timezone.now()), 401),
        (lambda office: Grant.objects.all().delete(), 403),
    ],
    ids=["revoked", "expired", "grant removed"],
)
def test_a_token_stops_working(office, end, status):
    program = program_of(office.officer)
    assert program.get("/api/v1/exams/").status_code == 200
    end(office)
    assert program.get("/api/v1/exams/").status_code == status


def test_an_instructor_s_token_only_reads_and_lapses_with_the_role(office):
    instructor = office.staff()
    for greedy in ({"scope": "decide", "days": 7}, {"scope": "read", "days": 365}):
        assert instructor.post("/api/tokens/", {"name": "x", **greedy}).status_code == 400
    program = program_of(instructor)
    assert program.get("/api/v1/attempts/").status_code == 200
    ApiToken.objects.update(created_at=timezone.now() - timedelta(days=31))
    assert program.get("/api/v1/attempts/").status_code == 403
    program = program_of(instructor)
    Membership.objects.filter(person=instructor.person).delete()
    assert program.get("/api/v1/attempts/").status_code == 403


def test_a_session_opens_nothing(office):
    assert office.officer.get("/api/v1/attempts/").status_code == 401


def test_bad_input_is_refused_by_name(office, monkeypatch):
    program = program_of(office.officer, scope="decide")
    for query in ({"exam": "x"}, {"reslt": "clear"}, {"limit": 501}, {"student_number": "\0"}):
        response = program.get("/api/v1/attempts/", query)
        assert (response.status_code, response.json().keys()) == (400, query.keys())
    for name in ("attempts", "incidents"):
        assert program.get(f"/api/v1/{name}/", {"cursor": b64encode(b"p=x").decode()}).status_code == 404
        assert "detail" in program.get(f"/api/v1/{name}/0.5/").json()
    for body in ("[" * 50_000, '"' + "x" * 70_000, "[]", "{"):
        assert post(program, body).status_code == 400
    monkeypatch.setattr(TokenRate, "rate", "1/minute")
    assert program.get("/api/v1/exams/").status_code == 429


def test_the_schema_is_valid_and_its_page_lists_every_path(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    paths, page = client.get("/api/openapi.json").json()["paths"], client.get("/api/").text
    assert len(paths) == 10
    assert all(path in page for path in paths)
    assert "results[].student.student_number" in page
