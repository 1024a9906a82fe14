"""What every socket that takes camera frames does: a token first, limits on size and rate, and named close codes."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils.functional import Promise

from proctoring.languages.readers import Reader
from proctoring.live.messages import BadMessage, Close, Rate, parse
from proctoring.recognition.vision.images import BadImage, check_frame

log = logging.getLogger(__name__)

HELLO_SECONDS = 10


class CameraSocket(AsyncWebsocketConsumer):
    """A subclass gives `greet`, `on_frame`, and an `on_TYPE` for each message of `messages.FIELDS` that it takes."""

    channel_layer_alias = None
    reader = Reader()

    async def greet(self, token: str) -> bool:
        """Whether the token opens this socket."""
        raise NotImplementedError

    async def on_frame(self, jpeg: bytes) -> None:
        raise NotImplementedError

    async def __call__(self, scope: Any, receive: Callable[[], Awaitable[Any]], send: Any) -> None:
        # Channels would make a task for each message, to wait on the channel layer as well.
        self.scope, self.base_send = scope, send
        with suppress(StopConsumer):
            while True:
                await self.dispatch(await receive())

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first hop to Django's shared thread, to close connections that this loop never opens.
        await self._guarded(getattr(self, get_handler_name(message))(message))

    async def connect(self) -> None:
        self.open, self.greeted, self._saying_hello = True, False, False
        self.frame_rate, self._text_rate, self._refusals = Rate(10, 10), Rate(2, 20), Rate(1, 100)
        self.received = 0
        """Binary messages so far. A status names its frame by this number."""
        self._tasks: set[asyncio.Task[Any]] = set()
        await self.accept()
        self.spawn(self._expect_hello())

    async def disconnect(self, code: int) -> None:
        self.open = False
        for task in self._tasks:
            task.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.open:
            return
        if text_data is not None:
            await self._receive_text(text_data)
        elif not self.greeted:
            await self.shut(Close.BAD_TOKEN)
        else:
            self.received += 1
            await self.receive_bytes(bytes_data or b"")

    async def receive_bytes(self, data: bytes) -> None:
        await self.take_frame(data, self.frame_rate)

    async def take_frame(self, data: bytes, rate: Rate) -> None:
        if not rate.allows(time.monotonic()):
            await self.refuse(f"At most {rate.per_second:g} frames a second are taken.")
        elif await self.is_frame(data):
            await self.on_frame(data)

    async def is_frame(self, data: bytes) -> bool:
        try:
            check_frame(data)
        except BadImage as error:
            await self.refuse(str(error))
            return False
        return True

    async def say(self, kind: str, **fields: Any) -> None:
        if self.open:
            with suppress(OSError, RuntimeError):  # the browser has just gone
                await self.send(json.dumps({"type": kind, **fields}, default=self._in_words))

    def _in_words(self, lazy: Promise) -> str:
        """Here, since what is said may have been made in a task that serves many students."""
        with self.reader.reading():
            return str(lazy)

    async def refuse(self, reason: str) -> None:
        if self._refusals.allows(time.monotonic()):
            await self.say("refused", reason=reason)
        else:
            await self.shut(Close.FLOOD)

    async def shut(self, code: Close) -> None:
        if self.open:
            self.open = False
            with suppress(OSError, RuntimeError):
                await self.close(code.value, code.name.lower())

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Runs beside the stream of messages, until the socket closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._after)
        return task

    def _after(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A socket failed", exc_info=task.exception())
            self.spawn(self.shut(Close.OUR_FAILURE))

    async def _guarded(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except StopConsumer:
            raise
        except Exception:
            log.exception("A socket failed")
            await self.shut(Close.OUR_FAILURE)

    async def _receive_text(self, text: str) -> None:
        try:
            kind, fields = parse(text)
        except BadMessage:
            await self.shut(Close.BAD_MESSAGE if self.greeted else Close.BAD_TOKEN)
            return
        if not self._text_rate.allows(time.monotonic()):
            await self.refuse("At most 2 messages a second are taken.")
        elif not self.greeted:
            self._saying_hello = True
            self.greeted = kind == "hello" and await self.greet(fields["token"])
            if not self.greeted:
                await self.shut(Close.BAD_TOKEN)
        elif handler := getattr(self, f"on_{kind}", None):
            await handler(**fields)
        else:
            await self.shut(Close.BAD_MESSAGE)

    async def _expect_hello(self) -> None:
        await asyncio.sleep(HELLO_SECONDS)
        if not self._saying_hello:
            await self.shut(Close.NO_HELLO)
