from django.urls import path

from sameface.health import status

app_name = "health"

urlpatterns = [path("manage/", status.status, name="status")]
