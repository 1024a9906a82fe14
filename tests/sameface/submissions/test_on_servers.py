"""The same form reaches two processes at one moment."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests
from django.urls import reverse

from sameface.throwaway.databases import databases
from sameface.throwaway.processes import free_port
from tests import needs
from tests.kit.forms import hidden_fields
from tests.kit.servers import Server, needs_databases

ROUNDS, CLICKS = 5, 4


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def site(request, tmp_path):
    with ExitStack() as stack:
        env, command = {}, ["demo", "--no-samples"]
        if request.param == "PostgreSQL":
            needs_databases()
            env, command = stack.enter_context(databases()).env, ["serve"]
        server = stack.enter_context(Server(tmp_path, {"SAMEFACE_MODELS": str(needs.model_folder()), **env}))
        server.run("migrate")
        server.ports = [server.port, free_port()]
        for port in server.ports:
            server.web(*command, port=port).start()
        yield server


def test_simultaneous_requests_make_one_token_and_each_shows_its_secret(site):
    session = site.ask("""
        from proctoring.vault.sessions import SessionStore
        from proctoring.people.visitors import sign_in
        officer = Platform.objects.create(name="LMS").persons.create(subject="officer")
        officer.grants.create(kind="officer")
        sign_in(session := SessionStore(), officer, None, None, False)
        session.save()
        answer = session.session_key
    """)
    cookies = {"sameface_session": session, "sameface_csrf": "x" * 32}
    urls = [f"http://localhost:{port}{reverse('review:tokens')}" for port in site.ports] * (CLICKS // 2)
    for _ in range(ROUNDS):
        page = requests.get(urls[0], cookies=cookies)
        form = hidden_fields(page, "Make the token") | {"name": "Export", "scope": "read", "days": 7}
        with ThreadPoolExecutor(CLICKS) as pool:
            pages = [pool.submit(requests.post, url, form, cookies=cookies) for url in urls]
        assert len({re.search(r'"secret">(.+?)<', page.result().text)[1] for page in pages}) == 1
    assert site.ask("answer = ApiToken.objects.count()") == ROUNDS
