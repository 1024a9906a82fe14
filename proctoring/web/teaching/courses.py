from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from proctoring.attempts.models import Exam, Result
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.pages import course_for, person_of

PAGE_ROWS = 100


def exam_for(request: HttpRequest, right: Right, exam_id: int) -> Exam:
    person_of(request)
    exams = Exam.objects.filter(course__in=visitor_of(request).courses(right))
    return get_object_or_404(exams.select_related("course"), pk=exam_id)


def courses(request: HttpRequest) -> HttpResponse:
    person_of(request)
    own = visitor_of(request).courses(Right.SEE_RESULTS).annotate(exam_count=Count("exams")).order_by("title", "pk")
    return render(
        request, "teaching/courses.html", {"page": Paginator(own, PAGE_ROWS).get_page(request.GET.get("page"))}
    )


def course(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.SEE_RESULTS, course_id)
    exams = course.exams.order_by("title").annotate(
        sat=Count("attempts", filter=~Q(attempts__result=Result.NOT_STARTED)),
        flagged=Count("attempts", filter=Q(attempts__result=Result.FLAGGED)),
        incomplete=Count("attempts", filter=Q(attempts__result=Result.INCOMPLETE)),
    )
    return render(request, "teaching/course.html", {"course": course, "exams": exams})


def exam(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.SEE_RESULTS, exam_id)
    attempts = exam.attempts.begun().select_related("person", "enrolment", "case").defer("enrolment__gallery")
    counts = dict(exam.attempts.begun().values_list("result").annotate(Count("pk")))
    context = {
        "exam": exam,
        "counts": [(result, counts[result]) for result in Result if result in counts],
        "page": Paginator(attempts.order_by("person__name", "person", "created_at"), PAGE_ROWS).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "teaching/exam.html", context)
