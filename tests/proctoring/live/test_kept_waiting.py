"""The student's socket in this process, behind a queue that lets nobody in."""

import asyncio
from dataclasses import replace

from channels.testing import WebsocketCommunicator

from proctoring.attempts.models import Basis
from proctoring.attempts.rules import RULES
from proctoring.live import check_queue, check_socket, process, sitting_socket
from proctoring.workflows.stages import CheckFlow


def test_a_student_whom_we_keep_waiting_may_go_on_and_the_record_says_why(transactional_db, sitter, monkeypatch):
    sitter.answers().enrols()
    monkeypatch.setattr(check_queue, "ADMITTED_A_TICK", 0)
    monkeypatch.setattr(check_socket, "RULES", replace(RULES, kept_waiting_seconds=1))
    monkeypatch.setattr(check_socket, "stage_message", lambda arrival, place, *_: {"stage": place.stage})
    monkeypatch.setattr(check_socket, "_flow_for", lambda token, **_: CheckFlow(sitter.arrival("laptop")))

    async def go_on():
        async with process.running():
            line = WebsocketCommunicator(sitting_socket.SittingSocket.as_asgi(), "/")
            line.scope["url_route"] = {"kwargs": {"attempt_id": sitter.id}}
            await line.connect(60)
            for message, awaited in (
                ({"type": "hello", "token": ""}, "stage"),
                ({"type": "begin", "flash": False}, "kept_waiting"),
                ({"type": "go_on", "without_camera": False}, "stage"),
            ):
                await line.send_json_to(message)
                while (await line.receive_json_from(60))["type"] != awaited:
                    pass
            await line.disconnect(timeout=60)

    asyncio.run(go_on())
    assert (sitter.sitting.basis, sitter.sitting.watched) == (Basis.SERVICE_FAILED, True)
