from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lti.course_link.memberships import ListUnavailable, refresh_students
from lti.course_link.readiness import Readiness, students_of
from lti.models import CourseServices
from proctoring.people.pages import course_for
from proctoring.people.visitors import Right

PAGE_SIZE = 100


def students(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.SEE_RESULTS, course_id)
    services = CourseServices.objects.filter(course=course).exclude(registration__token_url="").first()
    stale = False
    # Turning a page keeps the list that the first one fetched.
    if services and "page" not in request.GET:
        try:
            refresh_students(services)
        except ListUnavailable:
            stale = True
    rows = list(students_of(course).values("name", "subject", "student_number", "email", "readiness"))  # type: ignore[misc]
    counts = Counter(row["readiness"] for row in rows)
    context = {
        "course": course,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "figures": [(readiness, counts[readiness]) for readiness in Readiness],
        "partial": services is None,
        "stale": stale,
    }
    return render(request, "lti/course_link/students.html", context)
