"""Connections go only to listeners that these tests start on loopback. Other addresses are only classified."""

import gzip
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import IPv6Address, ip_address

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from lti import outbound
from lti.outbound import NotAllowed, check_destination, is_public
from tests.kit.hanging import stand_in

INSIDE = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.0.0.192 192.168.1.1 198.18.0.1
224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fe80::1 fec0::1 fd00::1 ff02::1 64:ff9b:1::1 2001::1""".split()  # noqa: SIM905


@pytest.mark.parametrize("address", INSIDE)
def test_these_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8"))
def test_an_address_wrapped_in_ipv6_is_as_public_as_it_was(address):
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", 0x2002 << 112 | int(address) << 80]
    assert {is_public(IPv6Address(each)) for each in wrapped} == {is_public(address)}


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800:21f::1"])
def test_a_public_address_is_allowed_only_with_tls(address):
    check_destination("lms.example.org", ip_address(address), encrypted=True)
    with pytest.raises(NotAllowed, match="plain HTTP"):
        check_destination("lms.example.org", ip_address(address), encrypted=False)


def test_the_demo_allows_loopback_and_nothing_else_that_is_private(settings):
    settings.SAMEFACE_EMBEDDED = True
    check_destination("localhost", ip_address("127.0.0.1"), encrypted=False)
    with pytest.raises(NotAllowed, match="add moodle to SAMEFACE_PRIVATE_HOSTS"):
        check_destination("moodle", ip_address("10.0.0.1"), encrypted=True)


class Lms(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.headers["Host"].split(":")[0], self.path))
        self.send_response(302 if self.path == "/away" else 200)
        self.send_header("Location", f"http://127.0.0.1:{self.server.server_port}/")
        if self.path == "/large":
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(gzip.compress(bytes(outbound.BODY_BYTES + 1), 1) if self.path == "/large" else b"{}")
            while self.path == "/slow":
                self.wfile.write(b" ")
                time.sleep(0.05)

    def log_message(self, *args):
        pass


@pytest.fixture
def lms(settings, monkeypatch):
    settings.SAMEFACE_EMBEDDED, settings.SAMEFACE_PRIVATE_HOSTS = False, ["localhost"]
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Lms) as server:
        server.asked = []
        server.get = lambda base, path="/", **kw: outbound.Session().get(f"{base}:{server.server_port}{path}", **kw)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("base", ["http://127.0.0.1", "https://127.0.0.1", "http://2130706433", "http://127.1"])
def test_a_private_address_is_refused_however_it_is_spelt(lms, base):
    with pytest.raises(NotAllowed, match="private address"):
        lms.get(base)
    assert not lms.asked


def test_an_allowed_host_is_reached_but_cannot_redirect_to_another(lms):
    assert lms.get("http://localhost").json() == {}
    with pytest.raises(NotAllowed, match="private address"):
        lms.get("http://localhost", "/away")
    assert lms.asked == [("localhost", "/"), ("localhost", "/away")]


def test_a_name_is_looked_up_once_so_that_it_cannot_change_after_the_check(lms, monkeypatch):
    looked_up, look_up = [], socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *a, **k: looked_up.append(host) or look_up(host, *a, **k))
    lms.get("http://localhost")
    assert looked_up.count("localhost") == 1


def test_the_destination_is_checked_behind_a_proxy_too(lms):
    proxies = {"http": f"http://127.0.0.1:{lms.server_port}"}
    with pytest.raises(NotAllowed, match="private address"):
        lms.get("http://127.0.0.1", proxies=proxies)
    lms.get("http://localhost", proxies=proxies)
    assert lms.asked == [("localhost", f"http://localhost:{lms.server_port}/")]


def test_an_answer_that_inflates_past_the_limit_is_refused(lms):
    with pytest.raises(NotAllowed, match="larger than 32 MB"):
        lms.get("http://localhost", "/large")


def test_an_answer_that_trickles_is_cut_off(lms, monkeypatch):
    monkeypatch.setattr(outbound, "BODY_SECONDS", 0.3)
    with pytest.raises(NotAllowed, match="took more than"):
        lms.get("http://localhost", "/slow")


def test_headers_that_trickle_are_cut_off(monkeypatch):
    monkeypatch.setattr(outbound, "BODY_SECONDS", 0.3)
    with stand_in() as slow, outbound.Session() as session:
        slow.answering.clear()
        with pytest.raises(requests.RequestException):
            session.get(slow.url)
