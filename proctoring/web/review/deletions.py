from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from proctoring import access
from proctoring.people.visitors import Right
from proctoring.privacy.holds import holding_up
from proctoring.privacy.models import ExpiryWarning, Request
from proctoring.web import lists
from proctoring.web.pages import staff_of


def deletions(request: HttpRequest) -> HttpResponse:
    """The attempts that an officer should review first, because somebody is waiting or time is running out."""
    visitor = staff_of(request, Right.DECIDE)
    attempts = access.attempts_to_review(visitor, Right.DECIDE)
    pending = Request.objects.filter(completed_at=None, platform=visitor.platform_id).order_by("asked_at")
    held = [
        (asked, each, each.attempt.pk) for asked, holds in holding_up(pending).items() for each in holds if each.attempt
    ]
    in_scope = set(attempts.filter(pk__in=[pk for _asked, _each, pk in held]).values_list("pk", flat=True))
    warnings = ExpiryWarning.objects.filter(attempt__in=attempts).select_related("attempt__person", "attempt__exam")
    context = {
        "waiting": [(asked, each) for asked, each, pk in held if pk in in_scope],
        "page": lists.Listing(request, lists.person_search("attempt__person__")).page(warnings.order_by("at", "pk")),
    }
    return render(request, "review/deletions.html", context)
