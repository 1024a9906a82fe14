from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from proctoring import access
from proctoring.people.visitors import Right
from proctoring.review.rates import rates_of
from proctoring.web.pages import person_of, staff_of


@require_safe
def rates(request: HttpRequest) -> HttpResponse:
    found = rates_of(access.attempts_to_review(staff_of(request, Right.DECIDE), Right.DECIDE))
    return render(request, "review/rates.html", {"platform": person_of(request).platform, "rates": found})
