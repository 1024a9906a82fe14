"""Signing in, and the administrator's own pages."""

from proctoring.people.models import Grant
from tests.access.table import ADMINISTRATOR, EVERYONE, Row

ROWS = [
    Row("administration:login", EVERYONE),
    Row("administration:code", EVERYONE),
    Row("administration:logout", EVERYONE, post={}),
    Row("administration:demo", EVERYONE, post={}),
    Row("administration:status", ADMINISTRATOR),
    Row("administration:platform", ADMINISTRATOR, lambda w: [w.platform.pk]),
    Row("administration:platform", ADMINISTRATOR, lambda w: [w.platform.pk], post={"origins": "*"}),
    Row("administration:grants", ADMINISTRATOR),
    Row("administration:grant", ADMINISTRATOR, lambda w: [w.student.pk]),
    Row("administration:grant", ADMINISTRATOR, lambda w: [Grant.objects.first().person_id]),
    Row("administration:grant", ADMINISTRATOR, lambda w: [w.student.pk], post={"kind": "officer", "scope": "all"}),
    Row("administration:revoke", ADMINISTRATOR, lambda w: [Grant.objects.first().pk], post={}),
]
