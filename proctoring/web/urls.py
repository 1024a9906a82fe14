from django.urls import include, path

from proctoring.web import home

urlpatterns = [
    path("", home.home, name="home"),
    path("sign-out/", home.sign_out, name="sign-out"),
    path("", include("proctoring.web.student.urls")),
    path("", include("proctoring.web.teaching.urls")),
    path("", include("proctoring.web.review.urls")),
    path("", include("proctoring.web.administration.urls")),
]
