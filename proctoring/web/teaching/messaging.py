"""What staff write from the board. Its script sends these, so that a refusal loses nothing that was typed."""

from uuid import UUID

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring import access
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.pages import exam_for, person_of, visible
from proctoring.workflows import messaging


@require_POST
def answer(request: HttpRequest, attempt_id: UUID) -> JsonResponse:
    attempt = get_object_or_404(visible(request, access.attempts_to_review, Right.ADMIT), pk=attempt_id)
    read_to = _number(request, "read_to")
    if "close" in request.POST:
        messaging.close_requests(attempt, read_to)
        return JsonResponse({"said": _("The request is closed.")})
    try:
        messaging.answer(attempt, person_of(request), request.POST.get("text", ""), read_to)
    except messaging.NotSent as reason:
        return JsonResponse({"said": str(reason)}, status=400)
    return JsonResponse({"said": _("Sent to %(student)s.") % {"student": attempt.person}})


@require_POST
def announce(request: HttpRequest) -> JsonResponse:
    exam = exam_for(request, Right.ADMIT, _number(request, "exam"))
    groups = access.groups(visitor_of(request), Right.ADMIT, exam.course, exam)
    try:
        messaging.announce(exam, person_of(request), groups, request.POST.get("text", ""))
    except messaging.NotSent as reason:
        return JsonResponse({"said": str(reason)}, status=400)
    said = _("Sent to everybody in %(exam)s.") if groups is None else _("Sent to your own groups in %(exam)s.")
    return JsonResponse({"said": said % {"exam": exam}})


def _number(request: HttpRequest, name: str) -> int:
    try:
        return int(forms.IntegerField(min_value=0, max_value=2**63 - 1).clean(request.POST.get(name)))
    except forms.ValidationError as error:
        raise BadRequest from error
