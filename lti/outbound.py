"""Every request that Sameface makes to a platform goes through this session.

A platform names the URLs, so they must not be a way into the network that Sameface stands in.
"""

import socket
import threading
import time
from contextlib import suppress
from io import BytesIO
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError

TIMEOUT_SECONDS = 10
"""To connect, and between two reads."""
BODY_SECONDS = 60
BODY_BYTES = 32 * 1024 * 1024
"""Once decompressed. The largest honest answer is a big quiz's report."""

_GLOBAL_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Python counts these as global, but clouds answer on them from inside: IETF assignments, and Azure's host agent.
_INSIDE_CLOUDS = ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32")


class NotAllowed(requests.RequestException):
    """Its text is fit for an administrator to read."""


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and not any(address in net for net in _INSIDE_CLOUDS)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if inner := address.ipv4_mapped or address.sixtofour:
        return is_public(inner)
    return address.is_global and address in _GLOBAL_UNICAST


def check_destination(host: str, address: IPv4Address | IPv6Address, encrypted: bool) -> None:
    if host.lower() in settings.SAMEFACE_PRIVATE_HOSTS or (settings.SAMEFACE_EMBEDDED and address.is_loopback):
        return
    remedy = f"If it is your own LMS, add {host} to SAMEFACE_PRIVATE_HOSTS."
    if not is_public(address):
        raise NotAllowed(f"{host} is at a private address. {remedy}")
    if not encrypted:
        raise NotAllowed(f"{host} was named with plain HTTP, not HTTPS. {remedy}")


def _checked_addresses(host: str, port: int | None, encrypted: bool) -> list[str]:
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError) as error:
        raise NotAllowed(f"The name {host} could not be looked up. Check its spelling, and the DNS.") from error
    for address in addresses:
        check_destination(host, ip_address(address), encrypted)
    return addresses


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Connects to the very addresses that were checked, since a second lookup could give others."""
        name = self.host
        *others, last = _checked_addresses(name, self.port, isinstance(self, HTTPSConnection))
        try:
            for self.host in others:
                with suppress(ConnectTimeoutError):  # which includes a refusal
                    return super()._new_conn()
            self.host = last
            return super()._new_conn()
        finally:
            self.host = name  # for the Host header and the certificate

    def getresponse(self) -> Any:
        """Headers that trickle never meet the timeout between two reads."""
        alarm = threading.Timer(BODY_SECONDS, _hang_up, [self.sock])
        alarm.start()
        try:
            return super().getresponse()
        finally:
            alarm.cancel()


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _TlsConnection


class _Adapter(HTTPAdapter):
    """Each hop of a redirect passes through here."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TlsPool}

    def send(self, request: Any, *args: Any, **kwargs: Any) -> requests.Response:
        if select_proxy(request.url, kwargs.get("proxies")):
            # The proxy makes the connection, so all that can be checked is what the name means here.
            url = urlsplit(request.url)
            _checked_addresses(url.hostname, None, url.scheme == "https")
        deadline = time.monotonic() + BODY_SECONDS
        try:
            response = super().send(request, *args, **kwargs)
        except requests.ConnectionError as error:
            # urllib3 wraps whatever `OSError` a connection raises.
            for cause in getattr(error.args[0], "args", ()):
                if isinstance(cause, NotAllowed):
                    raise cause from None
            raise
        response._content = _read_within_limits(response, deadline)
        return response


def _read_within_limits(response: requests.Response, deadline: float) -> bytes:
    body = BytesIO()
    # A read returns only when its buffer is full, so a trickle has to be cut off from outside.
    alarm = threading.Timer(max(0.1, deadline - time.monotonic()), response.raw.shutdown)
    alarm.start()
    try:
        with response:
            for chunk in response.iter_content(1 << 16):
                if body.tell() + len(chunk) > BODY_BYTES:
                    raise NotAllowed(f"The platform's answer is larger than {BODY_BYTES >> 20} MB.")
                body.write(chunk)
    finally:
        alarm.cancel()
        if time.monotonic() > deadline:
            raise NotAllowed(f"The platform's answer took more than {BODY_SECONDS} seconds.")
    return body.getvalue()


class Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.max_redirects = 5
        for scheme in ("http://", "https://"):
            self.mount(scheme, _Adapter())

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs.setdefault("timeout", TIMEOUT_SECONDS)
        return super().request(*args, **kwargs)
