"""Sitting a quiz: the shell, the gate and three questions."""

import time

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from sameface.demo import tool
from sameface.demo.models import PracticeQuiz, QuizAttempt
from sameface.demo.views import login_url
from sameface.demo.visits import Visit, logged_in, page

QUESTIONS = [
    (_("Which planet is closest to the Sun?"), [_("Venus"), _("Mercury"), _("Mars")]),
    (_("What is 12 × 12?"), ["124", "132", "144"]),
    (_("Which gas do plants take in to make sugar?"), [_("Carbon dioxide"), _("Nitrogen"), _("Oxygen")]),
]


@logged_in("student")
def quiz(request: HttpRequest, visit: Visit, quiz_id: int) -> HttpResponse:
    quiz = get_object_or_404(PracticeQuiz, pk=quiz_id)
    own = quiz.submissions.filter(subject=visit.user.subject)
    submission = own.filter(submitted_at=None).first() or own.create(
        quiz=quiz, subject=visit.user.subject, number=own.count() + 1
    )
    return redirect("practice:shell", submission.pk)


@logged_in("student")
def shell(request: HttpRequest, visit: Visit, submission_id: int) -> HttpResponse:
    """At an address of its own, so that reloading it after the end begins nothing."""
    submission = _own(visit, submission_id)
    first_unanswered = next((n for n in range(1, len(QUESTIONS)) if str(n) not in submission.answers), len(QUESTIONS))
    shell = {
        "tool": settings.SAMEFACE_URL,
        "start": reverse("practice:start", args=[submission.pk]),
        "lease": reverse("practice:lease", args=[submission.pk]),
        "quiz": reverse("practice:question", args=[submission.pk, first_unanswered]),
        "course": reverse("practice:course"),
        "end": login_url(visit, f"end:{submission.pk}"),
    }
    launch = shell["end"] if submission.submitted_at else login_url(visit, f"start:{submission.pk}")
    context = {"visit": visit, "quiz": submission.quiz, "shell": shell, "login_url": launch}
    return page(request, "shell", context)


@require_POST
@logged_in("student")
def start(request: HttpRequest, visit: Visit, submission_id: int) -> HttpResponse:
    submission = _own(visit, submission_id)
    leased = tool.accept_lease(submission, visit.session, request.POST.get("lease", ""))
    opened = leased and tool.accept_start(submission, visit.session, request.POST.get("JWT", ""))
    return JsonResponse({"open": opened}, status=200 if opened else 403)


@require_POST
@logged_in("student")
def lease(request: HttpRequest, visit: Visit, submission_id: int) -> HttpResponse:
    submission = _own(visit, submission_id)
    tool.accept_lease(submission, visit.session, request.POST.get("lease", ""))
    tool.send_reports()
    return JsonResponse({"open": tool.is_open(submission, visit.session)})


@logged_in("student")
def question(request: HttpRequest, visit: Visit, submission_id: int, number: int) -> HttpResponse:
    submission = _own(visit, submission_id)
    if not 1 <= number <= len(QUESTIONS):
        raise Http404
    if (
        request.method == "POST"
        and not submission.submitted_at
        and (submission.started_at or not submission.quiz.proctored)
    ):
        return _save_answer(request, submission, number)
    if submission.submitted_at:
        return page(request, "submitted", {"answered": len(submission.answers), "count": len(QUESTIONS)})
    if not tool.is_open(submission, visit.session):
        return page(request, "shut", {}, status=403)
    text, options = QUESTIONS[number - 1]
    context = {"number": number, "count": len(QUESTIONS), "text": text, "options": options}
    return page(request, "question", context | {"quiz": submission.quiz, "chosen": submission.answers.get(str(number))})


def _save_answer(request: HttpRequest, submission: QuizAttempt, number: int) -> HttpResponse:
    """Whatever the gate says, an answer is kept."""
    if "answer" in request.POST:
        submission.answers[str(number)] = request.POST["answer"][:100]
    if "submit" in request.POST:
        submission.submitted_at = int(time.time())
    submission.save(update_fields=["answers", "submitted_at"])
    if submission.submitted_at and submission.started_at:
        tool.report_end(submission)
    if "stay" in request.POST:
        return HttpResponse(status=204)
    following = number - 1 if "back" in request.POST else number + 1
    return redirect("practice:question", submission.pk, max(1, min(following, len(QUESTIONS))))


def _own(visit: Visit, submission_id: int) -> QuizAttempt:
    return get_object_or_404(QuizAttempt.objects.select_related("quiz"), pk=submission_id, subject=visit.user.subject)
