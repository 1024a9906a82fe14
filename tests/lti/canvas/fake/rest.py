"""OAuth and the REST API."""

import html
import secrets
from datetime import timedelta
from urllib.parse import urlencode

import jwt

from tests.lti.canvas.fake.http import NOT_FOUND, Reply, redirect, route

# lib/authentication_methods.rb: only a bad token gets a challenge, and a missing scope has its own message.
BAD_TOKEN = Reply(
    {"errors": [{"message": "Invalid access token."}]}, 401, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
)
NO_SCOPE = Reply({"errors": [{"message": "Insufficient scopes on access token."}]}, 401)
UNAUTHORIZED = Reply(
    {"status": "unauthorized", "errors": [{"message": "user not authorized to perform that action"}]}, 401
)
# doc/api/throttling.md. Older sites answer 403.
THROTTLED = {status: Reply(b"%d Forbidden (Rate Limit Exceeded)" % status, status) for status in (403, 429)}


def iso(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def paged(canvas, request, items, size="per_page", most=100):
    """doc/api/pagination.md: ten to a page unless asked otherwise, and absolute links."""
    number, each = int(request.query.get("page", 1)), min(int(request.query.get(size, 10)), most)
    links = {"current": number, "first": 1} | ({"next": number + 1} if number * each < len(items) else {})
    address = f"{canvas.url}{request.route_path}"
    header = ",".join(f'<{address}?{urlencode(request.query | {"page": n})}>; rel="{r}"' for r, n in links.items())
    return items[(number - 1) * each : number * each], {"Link": header}


def teacher_of(canvas, request, course_id=None):
    """lib/authentication_methods.rb, load_pseudonym_from_access_token and validate_scopes."""
    grant = canvas.access_tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if grant is None:
        raise BAD_TOKEN
    if request.scope not in grant["scopes"]:
        raise NO_SCOPE
    if course_id and canvas.courses[course_id].enrolments.get(grant["user"]) not in {
        "TeacherEnrollment",
        "TaEnrollment",
    }:
        raise UNAUTHORIZED
    return grant["user"]


def quiz_of(canvas, request, course_id, quiz_id):
    teacher_of(canvas, request, course_id)
    quiz = canvas.courses[course_id].quizzes.get(quiz_id)
    if quiz is None or (quiz.kind == "new") != request.path.startswith("/api/quiz/"):
        raise NOT_FOUND
    return quiz


# `auth` in app/controllers/oauth2_provider_controller.rb: one scope that the key lacks refuses them all.
@route("GET", "/login/oauth2/auth")
def ask_consent(canvas, request):
    assert (request.query["client_id"], request.query["response_type"]) == (canvas.api_client_id, "code")
    asked = set(request.query["scope"].split())
    if missing := asked - set(asked if canvas.allowed_scopes is None else canvas.allowed_scopes):
        why = f"Requested, but not granted: {', '.join(missing)}"
        return _back(request, error="invalid_scope", error_description=why)
    return f'<form method="post" action="{html.escape(request.path)}"><button>Authorize</button></form>'


@route("POST", "/login/oauth2/auth")
def give_consent(canvas, request):
    code = secrets.token_hex(8)
    canvas.grants[code] = {"user": canvas.users[int(request.cookies["user"])], "scopes": request.query["scope"].split()}
    return _back(request, code=code)


def _back(request, **answer):
    return redirect(f"{request.query['redirect_uri']}?{urlencode(answer | {'state': request.query['state']})}")


# doc/api/oauth_endpoints.md: a refresh gives no new refresh token. Its error is as hypothesis/lms records it.
@route("POST", "/login/oauth2/token")
def token(canvas, request):
    said = request.params
    if said["grant_type"] == "client_credentials":
        assert jwt.decode(said["client_assertion"], options={"verify_signature": False})["sub"] == canvas.lti_client_id
        if said["scope"] not in canvas.tool["scopes"]:
            return Reply({"error": "invalid_scope"}, 400)
        return {"access_token": "for-lti-services", "token_type": "Bearer", "expires_in": 3600, "scope": said["scope"]}
    if (said["client_id"], said["client_secret"]) != (canvas.api_client_id, canvas.api_secret):
        return Reply({"error": "invalid_client", "error_description": "invalid client"}, 401)
    refreshing = said["grant_type"] == "refresh_token"
    grant = canvas.grants.get(said["refresh_token"]) if refreshing else canvas.grants.pop(said["code"], None)
    if grant is None:
        return Reply({"error": "invalid_request", "error_description": "refresh_token not found"}, 400)
    canvas.access_tokens.pop(grant.get("access"), None)
    grant["access"] = f"access-{secrets.token_hex(8)}"
    canvas.access_tokens[grant["access"]] = grant
    user = {"id": grant["user"].id, "name": grant["user"].name}
    answer = {"access_token": grant["access"], "token_type": "Bearer", "user": user, "expires_in": 3600}
    if not refreshing:
        answer["refresh_token"] = f"refresh-{secrets.token_hex(8)}"
        canvas.grants[answer["refresh_token"]] = grant
    return answer


# lib/api/v1/user.rb, enrollment_json
@route("GET", "/api/v1/courses/:course_id/enrollments")
def enrolments(canvas, request, course_id):
    teacher_of(canvas, request, course_id)
    course, user = canvas.courses[course_id], canvas.users[int(request.query["user_id"])]
    limited = user in course.limited_to_section
    said = {"user_id": user.id, "type": course.enrolments[user], "limit_privileges_to_course_section": limited}
    return [said | {"course_id": course_id, "enrollment_state": "active"}]


def _quiz_json(quiz):
    said = {"title": quiz.title, "published": quiz.published, "lock_at": iso(quiz.lock_at)}
    said["unlock_at"] = iso(quiz.unlock_at)
    if quiz.kind == "classic":
        said["time_limit"] = quiz.time_limit and quiz.time_limit // timedelta(minutes=1)
        said |= {"quiz_type": "assignment" if quiz.graded else "practice_quiz", "assignment_id": quiz.assignment_id}
        return said | {"id": quiz.id, "description": quiz.instructions, "access_code": quiz.code}
    settings = {
        "require_student_access_code": bool(quiz.code),
        "student_access_code": quiz.code,
        "has_time_limit": bool(quiz.time_limit),
        "session_time_limit_in_seconds": quiz.time_limit.seconds if quiz.time_limit else 0,
    }
    return said | {"id": str(quiz.id), "instructions": quiz.instructions, "quiz_settings": settings}


# app/controllers/quizzes/quizzes_api_controller.rb, index; and the New Quizzes API docs, "List new quizzes"
@route("GET", "/api/v1/courses/:course_id/quizzes")
@route("GET", "/api/quiz/v1/courses/:course_id/quizzes")
def quizzes(canvas, request, course_id):
    teacher_of(canvas, request, course_id)
    kind = "new" if request.path.startswith("/api/quiz/") else "classic"
    listed = [quiz for quiz in canvas.courses[course_id].quizzes.values() if quiz.kind == kind]
    page, headers = paged(canvas, request, listed)
    # lib/api/v1/quiz.rb, quizzes_json: only a list says which quizzes come from a blueprint.
    copy = {"is_master_course_child_content": True}
    return Reply([_quiz_json(quiz) | (copy if quiz.from_blueprint else {}) for quiz in page], headers=headers)


# The same two, show and "Get a new quiz"
@route("GET", "/api/v1/courses/:course_id/quizzes/:id")
@route("GET", "/api/quiz/v1/courses/:course_id/quizzes/:assignment_id")
def show_quiz(canvas, request, course_id, quiz_id):
    return _quiz_json(quiz_of(canvas, request, course_id, quiz_id))


# app/controllers/quizzes/quizzes_api_controller.rb, update: it notifies by default, and null clears the code.
@route("PUT", "/api/v1/courses/:course_id/quizzes/:id")
def change_classic_quiz(canvas, request, course_id, quiz_id):
    quiz, changes = quiz_of(canvas, request, course_id, quiz_id), request.params["quiz"]
    # app/models/master_courses/restrictor.rb
    differs = {"content": changes["description"] != quiz.instructions, "settings": changes["access_code"] != quiz.code}
    changed = {category for category in differs if differs[category] and quiz.from_blueprint}
    if changed & quiz.locked:
        return Reply({"errors": {"base": [{"message": "cannot change column(s) - locked by Master Course"}]}}, 400)
    quiz.changed_downstream |= changed
    quiz.notified |= changes.get("notify_of_update", True)
    if not quiz.ignores_changes:
        quiz.code, quiz.instructions = changes["access_code"], changes["description"]
    return _quiz_json(quiz)


# The New Quizzes API docs, "Update a single quiz"
@route("PATCH", "/api/quiz/v1/courses/:course_id/quizzes/:assignment_id")
def change_new_quiz(canvas, request, course_id, quiz_id):
    quiz, changes = quiz_of(canvas, request, course_id, quiz_id), request.params["quiz"]
    if not quiz.ignores_changes:
        settings, quiz.instructions = changes["quiz_settings"], changes["instructions"]
        quiz.code = settings["student_access_code"] if settings["require_student_access_code"] else None
    return _quiz_json(quiz)


def _submission_json(canvas, quiz, user, attempt):
    """lib/api/v1/quiz_submission.rb. One submission holds all of a student's attempts."""
    return {
        "id": quiz.id * 10**6 + user.id,
        "quiz_id": quiz.id,
        "user_id": user.id,
        "attempt": attempt.number,
        "started_at": iso(attempt.started_at),
        "finished_at": iso(attempt.finished_at),
        "end_at": iso(attempt.end_at),
        "workflow_state": "complete" if attempt.finished_at else "untaken",
        "overdue_and_needs_submission": attempt.is_overdue(canvas.now()),
    }


# app/controllers/quizzes/quiz_submissions_api_controller.rb, index: each student's latest attempt, of those students
# whom the teacher may see. Overdue ones are graded by a job that runs afterwards.
@route("GET", "/api/v1/courses/:course_id/quizzes/:quiz_id/submissions")
def submissions(canvas, request, course_id, quiz_id):
    quiz = quiz_of(canvas, request, course_id, quiz_id)
    hidden = teacher_of(canvas, request) in quiz.course.limited_to_section
    page, headers = paged(canvas, request, [] if hidden else list(quiz.attempts.items()))
    said = [_submission_json(canvas, quiz, user, own[-1]) for user, own in page]
    for _, own in page:
        own[-1].grade_if_overdue(canvas.now())
    return Reply({"quiz_submissions": said}, headers=headers)


# app/controllers/quizzes/quiz_submission_users_controller.rb, index, which grades nothing: each student's latest
# attempt, beside the students who have one.
@route("GET", "/api/v1/courses/:course_id/quizzes/:id/submission_users")
def submission_users(canvas, request, course_id, quiz_id):
    quiz = quiz_of(canvas, request, course_id, quiz_id)
    assert request.query["submitted"] == "true"
    page, headers = paged(canvas, request, list(quiz.attempts.items()))
    said = {"users": [{"id": str(user.id), "name": user.name} for user, _ in page]}
    if page and request.query.get("include[]") == "quiz_submissions" and canvas.allows_includes:
        latest = [_submission_json(canvas, quiz, user, own[-1]) for user, own in page]
        said["quiz_submissions"] = [each | {"id": str(each["id"])} for each in latest]
    return Reply(said, headers=headers)


# quiz_submissions_api_controller.rb, show, which grades nothing
@route("GET", "/api/v1/courses/:course_id/quizzes/:quiz_id/submissions/:id")
def submission(canvas, request, course_id, quiz_id, submission_id):
    quiz, user = quiz_of(canvas, request, course_id, quiz_id), canvas.users[submission_id % 10**6]
    attempt = quiz.attempts[user][int(request.query["attempt"]) - 1]
    return {"quiz_submissions": [_submission_json(canvas, quiz, user, attempt)]}


# app/controllers/submissions_api_controller.rb, index, which grades nothing; and lib/api/v1/submission.rb. A Classic
# attempt gets a version when it is graded. There `id` is the quiz submission's, and `graded_at` is the deadline.
@route("GET", "/api/v1/courses/:course_id/assignments/:assignment_id/submissions")
def assignment_submissions(canvas, request, course_id, assignment_id):
    course, said = canvas.courses[course_id], []
    hidden = teacher_of(canvas, request, course_id) in course.limited_to_section
    quiz = next(quiz for quiz in course.quizzes.values() if quiz.assignment_id == assignment_id)
    students = [user for user, kind in list(course.enrolments.items()) if kind.startswith("Student")]
    page, headers = paged(canvas, request, [] if hidden else students)
    for user in page:
        done = [attempt for attempt in quiz.attempts.get(user, []) if attempt.finished_at]
        row = {"id": user.id, "user_id": user.id, "attempt": None, "submitted_at": None, "graded_at": None}
        if done:
            times = {"submitted_at": iso(done[-1].finished_at), "graded_at": iso(done[-1].graded_at)}
            row |= times | {"attempt": done[-1].number, "grader_id": -quiz.id}
        # lib/authentication_methods.rb, validate_scopes: without the key's leave, `include` is silently dropped.
        if request.query.get("include[]") == "submission_history" and canvas.allows_includes:
            row["submission_history"] = [row | _version_json(canvas, quiz, user, each) for each in done[::-1]] or [
                dict(row)
            ]
        said.append(row)
    return Reply(said, headers=headers)


def _version_json(canvas, quiz, user, attempt):
    said = _submission_json(canvas, quiz, user, attempt)
    times = {"submitted_at": said["finished_at"], "graded_at": said["end_at"]}
    return times | {"id": said["id"], "attempt": attempt.number, "submission_data": [{"text": attempt.answer}]}


def _progress_json(canvas, number):
    done, query = canvas.reports[number]["polls_left"] < 0, "?verifier=x" * canvas.has_verifiers
    return {
        "id": number,
        "workflow_state": "completed" if done else "running",
        "results": {"url": f"{canvas.url}/files/{number}/download{query}"} if done else None,
        "url": f"{canvas.url}/api/v1/progress/{number}",
    }


# The New Quizzes Reports API docs. The wrapping, and the rows, are as sergio0p/canvas-tools records them.
@route("POST", "/api/quiz/v1/courses/:course_id/quizzes/:assignment_id/reports")
def make_report(canvas, request, course_id, quiz_id):
    quiz, rows = quiz_of(canvas, request, course_id, quiz_id), []
    if request.params["quiz_report"] != {"report_type": "student_analysis", "format": "json"}:
        return Reply({}, 400)
    for user, own in list(quiz.attempts.items()):
        own[-1].grade_if_overdue(canvas.now())
        done = [attempt for attempt in own if attempt.finished_at]
        for attempt in done if canvas.reports_every_attempt else done[-1:]:
            elapsed = attempt.started_at and timedelta(seconds=(attempt.finished_at - attempt.started_at).seconds)
            student = {
                "id": user.id,
                "name": user.name,
                "submitted_at": attempt.finished_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                "elapsed_time": None if elapsed is None else str(elapsed).zfill(8),
                "attempt": attempt.number,
            }
            answers = [{"item_id": "1", "item_type": "essay", "score": 0, "answer": "<p>A private answer</p>"}]
            rows.append({"student_data": student, "item_responses": answers, "summary": {"score": 0.0}})
    number = len(canvas.reports) + 1
    canvas.reports[number] = {"rows": rows, "polls_left": canvas.report_polls}
    return {"progress": _progress_json(canvas, number)}


# The same docs, "A Progress object"
@route("GET", "/api/v1/progress/:id")
def progress(canvas, request, number):
    teacher_of(canvas, request)
    canvas.reports[number]["polls_left"] -= 1
    return _progress_json(canvas, number)


# Instructure's community notice 664332: a download needs the token. It then redirects to a signed address.
# A site that still has verifiers takes one in its place, but checks the scopes of any token that is sent.
@route("GET", "/files/:file_id/download")
def download(canvas, request, number):
    if "Authorization" in request.headers or "verifier" not in request.query:
        teacher_of(canvas, request)
    return redirect(f"{canvas.url}/stored/{number}?signature=x")


@route("GET", "/stored/:id")
def stored_file(canvas, request, number):
    assert "Authorization" not in request.headers
    return canvas.reports[number]["rows"]
