from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path

handler400 = "sameface.errors.bad_request"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("proctoring.web.urls")),
    path("", include("sameface.health.urls")),
    path("", include("lti.canvas.urls")),
    path("", include("lti.registration.urls")),
    path("", include("lti.course_link.urls")),
    path("lti/", include("lti.urls")),
]
if apps.is_installed("sameface.demo"):
    urlpatterns.append(path("practice/", include("sameface.demo.urls")))
