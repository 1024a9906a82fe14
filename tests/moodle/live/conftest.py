import os
import re
import secrets
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.kit.administrator import log_in_administrator
from tests.kit.browser import LAPTOP, PATIENCE_MS, chromium, press, shot
from tests.kit.servers import embedded_server
from tests.moodle.live.people import Student, Teacher
from tests.moodle.live.site import Administrator

VARIABLES = [f"SAMEFACE_TEST_MOODLE_{name}" for name in ("URL", "ADMIN", "PASSWORD")]


@pytest.fixture(scope="package")
def credentials():
    if not all(map(os.environ.get, VARIABLES)):
        pytest.skip(f"NOT RUN: needs a throwaway Moodle with the plugin installed, in {', '.join(VARIABLES)}")
    assert "PYTEST_XDIST_WORKER" not in os.environ, "A Moodle has one active Sameface, so run this suite without -n"
    url, username, password = map(os.environ.get, VARIABLES)
    return url.rstrip("/"), username, password


@pytest.fixture(scope="package")
def browser(credentials):
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def admin(browser, credentials):
    context = browser.new_context(java_script_enabled=False)
    context.set_default_timeout(PATIENCE_MS)
    context.route("**/theme/**", lambda route: route.abort())
    return Administrator(context.new_page(), *credentials)


@pytest.fixture(scope="package")
def sameface(credentials, tmp_path_factory):
    with embedded_server(tmp_path_factory.mktemp("moodle")) as server:
        yield server
        assert "Traceback" not in server.logs(), server.logs()


@dataclass
class Registered:
    url: str
    """The registration URL, now used."""
    missing: list[str]
    """What the status page said was missing, before each step."""


@pytest.fixture(scope="package", autouse=True)
def registered(browser, credentials, admin, sameface):
    """Connects the two as docs/moodle.md says, and afterwards puts Moodle's settings back."""
    context = browser.new_context(viewport=LAPTOP)
    context.set_default_timeout(PATIENCE_MS)
    ours = context.new_page()
    log_in_administrator(ours, sameface)
    ours.goto(f"{sameface.url}/manage/platforms/")
    shot(ours, "moodle-platforms")
    press(ours, "Make a registration URL")
    url = ours.get_by_label("Registration URL").input_value()
    shot(ours, "moodle-invitation")

    theirs = Administrator(context.new_page(), *credentials).visit("/mod/lti/toolconfigure.php")
    theirs.wait_for_function("M.util.pending_js.length === 0")
    theirs.locator("#tool-url").fill(url)
    press(theirs, "Add LTI Advantage")
    frame = theirs.frame_locator("#external-registration-template-container iframe")
    status_url = frame.get_by_role("link", name="See which steps are left").get_attribute("href")
    shot(theirs, "moodle-registered")
    press(frame, "Continue")
    tool_id = sameface.ask("answer = Deployment.objects.get(registration__product='moodle').lms_id")
    card = theirs.locator(f".tool-card[data-type-id='{tool_id}']")

    def missing_step():
        ours.goto(sameface.url + status_url)
        return ours.locator("dt:has-text('Missing') + dd").inner_text()

    missing = [missing_step()]
    card.locator(".tool-card-footer a, .tool-card-footer button").first.click()
    expect(card).to_contain_text(re.compile("not yet been used|Active"))
    missing.append(missing_step())
    shot(ours, "moodle-status")
    theirs.close()

    with ExitStack() as undo:
        undo.callback(admin.call, "mod_lti_delete_tool_type", id=int(tool_id))
        loopback = {"localhost", "127.0.0.0/8", "0000::1"}
        undo.enter_context(
            admin.configured(
                "httpsecurity",
                s__curlsecurityblockedhosts=lambda hosts: "\n".join(h for h in hosts.split() if h not in loopback),
                s__curlsecurityallowedport=lambda ports: ports and f"{ports}\n{sameface.port}",
            )
        )
        missing.append(missing_step())
        undo.enter_context(admin.configured("systempaths", s__pathtophp=lambda path: path or needs.program("php")))
        context.close()
        admin.poll()  # so that the quizzes of earlier runs are not later taken for the newest exam
        yield Registered(url, missing)


@pytest.fixture(scope="package")
def course(admin, registered):
    course = admin.add_course(f"Sameface & friends {secrets.token_hex(3)}")
    yield course
    admin.delete_course(course)


@pytest.fixture
def own_course(admin):
    """For a test that changes a whole course."""
    course = admin.add_course(f"Course {secrets.token_hex(3)}")
    yield course
    admin.delete_course(course)


@pytest.fixture(scope="package")
def user(admin, course):
    """Users by first name. They last the whole run, so that each enrols once."""
    roles = {"Teacher": "editingteacher", "Assistant": "teacher"}
    return cache(lambda name: admin.add_user(course, roles.get(name, "student"), name))


@pytest.fixture
def new_quiz(admin, course):
    return lambda **settings: admin.add_quiz(course, f"Quiz {secrets.token_hex(3)}", **settings)


@pytest.fixture
def new_student(new_page, admin, user):
    """Each call is another browser, with a login of its own."""
    return lambda name="Student", camera=None, **options: Student(
        new_page(camera=camera or {}, **options), admin.url, user(name)
    )


@pytest.fixture
def student(new_student):
    return new_student()


@pytest.fixture
def teacher(new_page, admin, user):
    return Teacher(new_page(), admin.url, user("Teacher"))


@pytest.fixture
def record(sameface):
    """Sameface's record of the attempts at the newest exam."""
    return lambda: sameface.ask("""
        answer = [
            {
                "result": attempt.result, "cause": attempt.cause,
                "ended": bool(attempt.ended_at), "lms_id": attempt.lms_id,
                "closures": [sitting.closure for sitting in attempt.sittings.order_by("opened_at")],
                "incidents": [incident.kind for incident in attempt.incidents.all()],
            }
            for attempt in Exam.objects.latest("pk").attempts.order_by("created_at")
        ]
    """)


@pytest.fixture
def mobile_app(admin, user, course):
    with admin.configured("optionalsubsystems", s__enablemobilewebservice=lambda _: True):
        request, student = admin.context.request, user("Student")
        login = {"username": student.username, "password": student.password, "service": "moodle_mobile_app"}
        token = request.post(f"{admin.url}/login/token.php", form=login).json()["token"]

        def call(function, **arguments):
            form = {"wstoken": token, "wsfunction": f"mod_quiz_{function}", "moodlewsrestformat": "json"}
            return request.post(f"{admin.url}/webservice/rest/server.php", form=form | arguments).json()

        yield call


@pytest.fixture(scope="package")
def office(admin, user):
    """A manager of the whole site."""
    admin.assign_manager(manager := user("Office"))
    return manager
