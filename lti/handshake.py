"""The OIDC login and the launch, on PyLTI1p3.

Left to itself, that library accepts a replayed launch, a token that never expires, a wrong `azp` and another login's
state. Here a login is a row that binds state, nonce and registration, and that its launch deletes.
"""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from pylti1p3.contrib.django import DjangoMessageLaunch, DjangoOIDCLogin
from pylti1p3.exception import LtiException, OIDCException
from pylti1p3.message_validators.abstract import MessageValidatorAbstract
from pylti1p3.registration import Registration as LibraryRegistration
from pylti1p3.tool_config import ToolConfAbstract

from lti.addresses import our_url
from lti.claims import ATTEMPT_NUMBER, MESSAGE_TYPE, Claims, Refused
from lti.keys import tool_signer
from lti.models import Login, Registration
from lti.platform_storage import StateElsewhere, is_stored_state, storing_page
from lti.verifying import audience_of, unverified, verify

LOGIN_LIFE = timedelta(minutes=10)
PROCTORING_MESSAGES = {"LtiStartProctoring", "LtiEndAssessment"}


def begin_login(request: HttpRequest) -> HttpResponse:
    """Sends the browser on to the platform, which answers with a launch."""
    said = Claims((request.POST or request.GET).dict())
    found = Registration.objects.filter(issuer=said.text("iss"))
    found = found.filter(client_id=said.text("client_id")) if said.text("client_id") else found
    if len(found) != 1:
        raise Refused(_("This platform is not registered with Sameface, or did not say which client id it uses."))
    registration = found[0]
    gated = registration.gate_auth_url and said.text("lti_message_hint").startswith("sameface:")
    auth_url = registration.gate_auth_url if gated else registration.auth_url
    Login.objects.filter(created_at__lt=timezone.now() - LOGIN_LIFE).delete()
    login = Login(registration=registration)
    pending = _PendingLogin(request, login)
    oidc = _Login(request, _OneRegistration(registration, auth_url), pending, pending)
    try:
        response: HttpResponse = oidc.redirect(our_url("lti:launch"))
    except OIDCException as error:
        raise Refused(_("The login is incomplete: %(cause)s.") % {"cause": error}) from error
    if "?" in auth_url:
        response["Location"] = response["Location"].replace(f"{auth_url}?", f"{auth_url}&", 1)
    if target := said.text("lti_storage_target"):
        response = storing_page(request, login, target, response["Location"])
        pending.update_response(response)
    return response


def accept_launch(request: HttpRequest) -> tuple[Registration, Claims]:
    said = Claims(request.POST.dict())
    if said.text("error"):
        raise Refused(_("The platform refused the login: %(cause)s") % {"cause": said.text("error")[:200]})
    current = Login.objects.filter(created_at__gte=timezone.now() - LOGIN_LIFE)
    login = current.select_related("registration__platform").filter(state=said.text("state")).first()
    if login is None:
        raise Refused(_("This launch has been used already, has expired, or was never asked for."))
    pending, registration = _PendingLogin(request, login), login.registration
    launch = _Launch(request, _OneRegistration(registration), pending, pending)
    try:
        return registration, Claims(launch.validate().get_launch_data())
    except (LtiException, AttributeError) as error:
        raise Refused(_("The launch is not valid: %(cause)s.") % {"cause": error}) from error


def has_state_cookie(request: HttpRequest) -> bool:
    return _cookie_name(request.POST.get("state", "")) in request.COOKIES


def forget_state(request: HttpRequest, response: HttpResponse) -> None:
    if has_state_cookie(request):
        _set_state_cookie(response, _cookie_name(request.POST["state"]), seconds=0)


def library_registration(registration: Registration) -> LibraryRegistration:
    """For PyLTI1p3's services, which sign with our key."""
    signer = tool_signer()
    described = _OneRegistration(registration).described.set_tool_private_key(signer.private_pem.decode())
    described.get_kid = lambda: signer.kid  # type: ignore[method-assign]
    return described


def _cookie_name(state: str) -> str:
    return f"sameface_{state}"


def _set_state_cookie(response: HttpResponse, name: str, seconds: int) -> None:
    site: dict[str, Any] = {"samesite": settings.SESSION_COOKIE_SAMESITE, "secure": settings.SESSION_COOKIE_SECURE}
    response.set_cookie(name, "1", max_age=seconds, path=reverse("lti:launch"), httponly=True, **site)


class _PendingLogin:
    """Stands for the library's cookie and session services."""

    def __init__(self, request: HttpRequest, login: Login) -> None:
        self._request, self._login = request, login

    def set_cookie(self, name: str, value: str, exp: int) -> None:
        self._login.state = value

    def save_nonce(self, nonce: str) -> None:
        self._login.nonce = nonce
        self._login.save(force_insert=True)

    def update_response(self, response: HttpResponse) -> None:
        _set_state_cookie(response, _cookie_name(self._login.state), int(LOGIN_LIFE.total_seconds()))

    def check_state_is_valid(self, state: str, id_token_hash: str) -> bool:
        if has_state_cookie(self._request) or is_stored_state(self._request, self._login):
            return True
        if "lti_storage_target" in self._request.POST:
            raise StateElsewhere(self._login)
        raise Refused(_("This launch began in another browser, or this browser blocks Sameface's cookies."))

    def check_nonce(self, nonce: object) -> bool:
        if nonce != self._login.nonce or not Login.objects.filter(pk=self._login.pk).delete()[0]:
            raise Refused(_("This launch answers a different login, or has been used already."))
        return True


class _OneRegistration(ToolConfAbstract):
    """The registration is the login's, and never one that a token chooses for itself."""

    def __init__(self, registration: Registration, auth_url: str = "") -> None:
        self.registration = registration
        self.described = LibraryRegistration().set_issuer(registration.issuer).set_client_id(registration.client_id)
        self.described.set_auth_login_url(auth_url).set_auth_token_url(registration.token_url)

    def find_registration_by_issuer(self, iss: str, *args: Any, **kwargs: Any) -> LibraryRegistration:
        if iss != self.registration.issuer:
            raise Refused(_("The launch comes from a different platform than its login did."))
        return self.described

    def find_registration_by_params(self, iss: str, client_id: str, *args: Any, **kwargs: Any) -> LibraryRegistration:
        return self.find_registration_by_issuer(iss)

    def find_deployment(self, iss: str, deployment_id: str) -> Any:
        if not self.registration.knows_deployment(deployment_id):
            raise Refused(_("This deployment of the tool is not registered with Sameface."))
        return deployment_id

    def find_deployment_by_params(self, iss: str, deployment_id: str, *args: Any, **kwargs: Any) -> Any:
        return self.find_deployment(iss, deployment_id)


class _Login(DjangoOIDCLogin):
    def _generate_nonce(self) -> str:
        """The library's own gives away the server's hardware address."""
        return secrets.token_hex(24)


class _ProctoringValidator(MessageValidatorAbstract):
    def can_validate(self, jwt_body: dict[str, Any]) -> bool:
        return Claims(jwt_body).text(MESSAGE_TYPE) in PROCTORING_MESSAGES

    def validate(self, jwt_body: dict[str, Any]) -> bool:
        self.run_common_validators(jwt_body)
        Claims(jwt_body).number(ATTEMPT_NUMBER)
        return True


class _Launch(DjangoMessageLaunch):
    def validate_jwt_format(self) -> "_Launch":
        self._jwt["body"] = unverified(self._get_id_token())  # type: ignore[typeddict-item]
        return self

    def get_client_id(self) -> str:
        return audience_of(dict(self._get_jwt_body()))

    def validate_jwt_signature(self) -> "_Launch":
        verify(self._get_id_token(), self._tool_config.registration)
        return self

    def validate_message(self) -> "_Launch":
        body, proctoring = dict(self._get_jwt_body()), _ProctoringValidator()
        if proctoring.can_validate(body):
            proctoring.validate(body)
        else:
            super().validate_message()
        return self

    def save_launch_data(self) -> "_Launch":
        """Nothing is kept: a launch's return URL can hold the user's LMS session key."""
        return self
