"""What all views share: guards, a page with one message, and exceptions to the content security policy."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.attempts.models import Exam
from proctoring.people.models import Course, Person
from proctoring.people.visitors import Right, Visitor, visitor_of

View = Callable[..., HttpResponseBase]
M = TypeVar("M", bound=Model)


def person_of(request: HttpRequest) -> Person:
    person = visitor_of(request).person
    if person is None:
        raise PermissionDenied(_("You are not signed in, or your session has ended. Open Sameface from your course."))
    return person


def own_person(request: HttpRequest) -> Person:
    """Refuses somebody who is logged in as this person."""
    if visitor_of(request).acting:
        raise PermissionDenied(_("You are viewing as another user. Only they can open this page."))
    return person_of(request)


def staff_of(request: HttpRequest, right: Right, everywhere: bool = False) -> Visitor:
    """Refuses a visitor who holds the right in no course, or with `everywhere` not throughout the platform."""
    person_of(request)
    visitor = visitor_of(request)
    if not (visitor.may_everywhere(right) if everywhere else visitor.has(right)):
        raise PermissionDenied
    return visitor


def visible(request: HttpRequest, rows: Callable[[Visitor, Right], QuerySet[M]], right: Right) -> QuerySet[M]:
    """Asks a function of `access` about a visitor who is signed in."""
    person_of(request)
    return rows(visitor_of(request), right)


def course_for(request: HttpRequest, right: Right, course_id: int) -> Course:
    """Another's course is not found, rather than forbidden, so that nobody learns that it exists."""
    return get_object_or_404(visible(request, access.courses, right), pk=course_id)


def exam_for(request: HttpRequest, right: Right, exam_id: int) -> Exam:
    return get_object_or_404(visible(request, access.exams, right).select_related("course"), pk=exam_id)


def is_administrator(request: HttpRequest) -> bool:
    """A staff account whose second factor was verified in this session, and has not been reset since."""
    user: Any = request.user
    return bool(user.is_active and user.is_staff and user.is_verified())


def account_of(request: HttpRequest) -> User:
    """Inside `administrator_required`."""
    assert isinstance(request.user, User)
    return request.user


def administrator_required(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not is_administrator(request):
            return redirect_to_login(request.get_full_path())
        return with_policy(view(request, *args, **kwargs), frame_ancestors="'none'")

    return guarded


def message_page(request: HttpRequest, title: str, text: str, status: int = 200) -> HttpResponse:
    return render(request, "message.html", {"title": title, "text": text}, status=status)


def with_policy(response: Any, **directives: str) -> Any:
    """Replace directives of this response's content security policy, as in `form_action="*"`."""
    named = {name.replace("_", "-"): value for name, value in directives.items()}
    response.policy_directives = named | getattr(response, "policy_directives", {})
    return response
