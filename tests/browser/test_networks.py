"""Networks as they really fail."""

import pytest
from playwright.sync_api import expect

from tests.kit.browser import PHONE, Instructor, Student, enrol_and_check, press, shot

pytestmark = pytest.mark.xdist_group("networks")

BLOCKABLE = """{
    const Real = WebSocket;
    window.sockets = [];
    window.WebSocket = function (url) {
        sockets.push(new Real(window.blocked ? String(url).replace("/sockets/", "/refused/") : url));
        return sockets.at(-1);
    };
}"""
SLOW_LINE = """{
    // 100 kbit/s up, and 600 ms there and back. One packet in fifty is lost, and holds up all that follows it.
    const send = WebSocket.prototype.send;
    let [freeAt, packets] = [0, 0];
    WebSocket.prototype.send = function (data) {
        const bytes = data.size ?? data.length;
        const lost = Math.floor((packets + bytes / 1400) / 50) - Math.floor(packets / 50);
        packets += bytes / 1400;
        freeAt = Math.max(freeAt, Date.now()) + bytes * 1.04 * 8 / 100 + lost * 600;
        setTimeout(() => this.readyState === 1 && send.call(this, data), freeAt - Date.now() + 600);
    };
}"""


@pytest.fixture
def course(new_page, embedded):
    instructor = Instructor(new_page(), embedded)
    return instructor, instructor.proctor_a_new_quiz()


def student_with(script, page, server):
    page.context.add_init_script(script)
    return Student(page, server)


def test_a_network_that_blocks_sockets_is_named_and_there_is_a_way_on(new_page, embedded, course):
    instructor, quiz = course
    student = student_with(BLOCKABLE + "window.blocked = true", new_page(PHONE, camera={}), embedded)
    student.open_quiz(quiz)
    expect(student.tool.get_by_role("heading", name="Your network blocks")).to_be_visible()
    shot(student.page, "blocked")
    press(student.tool, "Go on to the quiz")
    expect(student.tool.locator("#status")).to_contain_text("Camera off")
    student.submit()
    expect(student.tool.get_by_text("Your answers were submitted.")).to_be_visible()
    shot(student.page, "ended")
    for _ in range(2):
        with student.page.context.expect_page() as opened:
            press(student.tool, "See what was recorded")
        expect(opened.value.get_by_text("their network blocked")).to_be_visible()
    press(student.tool, "Continue")
    student.page.wait_for_url("**/practice/course/")
    expect(instructor.row_of(student, quiz)).to_contain_text("their network blocked the camera's connection")


def test_a_page_with_no_socket_says_so_when_its_session_has_ended(new_page, embedded, course):
    student = student_with(BLOCKABLE + "window.blocked = true", new_page(camera={}), embedded)
    student.open_quiz(course[1])
    expect(student.tool.get_by_role("heading", name="Your network blocks")).to_be_visible()
    embedded.ask(f"""
        pk = Person.objects.get(name={student.name!r}).pk
        [row.delete() for row in Session.objects.all() if row.get_decoded().get("person") == pk]
    """)
    expect(student.tool.get_by_role("heading", name="This page has expired")).to_be_visible()


def test_a_network_that_begins_to_block_sockets_in_mid_quiz_has_a_way_on_too(new_page, embedded, course):
    instructor, quiz = course
    student = student_with(BLOCKABLE, new_page(PHONE, camera={}), embedded)
    student.get_in(quiz)
    student.frame.evaluate("window.blocked = true; sockets.at(-1).close()")
    expect(student.tool.locator("#status")).to_contain_text("Your network blocks")
    expect(student.tool.get_by_role("button", name="Go on without a camera")).to_be_in_viewport(ratio=1)
    shot(student.page, "blocked-in-quiz")
    press(student.tool, "Go on without a camera")
    expect(student.tool.locator("#status")).to_have_text("Going on without the camera")
    student.submit()
    expect(instructor.row_of(student, quiz)).to_contain_text("their network blocked")


def test_an_answer_outlives_a_reload_and_next_while_offline(new_page, embedded, course):
    student = Student(new_page(camera={}), embedded)
    student.get_in(course[1])
    with student.page.expect_response(lambda response: response.status == 204):
        student.quiz.get_by_label("Mars").check()
    student.page.reload()
    press(student.quiz, "Back")
    expect(student.quiz.get_by_label("Mars")).to_be_checked()

    student.page.context.set_offline(True)
    student.quiz.get_by_label("Mercury").check()
    press(student.quiz, "Next")
    expect(student.quiz.get_by_text("You are offline")).to_be_visible()
    student.page.context.set_offline(False)
    press(student.quiz, "Back")
    expect(student.quiz.get_by_label("Mercury")).to_be_checked()


def test_an_honest_student_on_a_slow_lossy_line_ends_clear(new_page, embedded, course):
    instructor, quiz = course
    student = student_with(SLOW_LINE, new_page(camera={}), embedded)
    student.get_in(quiz)
    student.page.wait_for_timeout(30_000)
    student.submit()
    expect(instructor.row_of(student, quiz).locator(".badge")).to_have_text("Clear", timeout=5000)


def test_a_page_sends_as_seldom_as_it_is_told_and_says_when_it_is_one_tab_too_many(new_page, embedded, course):
    told = """;{
        const [parse, send] = [JSON.parse, WebSocket.prototype.send];
        JSON.parse = (text) => { const it = parse(text); return it?.every ? { ...it, every: window.every ?? 1 } : it; };
        window.sentAt = [];
        WebSocket.prototype.send = function (data) {
            if (typeof data !== "string") sentAt.push(Date.now());
            send.call(this, data);
        };
    }"""
    student = student_with(told, new_page(PHONE, camera={}), embedded)
    student.open_quiz(course[1])
    enrol_and_check(student.tool)
    frame = student.tool.locator("body").element_handle().owner_frame()
    frame.evaluate("() => { window.every = 3; sentAt.length = 0; }")
    frame.wait_for_function("() => sentAt.length > 2 && sentAt.at(-1) - sentAt.at(-2) > 2500")
    frame.evaluate("""async () => {
        const { socket, token } = JSON.parse(document.getElementById("page").textContent);
        for (let n = 0; n < 5; n++) {
            const tab = new WebSocket(new URL(socket, location.href.replace(/^http/, "ws")));
            tab.onopen = () => tab.send(JSON.stringify({ type: "hello", token }));
        }
    }""")
    expect(student.tool.get_by_role("heading", name="too many tabs")).to_be_visible()
    shot(student.page, "crowded")
