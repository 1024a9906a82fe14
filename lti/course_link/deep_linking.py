"""LTI Deep Linking 2.0. There is one thing to choose, so the answer goes back without a question."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from lti.claims import DEPLOYMENT, MESSAGE_TYPE, VERSION, Launch, Refused
from lti.keys import tool_signer
from proctoring.web.pages import with_policy

DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
SETTINGS = DEEP_LINKING + "deep_linking_settings"


def offer_link(request: HttpRequest, launch: Launch) -> HttpResponse:
    claims = launch.claims
    return_url = claims.address(SETTINGS, "deep_link_return_url")
    if "ltiResourceLink" not in str(claims.raw[SETTINGS].get("accept_types")):
        raise Refused(_("Sameface can only be added as a link, which this place does not take."))
    # Without a URL the link belongs to the tool that was chosen, and not to whichever matches the address.
    link = {
        "type": "ltiResourceLink",
        "title": _("Identity check: enrol and practise"),
        "text": _("Some quizzes in this course check by camera that it is you. Enrol and try it out before the day."),
    }
    answer = {
        "iss": launch.registration.client_id,
        "aud": launch.registration.issuer,
        "nonce": secrets.token_hex(16),
        MESSAGE_TYPE: "LtiDeepLinkingResponse",
        VERSION: "1.3.0",
        DEPLOYMENT: claims.text(DEPLOYMENT),
        DEEP_LINKING + "content_items": [link],
    }
    if "data" in claims.raw[SETTINGS]:
        answer[DEEP_LINKING + "data"] = claims.raw[SETTINGS]["data"]
    page = render(request, "lti/course_link/answer.html", {"url": return_url, "jwt": tool_signer().sign(answer)})
    response: HttpResponse = with_policy(page, form_action="*")
    return response
