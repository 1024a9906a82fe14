from collections import Counter
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from lti.course_link.memberships import LIST_LIFE, update_class_list
from proctoring import access
from proctoring.attempts.accommodations.scopes import Scope
from proctoring.people.visitors import Right, visitor_of
from proctoring.planning.readiness import Readiness, students_of
from proctoring.web import lists
from proctoring.web.pages import course_for
from proctoring.workflows.near_matches import near_matches


def students(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.SEE_RESULTS, course_id)
    # Searching or turning a page keeps the list that the first page fetched.
    class_list = update_class_list(course, LIST_LIFE if request.GET else timedelta())
    visitor = visitor_of(request)
    listed = students_of(course).filter(pk__in=access.people(visitor, Right.SEE_RESULTS, course))
    counts = Counter(listed.values_list("readiness", flat=True))  # type: ignore[misc]
    doubtful = near_matches(access.accommodations(visitor, Scope(course.platform, course)))
    enrolment = lists.choice("readiness", _("Enrolment"), Readiness.choices)
    context = {
        "course": course,
        "page": lists.Listing(request, lists.person_search(), enrolment).page(listed),
        "figures": [(readiness, counts[readiness]) for readiness in Readiness],
        "class_list": class_list,
        "near_matches": len({match.row for match in doubtful}),
    }
    return render(request, "lti/course_link/students.html", context)
