from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from proctoring.people.visitors import Right, visitor_of
from proctoring.review.access import attempts_for
from proctoring.review.rates import rates_of
from proctoring.web.review.queue import officer_of


@require_safe
def rates(request: HttpRequest) -> HttpResponse:
    platform = officer_of(request).platform
    found = rates_of(attempts_for(visitor_of(request), Right.DECIDE))
    return render(request, "review/rates.html", {"platform": platform, "rates": found})
