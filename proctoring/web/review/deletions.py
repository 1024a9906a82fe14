from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from proctoring.people.visitors import Right, visitor_of
from proctoring.privacy.holds import holding_up
from proctoring.privacy.models import ExpiryWarning, Request
from proctoring.review.access import attempts_for
from proctoring.web.pages import person_of


def deletions(request: HttpRequest) -> HttpResponse:
    """The attempts that an officer should review first, because somebody is waiting or time is running out."""
    person, visitor = person_of(request), visitor_of(request)
    if not visitor.has(Right.DECIDE):
        raise PermissionDenied(_("Only an integrity officer can open this page."))
    attempts = attempts_for(visitor, Right.DECIDE)
    pending = Request.objects.filter(completed_at=None, platform=person.platform_id).order_by("asked_at")
    held = [
        (asked, each, each.attempt.pk) for asked, holds in holding_up(pending).items() for each in holds if each.attempt
    ]
    in_scope = set(attempts.filter(pk__in=[pk for _asked, _each, pk in held]).values_list("pk", flat=True))
    warnings = ExpiryWarning.objects.filter(attempt__in=attempts).select_related("attempt__person", "attempt__exam")
    context = {
        "waiting": [(asked, each) for asked, each, pk in held if pk in in_scope],
        "page": Paginator(warnings.order_by("at", "pk"), 50).get_page(request.GET.get("page")),
    }
    return render(request, "review/deletions.html", context)
