from typing import Any

from django.urls import path

from proctoring.live.board_socket import BoardConsumer
from proctoring.live.check_in_socket import CheckInConsumer
from proctoring.live.sitting_socket import SittingConsumer

socket_patterns: list[Any] = [
    path("sockets/practise/", SittingConsumer.as_asgi()),
    path("sockets/attempts/<uuid:attempt_id>/sit/", SittingConsumer.as_asgi()),
    path("sockets/exams/<int:exam_id>/board/", BoardConsumer.as_asgi()),
    path("sockets/meetings/<uuid:meeting_id>/<int:until>/", CheckInConsumer.as_asgi()),
]
