from typing import Any

app_name = "desk"

urlpatterns: list[Any] = []
socket_patterns: list[Any] = []
