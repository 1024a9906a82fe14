from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.templatetags.static import static
from django.utils.translation import gettext as _

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.arrivals import arrival_in, socket_token
from proctoring.attempts.gates import gate_of
from proctoring.attempts.models import Allowance
from proctoring.attempts.rules import RULES
from proctoring.enrolment.consent import latest_answer
from proctoring.enrolment.models import Consent
from proctoring.people.models import Person
from proctoring.people.visitors import visitor_of
from proctoring.privacy.holds import holds_on
from proctoring.vault.rules import Strength
from proctoring.web.pages import message_page, person_of, with_policy
from proctoring.workflows.consent import notice_in_force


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
    page: dict[str, Any] = {"socket": f"/sockets{request.path}", "token": socket_token(request.session, attempt_id)}
    gate = gate_of(arrival).gate_page(arrival) if attempt else None
    if gate:
        page["gate"] = {"script": static(gate.script), "settings": gate.settings}
    shown = camera_page(request, person, page, exam=attempt and attempt.exam, attempt=attempt, gate=gate)
    response: HttpResponse = with_policy(shown, form_action="*")
    return response


def camera_page(request: HttpRequest, person: Person, page: dict[str, Any], **context: Any) -> HttpResponse:
    """The one page for consent, enrolment and the check. `page` is for its script."""
    notice, latest = notice_in_force(person.platform), latest_answer(person)
    page |= {"notice": notice.version, "cameraLostSeconds": RULES.camera_lost_seconds}
    if latest and latest.answer == Consent.Answer.GIVEN and latest.notice != notice:
        context |= {"agreed_before": True, "held": holds_on(person, Strength.OWN_REQUEST, erasing=False)}
    context["alone"] = Allowance.COMPANY not in allowances_for(person, context.get("exam"))
    return render(request, "student/sit.html", {"person": person, "notice": notice, "page": page, **context})
