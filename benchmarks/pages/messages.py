"""Opens every running student's socket while boards are open, and times messages. No socket sends frames."""

import asyncio
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests
from django.conf import settings
from django.urls import reverse
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.pages.running import Seat
from benchmarks.pages.timing import cpu_seconds
from proctoring.attempts.arrivals import socket_token
from proctoring.people.models import Person
from proctoring.people.visitors import sign_in
from proctoring.vault.sessions import SessionStore
from proctoring.workflows.notifications import BOARDS

TARGET_MS = 2000
WHOLE_BOARDS, EXAM_BOARDS, ARRIVING_AT_ONCE = 5, 15, 12
REDRAW_SECONDS = 10
"""As the page does while it shows an incident."""
CSRF = "x" * 32


class Day:
    def __init__(self, origin: str, officer: Person, seats: list[Seat], pids: Sequence[int]) -> None:
        session = SessionStore()
        sign_in(session, officer, None, None, False)
        session.save()
        self.origin, self.seats, self.pids, self.token = origin, seats, pids, socket_token(session, BOARDS)
        cookies = f"{settings.SESSION_COOKIE_NAME}={session.session_key}; {settings.CSRF_COOKIE_NAME}={CSRF}"
        self.headers = {"Cookie": cookies, "X-CSRFToken": CSRF, "Origin": settings.SAMEFACE_URL}
        self.exams = sorted({seat.exam_id for seat in seats})
        self.heard: defaultdict[str, dict[object, float]] = defaultdict(dict)
        """By a message's text, when it first reached each student, or the first board."""
        self.draws, self.awaited, self.tasks = Counter[str](), "", list[asyncio.Task[None]]()

    async def run(self, repeats: int, meanwhile: Callable[[], bool]) -> bool:
        """`meanwhile` runs once everybody has arrived, with the boards closed."""
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
        boards = [asyncio.create_task(self._board(it)) for it in [None] * WHOLE_BOARDS + self.exams[:EXAM_BOARDS]]
        began, spent, due = time.perf_counter(), cpu_seconds(self.pids), iter(self.seats)
        await asyncio.gather(*(self._arrive(due) for _ in range(ARRIVING_AT_ONCE)))
        print(
            f"\n{len(self.seats):,} students arrived in {time.perf_counter() - began:.0f} s, for "
            f"{cpu_seconds(self.pids) - spent:.0f} s of CPU. Meanwhile {WHOLE_BOARDS} boards of everything were drawn "
            f"{self.draws['whole']} times, and {EXAM_BOARDS} of one exam {self.draws['exam']} times.\n"
        )
        met = await self._time_messages(min(repeats, len(self.exams)))
        for board in boards:
            board.cancel()
        await asyncio.sleep(5)  # for redraws that are under way
        print()
        return await asyncio.to_thread(meanwhile) and met

    async def _time_messages(self, repeats: int) -> bool:
        print("| Message | Median ms | Slowest ms | CPU ms |\n|---|---|---|---|")
        met = True
        for name, send, times in [
            ("To one student", self._answer, repeats),
            ("To one exam, until its last student has it", self._announce, repeats),
            ("50 announcements at once, which has no target", self._announce_to_all, 3),
            ("From a student, until a board shows it", self._ask, repeats),
        ]:
            took, cpu = [], []
            for number in range(times):
                await asyncio.sleep(3)
                self.awaited = text = f"{name} {number}."
                began, spent = time.perf_counter(), cpu_seconds(self.pids)
                readers = await send(number, text)
                async with asyncio.timeout(120):
                    while len(self.heard[text]) < readers:
                        await asyncio.sleep(0.02)
                took.append(1000 * (max(self.heard[text].values()) - began))
                cpu.append(1000 * (cpu_seconds(self.pids) - spent))
            met &= send == self._announce_to_all or statistics.median(took) < TARGET_MS
            print(f"| {name} | {statistics.median(took):.0f} | {max(took):.0f} | {statistics.median(cpu):.0f} |")
        return met

    async def _answer(self, number: int, text: str) -> int:
        await self._call(reverse("teaching:answer", args=[self.seats[number].attempt_id]), text=text, read_to=0)
        return 1

    async def _announce(self, number: int, text: str) -> int:
        await self._call(reverse("teaching:announce"), text=text, exam=self.exams[number])
        return sum(seat.exam_id == self.exams[number] for seat in self.seats)

    async def _announce_to_all(self, number: int, text: str) -> int:
        return sum(await asyncio.gather(*(self._announce(it, text) for it in range(len(self.exams)))))

    async def _ask(self, number: int, text: str) -> int:
        seat = [seat for seat in self.seats[::-1] if seat.exam_id == self.exams[number % EXAM_BOARDS]][number]
        await self._call(reverse("student:help", args=[seat.attempt_id]), text=text, token=seat.token)
        return 1

    async def _arrive(self, due: Any) -> None:
        for seat in due:
            socket = await self._connect(reverse("student:sit", args=[seat.attempt_id]), seat.token)
            await socket.recv()
            self.tasks.append(asyncio.create_task(self._listen(socket, seat)))

    async def _listen(self, socket: ClientConnection, seat: Seat) -> None:
        async for told in socket:
            for message in json.loads(told).get("messages", []):
                if message["kind"] != "request":
                    self.heard[message["text"]].setdefault(seat.attempt_id, time.perf_counter())

    async def _board(self, exam_id: int | None) -> None:
        """As `board.js`."""
        name, args = ("board", [exam_id]) if exam_id else ("boards", [])
        socket, changed = await self._connect(reverse(f"teaching:{name}", args=args), self.token), asyncio.Event()
        quiet = REDRAW_SECONDS

        async def listen() -> None:
            nonlocal quiet
            async for told in socket:
                quiet = max(REDRAW_SECONDS, json.loads(told)["quiet"])
                changed.set()

        self.tasks.append(asyncio.create_task(listen()))
        while True:
            await asyncio.wait([waiting := asyncio.create_task(changed.wait())], timeout=quiet)
            waiting.cancel()
            changed.clear()
            rows = await self._call(reverse(f"teaching:{name}-rows", args=args))
            self.draws["exam" if exam_id else "whole"] += 1
            if self.awaited.startswith("From") and self.awaited in rows:
                self.heard[self.awaited].setdefault("board", time.perf_counter())

    async def _connect(self, path: str, token: str) -> ClientConnection:
        url, origin = f"{self.origin.replace('http', 'ws', 1)}/sockets{path}", {"Origin": settings.SAMEFACE_URL}
        socket = await connect(url, additional_headers=origin, proxy=None, ping_interval=None, open_timeout=120)
        await socket.send(json.dumps({"type": "hello", "token": token}))
        return socket

    async def _call(self, path: str, **form: object) -> str:
        def call() -> str:
            with requests.Session() as http:
                http.trust_env = False
                response = http.request("POST" if form else "GET", self.origin + path, data=form, headers=self.headers)
            response.raise_for_status()
            return response.text

        return await asyncio.to_thread(call)
