from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application

# Under Django's own ASGI handler each request has a new thread and a new database connection, so a rush at the start
# of an exam exhausts PostgreSQL. A fixed pool of threads keeps a fixed number of connections.
pages = WSGIMiddleware(get_wsgi_application(), workers=10)  # type: ignore[arg-type]

from proctoring.live.urls import socket_patterns  # noqa: E402
from sameface.lifespan import lifespan  # noqa: E402  These need Django to be set up.

application: Any = ProtocolTypeRouter({"http": pages, "websocket": URLRouter(socket_patterns), "lifespan": lifespan})
