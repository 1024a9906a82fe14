from typing import Any

from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path

from proctoring.attempts.desk.urls import socket_patterns as desk_sockets
from proctoring.attempts.urls import socket_patterns as attempt_sockets
from proctoring.rooms.urls import socket_patterns as room_sockets

handler400 = "sameface.errors.bad_request"
handler403 = "sameface.errors.forbidden"
handler404 = "sameface.errors.not_found"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("proctoring.people.urls")),
    path("", include("proctoring.attempts.urls")),
    path("", include("proctoring.attempts.desk.urls")),
    path("", include("proctoring.enrolment.urls")),
    path("", include("proctoring.audit.urls")),
    path("", include("proctoring.review.urls")),
    path("", include("proctoring.rooms.urls")),
    path("", include("proctoring.privacy.urls")),
    path("", include("sameface.administration.urls")),
    path("", include("lti.canvas.urls")),
    path("", include("lti.registration.urls")),
    path("", include("lti.course_link.urls")),
    path("lti/", include("lti.urls")),
]
if apps.is_installed("lti.practice"):
    urlpatterns.append(path("practice/", include("lti.practice.urls")))

socket_patterns: list[Any] = [*attempt_sockets, *desk_sockets, *room_sockets]
