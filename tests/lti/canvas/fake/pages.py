"""What a browser sees of Canvas: course navigation, and a quiz behind its access code."""

from tests.lti.canvas.fake.http import Reply, redirect, route
from tests.lti.canvas.fake.lti import STORAGE_FRAME, login_fields, posting


def _page(body):
    head = '<!doctype html><meta name="viewport" content="width=device-width"><title>Fake Canvas</title>'
    return f'{head}<body style="margin: 0; font-family: sans-serif">{body}'


def _user(canvas, request):
    return canvas.users[int(request.cookies["user"])]


@route("GET", "/login/as/:id")
def log_in(canvas, request, user_id):
    return Reply(_page("Logged in"), headers={"Set-Cookie": f"user={user_id}; Path=/"})


# app/controllers/external_tools_controller.rb, show and retrieve; Lti::AppUtil has the borderless display.
@route("GET", "/courses/:course_id/external_tools/:id")
@route("GET", "/courses/:course_id/external_tools/retrieve")
def tool(canvas, request, course_id, tool_id=None):
    fields = login_fields(canvas, canvas.courses[course_id], _user(canvas, request), request.query.get("url"))
    if request.query.get("display") == "borderless":
        return _page(posting(canvas.tool["oidc_initiation_url"], fields))
    frames = (
        f'<iframe name="{STORAGE_FRAME}" src="/post_message_forwarding" hidden></iframe>'
        '<iframe id="tool" name="tool" title="Tool" style="display: block; width: 100%; height: 100vh; border: 0">'
        "</iframe>"
    )
    return _page(frames + posting(canvas.tool["oidc_initiation_url"], fields, "tool"))


# doc/api/lti_window_post_message.md, lti.put_data and lti.get_data: kept apart for each tool's origin
@route("GET", "/post_message_forwarding")
def storage(canvas, request):
    return """<script>
      addEventListener("message", ({ data, origin, source }) => {
        const { subject, key, message_id } = data;
        if (subject === "lti.put_data") localStorage.setItem(`${origin}|${key}`, data.value);
        const value = localStorage.getItem(`${origin}|${key}`);
        source?.postMessage({ subject: `${subject}.response`, key, value, message_id }, origin);
      });
    </script>"""


# app/controllers/quizzes/quizzes_controller.rb, show, and Quizzes::QuizEligibility, which keeps a Classic quiz's
# `?access_code=` in the session. A New Quiz is an assignment, and its code must be typed.
@route("GET", "/courses/:course_id/quizzes/:id")
@route("GET", "/courses/:course_id/assignments/:id")
def show(canvas, request, course_id, quiz_id):
    quiz = canvas.courses[course_id].quizzes[quiz_id]
    assert (quiz.kind == "new") == ("/assignments/" in request.path)
    if quiz.under_way(_user(canvas, request)):
        controls = '<p>Question 1</p><button name="submit" value="1">Submit Quiz</button>'
    elif not quiz.code or (quiz.kind == "classic" and request.query.get("access_code") == quiz.code):
        controls = "<button>Take the Quiz</button>"
    else:
        controls = '<label>Access code <input name="access_code"></label> <button>Take the Quiz</button>'
    return _page(f'<h1>{quiz.title}</h1>{quiz.instructions}<form method="post">{controls}</form>')


@route("POST", "/courses/:course_id/quizzes/:id")
@route("POST", "/courses/:course_id/assignments/:id")
def take(canvas, request, course_id, quiz_id):
    quiz, user = canvas.courses[course_id].quizzes[quiz_id], _user(canvas, request)
    if "submit" in request.params:
        quiz.attempts[user][-1].submit(canvas.now(), request.params.get("answer", ""))
    elif not quiz.code or request.params.get("access_code") == quiz.code:
        quiz.add_attempt(user, canvas.now())
    return redirect(request.route_path)
