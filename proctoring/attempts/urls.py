from typing import Any

from django.urls import path

from proctoring.attempts.live.consumer import SittingConsumer
from proctoring.attempts.views import courses, sitting

app_name = "attempts"

urlpatterns = [
    path("courses/", courses.courses, name="courses"),
    path("courses/<int:course_id>/", courses.course, name="course"),
    path("exams/<int:exam_id>/", courses.exam, name="exam"),
    path("practise/", sitting.sit, name="practise"),
    path("attempts/<uuid:attempt_id>/sit/", sitting.sit, name="sit"),
]

socket_patterns: list[Any] = [
    path("sockets/practise/", SittingConsumer.as_asgi()),
    path("sockets/attempts/<uuid:attempt_id>/sit/", SittingConsumer.as_asgi()),
]
