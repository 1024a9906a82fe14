from typing import Any

from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path

from proctoring.attempts.urls import socket_patterns as attempt_sockets

handler403 = "sameface.errors.forbidden"
handler404 = "sameface.errors.not_found"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("proctoring.people.urls")),
    path("", include("proctoring.attempts.urls")),
    path("lti/", include("lti.urls")),
]
if apps.is_installed("lti.practice"):
    urlpatterns.append(path("practice/", include("lti.practice.urls")))

socket_patterns: list[Any] = [*attempt_sockets]
