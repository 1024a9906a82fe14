from collections import Counter
from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lti.course_link.memberships import LIST_LIFE, update_class_list
from lti.course_link.readiness import Readiness, students_of
from proctoring.attempts.accommodations.scopes import Scope
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.pages import course_for
from proctoring.workflows.near_matches import near_matches

PAGE_SIZE = 100


def students(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.SEE_RESULTS, course_id)
    # Turning a page keeps the list that the first one fetched.
    class_list = update_class_list(course, LIST_LIFE if "page" in request.GET else timedelta())
    rows = list(students_of(course).values("name", "subject", "student_number", "email", "readiness"))  # type: ignore[misc]
    counts = Counter(row["readiness"] for row in rows)
    may_accommodate = visitor_of(request).may(Right.CHANGE_SETTINGS, course)
    doubtful = near_matches(Scope(course.platform, course)) if may_accommodate else []
    context = {
        "course": course,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "figures": [(readiness, counts[readiness]) for readiness in Readiness],
        "class_list": class_list,
        "near_matches": len({match.row for match in doubtful}),
    }
    return render(request, "lti/course_link/students.html", context)
