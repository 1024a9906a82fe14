"""Takes pictures of a student's ID card, one at a time. The page's token stands for them, as its frame may keep no
cookie. A worker looks at each, and the page asks for the answer."""

from uuid import UUID

from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from proctoring.attempts.arrivals import Arrival
from proctoring.enrolment import cards
from proctoring.enrolment.tasks import look_at_card
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES
from proctoring.web.student.sitting import by_token
from proctoring.workflows.stages import Stage, locate

TOKEN_HEADER = "Sameface-Token"


@csrf_exempt
def card(request: HttpRequest, attempt_id: UUID | None = None) -> JsonResponse:
    """A POST's body is the picture itself, so that it is never spooled to disk unsealed."""
    if (arrival := arrival_by_header(request, attempt_id)) is None:
        return JsonResponse({"answer": Stage.EXPIRED}, status=403)
    place = locate(arrival)
    # These stages need consent to the notice that names the card, and no accommodation against biometrics.
    if place.stage not in {Stage.ENROL, Stage.CHECK} or not cards.may_show_card(place.person):
        return JsonResponse({"answer": cards.CLOSED})
    if request.method == "POST":
        if not cards.offer(place.person, request.read(MAX_PHOTO_BYTES + 1), "chosen" in request.GET):
            return JsonResponse({"answer": cards.BUSY})
        look_at_card.apply_async((place.person.pk,), retry=False)
    return JsonResponse({"answer": cards.answer_for(place.person)})


def arrival_by_header(request: HttpRequest, attempt_id: UUID | None = None) -> Arrival | None:
    return by_token(request.headers.get(TOKEN_HEADER, ""), attempt_id)[1]
