"""What all views share: guards, a page with one message, and exceptions to the content security policy."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from proctoring.people.models import Course, Person
from proctoring.people.visitors import Right, visitor_of

View = Callable[..., HttpResponseBase]


def person_of(request: HttpRequest) -> Person:
    person = visitor_of(request).person
    if person is None:
        raise PermissionDenied(_("You are not signed in, or your session has ended. Open Sameface from your course."))
    return person


def course_for(request: HttpRequest, right: Right, course_id: int) -> Course:
    """Another's course is not found, rather than forbidden, so that nobody learns that it exists."""
    person_of(request)
    return get_object_or_404(visitor_of(request).courses(right), pk=course_id)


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
