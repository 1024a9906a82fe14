from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.attempts.models import Attempt, Result
from proctoring.attempts.models.sittings import on_confirmed_identity
from proctoring.people.visitors import Right, visitor_of
from proctoring.review.queue import in_full
from proctoring.web import lists
from proctoring.web.pages import course_for, exam_for, visible


def courses(request: HttpRequest) -> HttpResponse:
    own = visible(request, access.courses, Right.SEE_RESULTS).annotate(exam_count=Count("exams"))
    page = lists.Listing(request, lists.search(_("Course"), "title")).page(own.order_by("title", "pk"))
    return render(request, "teaching/courses.html", {"page": page})


def course(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.SEE_RESULTS, course_id)
    seen = Q(attempts__in=visible(request, access.attempts, Right.SEE_RESULTS).filter(exam__course=course))
    exams = course.exams.order_by("title", "pk").annotate(
        sat=Count("attempts", filter=seen & ~Q(attempts__result=Result.NOT_STARTED)),
        flagged=Count("attempts", filter=seen & Q(attempts__result=Result.FLAGGED)),
        incomplete=Count("attempts", filter=seen & Q(attempts__result=Result.INCOMPLETE)),
    )
    order = lists.order(_("Title"), {"-pk": _("Newest"), "-flagged": _("Most flagged")})
    page = lists.Listing(request, lists.search(_("Exam"), "title"), order).page(exams)
    return render(request, "teaching/course.html", {"course": course, "page": page})


def exam(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.SEE_RESULTS, exam_id)
    attempts = visible(request, access.attempts, Right.SEE_RESULTS).filter(exam=exam) & Attempt.objects.begun()
    counts = dict(attempts.values_list("result").annotate(Count("pk")))
    sat = ~Q(result=Result.NOT_STARTED)
    total, proved = sum(counts.values()) - counts.get(Result.NOT_STARTED, 0), attempts.filter(on_confirmed_identity())
    listing = lists.Listing(
        request,
        lists.person_search("person__"),
        lists.choice("result", _("Result"), [(it.value, it.label) for it in Result if it != Result.NOT_STARTED]),
        lists.choice(
            "identity",
            _("Identity"),
            [("confirmed", _("Confirmed")), ("unconfirmed", _("Not confirmed"))],
            lambda value: on_confirmed_identity() if value == "confirmed" else sat & ~on_confirmed_identity(),
        ),
        lists.order(_("Name"), {"-severity": _("Most serious"), "-created_at": _("Newest")}),
    )
    context = {
        "exam": exam,
        "counts": [(result, counts[result]) for result in Result if result in counts],
        "identity": {"sat": total, "confirmed": (confirmed := proved.count()), "rest": total - confirmed},
        "may_rule": access.may_rule_on_enrolments(visitor_of(request)),
        "page": listing.page(in_full(attempts).order_by("person__name", "person", "created_at")),
    }
    return render(request, "teaching/exam.html", context)
