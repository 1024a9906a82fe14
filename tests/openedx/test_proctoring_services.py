import os
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from sameface.throwaway.processes import ServerProcess, free_port, listens
from tests import needs
from tests.kit.administrator import log_in_administrator
from tests.kit.browser import enrol_and_check, press
from tests.lti.canvas.campus import COUNT_VERDICTS

pytestmark = pytest.mark.xdist_group("Open edX")


@pytest.fixture(scope="module")
def python():
    found = Path(os.environ.get("SAMEFACE_TEST_OPENEDX", needs.ROOT / ".var/openedx")).absolute() / "bin/python"
    return found if found.exists() else needs.missing("Open edX's platform code: run `make openedx`")


@pytest.fixture
def open_edx(python, embedded, tmp_path):
    port = free_port()
    command = [str(python), str(Path(__file__).with_name("host.py")), str(port), embedded.url, str(tmp_path)]
    process = ServerProcess(command, tmp_path / "openedx.log", listens(port), {})
    process.start()
    yield f"http://127.0.0.1:{port}"
    process.stop()
    print(process.log.read_text())


def test_an_attempt_is_launched_started_and_ended(open_edx, new_page, embedded):
    administrator = new_page()
    log_in_administrator(administrator, embedded)
    administrator.goto(f"{embedded.url}/manage/platforms/manual/")
    for label, value in requests.get(f"{open_edx}/registration").json().items():
        administrator.get_by_label(label, exact=True).fill(value)
    press(administrator, "Register")
    expect(administrator.get_by_role("heading", name="Open edX")).to_be_visible()

    tool = new_page(camera={})
    tool.goto(f"{open_edx}/launch/LtiStartProctoring")
    enrol_and_check(tool)
    tool.evaluate(COUNT_VERDICTS)
    with tool.context.expect_page() as opened:
        press(tool, "Open the quiz")
    exam = opened.value
    expect(exam.get_by_text("Attempts started: [1]")).to_be_visible()
    tool.wait_for_function("() => wellWatched()", polling=500)
    exam.get_by_role("link", name="End my exam").click()
    for page in (exam, tool):
        expect(page.get_by_role("heading", name="Your attempt has ended")).to_be_visible()

    attempts = f"Attempt.objects.filter(person__platform__registrations__issuer={open_edx!r})"
    assert embedded.ask(f"answer = list({attempts}.values_list('number', 'result', 'cause'))") == [[1, "clear", ""]]
