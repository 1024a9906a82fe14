from typing import Any

from django.urls import path

from proctoring.live.board_socket import BoardSocket
from proctoring.live.check_socket import CheckSocket
from proctoring.live.sitting_socket import SittingSocket

socket_patterns: list[Any] = [
    path("sockets/practise/", CheckSocket.as_asgi()),
    path("sockets/meetings/<uuid:meeting_id>/<int:until>/", CheckSocket.as_asgi()),
    path("sockets/attempts/<uuid:attempt_id>/sit/", SittingSocket.as_asgi()),
    path("sockets/boards/", BoardSocket.as_asgi()),
    path("sockets/exams/<int:exam_id>/board/", BoardSocket.as_asgi()),
]
