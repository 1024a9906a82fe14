from django.urls import path

from proctoring.audit import views

app_name = "audit"

urlpatterns = [
    path("audit/", views.platform, name="platform"),
    path("manage/audit/", views.everything, name="everything"),
]
