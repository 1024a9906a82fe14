"""The student's way from Canvas to the check."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from lti.access_codes.starting import attempt_to_start, unfinished_attempt
from lti.adapters.canvas import CODE
from lti.canvas.models import Connection, Quiz, Site
from lti.canvas.quizzes import start_url
from proctoring.attempts.arrivals import remember_arrival
from proctoring.people.models import Person, Role
from proctoring.people.visitors import visitor_of
from proctoring.web.pages import person_of


@require_GET
def choose(request: HttpRequest, course_id: int) -> HttpResponse:
    student = _student_of(request, course_id)
    connection = get_object_or_404(Connection, course=course_id)
    site = Site.objects.filter(platform=student.platform_id).first()
    proctored = connection.quizzes.filter(exam__enabled=True, published=True).order_by("exam__title")
    quizzes = [
        (quiz.exam, start_url(site, connection, quiz.exam.lms_id)) for quiz in proctored.select_related("exam") if site
    ]
    context = {"course": connection.course, "quizzes": quizzes, "unknown": "unknown" in request.GET}
    return render(request, "lti/canvas/choose.html", context)


@require_http_methods(["GET", "POST"])
def start(request: HttpRequest, exam_id: int) -> HttpResponse:
    person_of(request)
    quiz = get_object_or_404(Quiz.objects.select_related("exam"), exam=exam_id, exam__enabled=True)
    student = _student_of(request, quiz.exam.course_id)
    if visitor_of(request).acting:
        return redirect("student:practise")  # which explains why not
    unfinished = unfinished_attempt(quiz.exam, student)
    if request.method == "GET" and unfinished and unfinished.sittings.exists():
        return render(request, "lti/canvas/returning.html", {"exam": quiz.exam})
    attempt = attempt_to_start(quiz.exam, student, another="another" in request.POST)
    remember_arrival(request.session, attempt, CODE, "", {})
    return redirect("student:sit", attempt.pk)


@require_GET
def trial(request: HttpRequest) -> HttpResponse:
    """Covers the camera's tab for a moment, as the quiz will."""
    return render(request, "lti/canvas/trial.html")


def _student_of(request: HttpRequest, course_id: int) -> Person:
    person = person_of(request)
    if visitor_of(request).roles.get(course_id) != Role.STUDENT:
        raise Http404
    return person
