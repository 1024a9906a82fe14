from typing import Any

from django.urls import path

from proctoring.attempts.desk.consumer import BoardConsumer
from proctoring.attempts.desk.views import accommodations, board, settings

app_name = "desk"

urlpatterns = [
    path("exams/<int:exam_id>/settings/", settings.settings, name="settings"),
    path("accommodations/", accommodations.for_platform, name="accommodations"),
    path("courses/<int:course_id>/accommodations/", accommodations.for_course, name="course-accommodations"),
    path("exams/<int:exam_id>/accommodations/", accommodations.for_exam, name="exam-accommodations"),
    path("boards/", board.boards, name="boards"),
    path("exams/<int:exam_id>/board/", board.board, name="board"),
    path("exams/<int:exam_id>/board/rows/", board.rows, name="board-rows"),
]

socket_patterns: list[Any] = [path("sockets/exams/<int:exam_id>/board/", BoardConsumer.as_asgi())]
