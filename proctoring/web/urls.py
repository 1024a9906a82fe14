from django.urls import include, path

from proctoring.web import home, reading

urlpatterns = [
    path("", home.home, name="home"),
    path("sign-out/", home.sign_out, name="sign-out"),
    path("language/", reading.choose_language, name="language"),
    path("zone/", reading.note_zone, name="zone"),
    path("", include("proctoring.web.student.urls")),
    path("", include("proctoring.web.teaching.urls")),
    path("", include("proctoring.web.review.urls")),
    path("", include("proctoring.web.administration.urls")),
]
