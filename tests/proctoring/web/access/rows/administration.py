"""Signing in, and the administrator's own pages."""

from django.conf import settings
from django.contrib.auth.models import User

from proctoring.people.models import Grant
from tests.kit.administrator import PASSWORD
from tests.proctoring.web.access.table import ADMINISTRATOR, EVERYONE, Row


def reach_the_code(world, client, url):
    User.objects.create_user("newcomer", password=PASSWORD, is_staff=True)
    client.post(settings.LOGIN_URL, {"username": "newcomer", "password": PASSWORD})
    return client.post(url, {"code": "wrong"})


ROWS = [
    Row("administration:login", EVERYONE),
    Row("administration:code", EVERYONE),
    Row("administration:code", EVERYONE, call=reach_the_code, status=200),
    Row("administration:logout", EVERYONE, post={}),
    Row("administration:demo", EVERYONE, post={}),
    Row("health:status", ADMINISTRATOR),
    Row("administration:platform", ADMINISTRATOR, lambda w: [w.platform.pk]),
    Row("administration:platform", ADMINISTRATOR, lambda w: [w.platform.pk], post={"change": "site", "origins": "*"}),
    Row("administration:grants", ADMINISTRATOR),
    Row("administration:grant", ADMINISTRATOR, lambda w: [w.student.pk]),
    Row("administration:grant", ADMINISTRATOR, lambda w: [Grant.objects.first().person_id]),
    Row("administration:grant", ADMINISTRATOR, lambda w: [w.student.pk], post={"kind": "officer", "scope": "all"}),
    Row("administration:revoke", ADMINISTRATOR, lambda w: [Grant.objects.first().pk], post={}),
]
