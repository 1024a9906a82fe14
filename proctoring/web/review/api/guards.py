from io import BytesIO
from typing import IO, Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, ParseError
from rest_framework.parsers import JSONParser
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from proctoring.people.visitors import Right, Visitor
from proctoring.review.models import ApiToken
from proctoring.review.tokens import use_token, visitor_with

BODY_LIMIT = 64 * 1024


class BearerToken(TokenAuthentication):
    """Leaves a `Visitor` in `request.user`, and the token in `request.auth`. A session's cookie opens nothing."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Visitor, ApiToken]:
        token = use_token(key)
        if token is None:
            raise AuthenticationFailed(_("This token is unknown, expired or revoked."))
        return visitor_with(token), token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class WithinScope(BasePermission):
    def has_permission(self, request: Any, view: Any) -> bool:
        if request.auth is None:
            return False
        if request.method in SAFE_METHODS or not hasattr(view, request.method.lower()):
            return bool(request.user.has(view.right))
        return bool(request.auth.scope == ApiToken.Scope.DECIDE and request.user.has(Right.DECIDE))


class TokenRate(SimpleRateThrottle):
    """The web processes also carry the exams that are being sat."""

    rate = "600/minute"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        return f"api-{request.auth.person_id}" if isinstance(request.auth, ApiToken) else None


class SmallJSON(JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(BODY_LIMIT + 1)
        if len(body) > BODY_LIMIT:
            raise ParseError(_("A request may be at most 64 KB."))
        try:
            return super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError:
            raise ParseError(_("This JSON is nested too deeply.")) from None
