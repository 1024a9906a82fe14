import asyncio

import pytest
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.db import transaction
from django.urls import URLResolver, get_resolver

from lti import outbound
from proctoring.live import process
from proctoring.live.urls import socket_patterns
from proctoring.vault import files, spool
from sameface.asgi import application
from sameface.pools import POOL_OF_ROUTE
from tests.proctoring.web.access.table import ANONYMOUS, CLASSMATE, EVERYONE, OUTSIDERS, Row, Socket, tables
from tests.proctoring.web.access.world import SECRETS, World

TABLES = tables()


def rows_of(kind):
    found = {name: [row for row in rows if isinstance(row, kind)] for name, rows in TABLES.items()}
    return [pytest.param(rows, id=name) for name, rows in found.items() if rows]


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{prefix}{entry.namespace}:" if entry.namespace else prefix)
        else:
            yield prefix + (entry.name or f"(give this a name) {entry.pattern}")


def test_every_route_has_a_row():
    served = {*routes(get_resolver()), *(str(entry.pattern) for entry in socket_patterns)}
    assert served == {row.route for rows in TABLES.values() for row in rows}
    assert served >= POOL_OF_ROUTE.keys()


def faults(row, caller, response):
    status = response.status_code
    refused = status in {401, 403, 404} or response.get("Location", "").startswith(f"{settings.LOGIN_URL}?")
    if caller not in row.allowed:
        if not refused:
            yield f"was not refused ({status})"
    elif (status != row.status) if row.status else (refused or status >= 400):
        yield f"was not served ({status}) {getattr(response, 'exc_info', None) or ''}"
    body = response.getvalue().decode(errors="replace")
    if caller in OUTSIDERS | ANONYMOUS and any(secret in body for secret in SECRETS):
        yield "saw the student or the exam"
    if caller in CLASSMATE and "Student&lt;/b&gt;" in body:
        yield "saw the student"
    if response.get("Content-Type", "").startswith("text/html") and "Private <b>" in body:
        yield "got a name as markup"


@pytest.mark.django_db
@pytest.mark.parametrize("rows", rows_of(Row))
def test_each_url_serves_only_those_whom_its_row_allows(rows, monkeypatch):
    world, found = World(), []

    def note(owner, name):
        real = getattr(owner, name)

        def noted(*args, **kwargs):
            if row.route not in POOL_OF_ROUTE:
                found.append(f"{row.route} waits for an outside part, and so needs its line in sameface/pools.py")
            return real(*args, **kwargs)

        monkeypatch.setattr(owner, name, noted)

    note(spool, "read"), note(files, "save_upload"), note(outbound.Session, "request")
    for row in rows:
        for caller in sorted(EVERYONE):
            with transaction.atomic():
                found += [f"{row.route}: {caller} {fault}" for fault in faults(row, caller, world.call(row, caller))]
                transaction.set_rollback(True)
    assert not found, "\n".join(found)


async def is_answered(path, hello, cookies, origin=settings.SAMEFACE_URL):
    headers = {"origin": origin, "cookie": "; ".join(f"{name}={item.value}" for name, item in cookies.items())}
    socket = WebsocketCommunicator(application, path, [(k.encode(), v.encode()) for k, v in headers.items()])
    answered, _ = await socket.connect(60)
    if answered:
        if hello:
            await socket.send_json_to(hello)
        answered = (await socket.receive_output(60))["type"] == "websocket.send"
    await socket.disconnect(timeout=60)
    return answered


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("rows", rows_of(Socket))
def test_each_socket_answers_only_those_whom_its_row_allows(rows):
    world, calls = World(), []
    for row in rows:
        for caller in sorted(EVERYONE):
            client = world.client(caller)
            calls.append((row, caller, (row.path(world), row.hello and row.hello(world, client), client.cookies)))

    async def call_all():
        async with process.running():
            await asyncio.sleep(0.2)  # SQLite in memory takes one writer, and the process starts with a heartbeat
            return [(row.route, caller) for row, caller, call in calls if await is_answered(*call)]

    assert asyncio.run(call_all()) == [(row.route, caller) for row, caller, _ in calls if caller in row.allowed]
