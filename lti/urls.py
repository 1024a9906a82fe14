from django.urls import path

from lti import views

app_name = "lti"

urlpatterns = [
    path("login/", views.login, name="login"),
    path("launch/", views.launch, name="launch"),
    path("window/", views.window, name="window"),
    path("keys/", views.keys, name="keys"),
    path("reports/", views.reports, name="reports"),
]
