from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from django.core.wsgi import get_wsgi_application
from django.urls import re_path

pages = get_wsgi_application()

from proctoring.live.urls import socket_patterns  # noqa: E402  These need Django to be set up.
from sameface.lifespan import lifespan  # noqa: E402
from sameface.pools import Pools  # noqa: E402

sockets = URLRouter([*socket_patterns, re_path("", WebsocketDenier.as_asgi())])
application: Any = ProtocolTypeRouter({"http": Pools(pages), "websocket": sockets, "lifespan": lifespan})
