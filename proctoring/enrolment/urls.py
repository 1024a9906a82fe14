from typing import Any

app_name = "enrolment"

urlpatterns: list[Any] = []
