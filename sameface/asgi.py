from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application

pages = get_wsgi_application()

from proctoring.live.urls import socket_patterns  # noqa: E402  These need Django to be set up.
from sameface.lifespan import lifespan  # noqa: E402
from sameface.pools import Pools  # noqa: E402

application: Any = ProtocolTypeRouter(
    {"http": Pools(pages), "websocket": URLRouter(socket_patterns), "lifespan": lifespan}
)
