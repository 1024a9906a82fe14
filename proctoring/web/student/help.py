"""What a student sends to staff. Plain requests, which work where the socket is blocked, under the page's token."""

from uuid import UUID

from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from proctoring.recognition.vision.images import MAX_FRAME_BYTES, BadImage
from proctoring.web.student.card import arrival_by_header
from proctoring.web.student.sitting import by_token
from proctoring.workflows import messaging
from proctoring.workflows.snapshots import keep_snapshot


@csrf_exempt
@require_POST
def ask(request: HttpRequest, attempt_id: UUID) -> JsonResponse:
    if by_token(request.POST.get("token", ""), attempt_id)[1] is None:
        return JsonResponse({"said": _("This page has expired. Open the quiz again from your course.")}, status=403)
    try:
        messaging.ask_for_help(attempt_id, request.POST.get("text", ""))
    except messaging.NotSent as reason:
        return JsonResponse({"said": str(reason)}, status=400)
    said = _("Sent. If staff answer, it appears here.")
    return JsonResponse({"said": said, "messages": messaging.conversations([attempt_id]).get(attempt_id, [])})


@csrf_exempt
@require_POST
def snapshot(request: HttpRequest, attempt_id: UUID) -> JsonResponse:
    """The body is the picture itself, so that it is never spooled to disk unsealed."""
    if (arrival := arrival_by_header(request, attempt_id)) is None:
        return JsonResponse({"kept": False}, status=403)
    try:
        return JsonResponse({"kept": keep_snapshot(arrival, request.read(MAX_FRAME_BYTES + 1))})
    except BadImage as error:
        return JsonResponse({"kept": False, "reason": str(error)}, status=400)
