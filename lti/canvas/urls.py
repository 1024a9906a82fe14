from typing import Any

app_name = "canvas"

urlpatterns: list[Any] = []
