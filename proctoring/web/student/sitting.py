from copy import copy
from typing import Any
from uuid import UUID

from django.contrib.sessions.backends.base import SessionBase
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.arrivals import Arrival, arrival_in, session_for, socket_token
from proctoring.attempts.gates import gate_of
from proctoring.attempts.models import Allowance, Attempt, Basis, Sitting
from proctoring.attempts.rules import RULES
from proctoring.enrolment.cards import card_is_wanted
from proctoring.enrolment.consent import latest_answer
from proctoring.enrolment.models import Consent
from proctoring.live.stage_message import stage_message
from proctoring.people.models import Person
from proctoring.people.visitors import forget_visitor, visitor_of
from proctoring.privacy.holds import holds_on
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES
from proctoring.vault.rules import Strength
from proctoring.web.home import signed_out
from proctoring.web.pages import message_page, person_of, with_policy
from proctoring.web.reading import keep_language, read_as_visitor
from proctoring.workflows import messaging
from proctoring.workflows.browsers import note_browser
from proctoring.workflows.consent import notice_in_force, wording_of
from proctoring.workflows.sittings import excuse_lost_camera
from proctoring.workflows.stages import Stage, go_on, locate


def sit(request: HttpRequest, attempt_id: UUID | None = None) -> HttpResponse:
    """With no attempt, the same page enrols a student ahead of the day and lets them practise."""
    person = person_of(request)
    if visitor_of(request).acting:
        advice = _("You are viewing as another user, so no face is enrolled or checked. Log in as yourself.")
        return message_page(request, _("Only the student can do this"), advice, status=403)
    arrival = arrival_in(request.session, attempt_id)
    if arrival is None:
        raise Http404
    attempt = get_object_or_404(person.attempts.select_related("exam"), pk=attempt_id) if attempt_id else None
    page: dict[str, Any] = {
        "socket": "/sockets" + (reverse("student:sit", args=[attempt_id]) if attempt else reverse("student:practise")),
        "token": socket_token(request.session, attempt_id),
    }
    # Never while the quiz's clock may be running.
    if card_is_wanted(person) and not (attempt and (attempt.started_at or attempt.sittings.exists())):
        page["card"] = {
            "url": reverse("student:card", args=[attempt_id] if attempt else []),
            "mostBytes": MAX_PHOTO_BYTES,
        }
    gate = gate_of(arrival).gate_page(arrival) if attempt else None
    if gate:
        page["withoutSocket"] = reverse("student:without-socket", args=[attempt_id])
        page["snapshot"], page["longest"] = reverse("student:snapshot", args=[attempt_id]), messaging.LONGEST
        page["gate"] = {"script": static(gate.script), "settings": gate.settings}
    shown = camera_page(request, person, page, exam=attempt and attempt.exam, attempt=attempt, gate=gate)
    response: HttpResponse = with_policy(shown, form_action="*")
    return response


@csrf_exempt
@require_POST
def without_socket(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """The way on, and the leases, for a browser whose network blocks WebSockets. The page's token stands for it."""
    if (arrival := by_token(request.POST.get("token", ""), attempt_id)[1]) is None:
        return JsonResponse({"stage": Stage.EXPIRED}, status=403)
    if "go_on" in request.POST and (sitting := locate(arrival).sitting):
        excuse_lost_camera(sitting, Basis.BLOCKED)
    elif "go_on" in request.POST:
        go_on(arrival, without_camera=True, why=Basis.BLOCKED)
    place = locate(arrival)
    if place.attempt:
        note_browser(place.attempt, arrival, Basis.BLOCKED)
    messages = messaging.conversations([attempt_id]).get(attempt_id, [])
    return JsonResponse(stage_message(arrival, place) | {"messages": messages})


@csrf_exempt
@require_POST
def not_me(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """Signs out by the page's token, since its frame may keep no cookie."""
    session, arrival = by_token(request.POST.get("token", ""), attempt_id)
    if session is None or arrival is None:
        return _expired(request)
    # The request's own copy, if it has one, or the page would still show their name and menu.
    (request.session if request.session.session_key == session.session_key else session).flush()
    return signed_out(request)


@csrf_exempt
@require_POST
def in_another_language(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """A frame that keeps no cookie is answered with the page itself."""
    session, arrival = by_token(request.POST.get("token", ""), attempt_id)
    if session is None or arrival is None:
        return _expired(request)
    keep_language(request, session)
    if request.session.session_key == session.session_key:
        return redirect("student:sit", attempt_id)  # or a reload would send the form again, and be refused
    # On a copy, so that the token never turns into a cookie.
    by_its_session = copy(request)
    by_its_session.session = session
    forget_visitor(by_its_session)
    read_as_visitor(by_its_session)
    return sit(by_its_session, attempt_id)


def _expired(request: HttpRequest) -> HttpResponse:
    return message_page(request, _("This page has expired"), _("Open the quiz again from your course."), status=403)


def by_token(token: str, attempt_id: UUID | None) -> tuple[SessionBase | None, Arrival | None]:
    """The answer is then in the language of the token's student."""
    session = session_for(token, attempt_id)
    arrival = None if session is None else arrival_in(session, attempt_id)
    if arrival and attempt_id and not Attempt.objects.filter(pk=attempt_id, person=arrival.person_id).exists():
        raise Http404
    if arrival and (person := Person.objects.filter(pk=arrival.person_id).first()):
        person.reader().activate()
    return session, arrival


def camera_page(request: HttpRequest, person: Person, page: dict[str, Any], **context: Any) -> HttpResponse:
    """The one page for consent, enrolment and the check. `page` is for its script."""
    notice, latest = notice_in_force(person.platform), latest_answer(person)
    wording = wording_of(notice)
    page |= {"notice": wording.pk, "version": notice.version, "cameraLostSeconds": RULES.camera_lost_seconds}
    # A frame that keeps no cookie cannot remember the student's choice of camera either.
    used = Sitting.objects.filter(attempt__person=person).exclude(cameras=[]).values_list("cameras", flat=True).last()
    page["camera"] = used[-1][1] if used else None
    if latest and latest.answer == Consent.Answer.GIVEN and latest.notice != notice:
        context |= {"agreed_before": True, "held": holds_on(person, Strength.OWN_REQUEST, erasing=False)}
    context["alone"] = Allowance.COMPANY not in allowances_for(person, context.get("exam"))
    return render(request, "student/sit.html", {"person": person, "wording": wording, "page": page, **context})
