"""Behind Caddy, with two web processes, two workers for frames, one for jobs, beat, PostgreSQL, Redis and S3."""

import json
import re
import secrets
import subprocess
import time
from collections import Counter

import pytest
import requests
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from tests import needs
from tests.deployment.stack import DOCKER, running_stack
from tests.kit.administrator import PASSWORD, give_both_factors
from tests.kit.browser import PHONE, Instructor, Student, press, shot

pytestmark = pytest.mark.xdist_group("deployment")
WEB = ["web-1", "web-2"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("stack")) as stack:
        yield stack


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


def metrics(stack):
    total = Counter()
    for name in WEB:
        text = stack.ask_web(name, "/metrics", headers=bearer(stack)).text
        for family in text_string_to_metric_families(text):
            for sample in family.samples:
                total[sample.name] += sample.value
    return total


def bearer(stack):
    return {"Authorization": f"Bearer {stack.env['SAMEFACE_METRICS_TOKEN']}"}


def test_the_dockerfile_lints_clean_and_the_caddyfile_is_tidy():
    lint = subprocess.run([needs.program("dockerfile-utils"), "lint", DOCKER / "Dockerfile"], capture_output=True)
    assert (lint.returncode, lint.stdout) == (0, b"")
    tidied = subprocess.run([needs.program("caddy"), "fmt", DOCKER / "Caddyfile"], capture_output=True, text=True)
    assert tidied.stdout == (DOCKER / "Caddyfile").read_text()


def test_only_the_proxy_is_published_and_every_lasting_service_has_a_health_check(stack):
    assert [name for name, service in stack.services.items() if service.get("ports")] == ["proxy"]
    assert {name for name, service in stack.services.items() if "healthcheck" not in service} == {"migrate", "manage"}
    assert stack.services["redis"]["command"][1:5] == ["--save", "", "--appendonly", "no"]
    assert all(stack.is_healthy(name) for name in [*WEB, "worker", "jobs", "beat"])


def test_a_worker_refuses_an_unmigrated_database(stack):
    assert stack.before_migrating.returncode == 1
    assert "Run `sameface migrate`" in stack.before_migrating.stderr


def test_check_deploy_is_clean(stack):
    assert "no issues (0 silenced)" in stack.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_proxy_serves_only_tls_and_neither_metrics_nor_the_demo(stack):
    plain = requests.get(f"http://127.0.0.1:{stack.http_port}/", headers={"Host": "localhost"}, allow_redirects=False)
    assert plain.headers["Location"].startswith("https://localhost")
    page = stack.get("/manage/login/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "Secure" in page.headers["Set-Cookie"]
    assert "Be the administrator" not in page.text
    for path in ("/metrics", "/metrics/", "/manage/demo/", "/practice/"):
        assert stack.get(path, headers=bearer(stack)).status_code == 404
    assert stack.ask_web("web-1", "/metrics").status_code == 403


def test_a_full_sitting_ends_clear_with_its_evidence_sealed_in_s3(stack, new_page):
    instructor = Instructor(new_page(ignore_https_errors=True), stack)
    quiz = instructor.proctor_a_new_quiz()
    student = Student(new_page(camera={}, ignore_https_errors=True), stack)
    student.get_in(quiz)
    assert student.frame.url.startswith("https://")
    while (figures := metrics(stack))["sameface_verdict_delay_seconds_count"] < 8:
        assert figures["sameface_frame_errors_total"] == 0
        student.page.wait_for_timeout(1000)
        expect(student.tool.locator("body")).to_have_attribute("data-step", "sitting")
    assert figures["sameface_students"] == 1
    student.submit()
    expect(instructor.row_of(student, quiz)).to_contain_text("Clear")

    eventually(lambda: metrics(stack)["sameface_files_waiting"] == 0)
    stored = stack.s3.contents()
    assert stored
    assert not any(b"JFIF" in content for content in stored.values())
    assert not (stack.folder / "evidence").exists()
    opened = stack.ask("""
        from django.core.files.storage import default_storage
        from proctoring.vault import files
        answer = {n: files.read(n)[:2].hex() for n in files.stored_names() if default_storage.get_modified_time(n)}
    """)
    assert opened == dict.fromkeys(stored, "ffd8")
    assert str(student.number) not in stack.logs()
    assert "Traceback" not in stack.logs()


def test_an_administrators_first_run(stack, new_page):
    assert stack.command("administrator", "add", "kept", typed=PASSWORD).returncode == 0
    eventually(lambda: metrics(stack)["sameface_job_overdue"] == 0)
    doctor = stack.command("doctor")
    assert doctor.returncode == 0, doctor.stdout
    assert len(re.findall("^ok +(Worker|Platform|Public address|Storage|Clock)", doctor.stdout, re.MULTILINE)) == 13

    page = new_page(PHONE, ignore_https_errors=True)
    page.goto(f"{stack.url}/manage/")
    give_both_factors(page, "kept")
    expect(page.get_by_text("Every part works.")).to_be_visible()
    shot(page, "status")
    press(page, "Sign out")
    page.goto(f"{stack.url}/manage/")
    expect(page.get_by_role("heading", name="Administration")).to_be_visible()


def test_doctor_names_each_fault_with_its_remedy(stack):
    stack.running["jobs"].stop()
    faults = {"AWS_SECRET_ACCESS_KEY": "wrong", "SAMEFACE_PRIVATE_HOSTS": "", "SAMEFACE_ENGINE": "dlib"}
    doctor = stack.command("doctor", **faults)
    remedies = dict(re.findall(r"^FAIL +(.*?): .*\n +→ (.*)", doctor.stdout, re.MULTILINE))
    assert doctor.returncode == 1
    assert "S3 bucket" in remedies.pop("Storage")
    assert "add 127.0.0.1 to SAMEFACE_PRIVATE_HOSTS" in remedies.pop("Platform Practice LMS")
    for queue in ("jobs", "sweep", "canvas", "fetches", "mail", "cards", "files"):
        assert "sameface work --queues jobs" in remedies.pop(f"Worker for {queue}")
    assert remedies.keys() == {"Worker for frames", "Worker for checks"}


def test_parts_can_fail_and_no_log_holds_a_secret_url(stack):
    secret = secrets.token_hex(6)  # too short to be taken for a token
    path = f"/lti/register/{secret}/?registration_token={secret}"
    stack.running["web-1"].kill()
    assert not stack.is_healthy("web-1")
    assert [stack.get(path).status_code for _ in range(4)] == [400] * 4
    stack.databases.redis.stop()
    assert stack.is_healthy("web-2")
    stack.databases.postgres.stop()
    assert not stack.is_healthy("web-2")
    assert stack.ask_web("web-2", "/health/live", headers={"Host": "any name"}).status_code == 200
    assert stack.get(path).status_code >= 500
    stack.running["web-2"].kill()
    assert stack.get(path).status_code in {502, 503}

    assert "http.log.error" in stack.running["proxy"].output
    assert secret not in stack.logs()
    messages = [json.loads(line)["message"] for line in stack.running["web-2"].output.splitlines()]
    assert "Bad Request: /lti/register/<str:secret>/" in messages
