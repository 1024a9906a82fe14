"""API tokens. One never does more than its maker could do on the pages today."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.languages.times import day
from proctoring.people.models import Course, Person
from proctoring.people.visitors import Visitor, narrowed
from proctoring.review.models import ApiToken
from proctoring.vault.tokens import digest_of, new_secret

ROLE_DAYS = 30
"""An LMS does not say when an instructor leaves, so a role from a launch is trusted for no longer. Grants are live."""


@transaction.atomic
def make_token(person: Person, visitor: Visitor, name: str, scope: str, course: Course | None, days: int) -> str:
    secret = f"sameface_{new_secret()}"
    token = person.api_tokens.create(
        name=name,
        digest=digest_of(secret),
        scope=scope,
        course=course,
        roles=dict(visitor.roles),
        expires_at=timezone.now() + timedelta(days=days),
    )
    record(person, Action.GRANTED, token, detail=lazily(lambda: _reach(token)))
    return secret


@transaction.atomic
def revoke_token(token: ApiToken) -> None:
    record(token.person, Action.REVOKED, token, detail=lazily(lambda: _reach(token)))
    token.delete()


def _reach(token: ApiToken) -> str:
    return _("%(scope)s, in %(course)s, until %(day)s") % {
        "scope": token.get_scope_display(),
        "course": token.course or _("all of its maker's courses"),
        "day": day(token.expires_at),
    }


def use_token(secret: str) -> ApiToken | None:
    now = timezone.now()
    token = ApiToken.objects.select_related("person").filter(digest=digest_of(secret), expires_at__gt=now).first()
    if token and (token.last_used_at is None or now - token.last_used_at > timedelta(minutes=1)):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def tokens_with_roles() -> QuerySet[ApiToken]:
    """Those that may still carry a role from a launch."""
    now = timezone.now()
    return ApiToken.objects.filter(expires_at__gt=now, created_at__gte=now - timedelta(days=ROLE_DAYS))


def visitor_with(token: ApiToken) -> Visitor:
    roster = token.person.memberships.values_list("course", "role")
    trusted = roster if timezone.now() - token.created_at <= timedelta(days=ROLE_DAYS) else []
    roles = {course: role for course, role in trusted if token.roles.get(str(course)) == role}
    return narrowed(Visitor(token.person, roles, only_course_id=token.course_id), timedelta.max)
