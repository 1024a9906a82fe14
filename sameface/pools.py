"""The threads that pages run on. Pages that wait for one outside part have their own, and can stall no others.

Under Django's own ASGI handler each request has a new thread and a new database connection, so a rush at the start
of an exam exhausts PostgreSQL. Fixed pools keep a fixed number of connections.
"""

from collections import Counter
from typing import Any

from a2wsgi import WSGIMiddleware
from django.urls import Resolver404, resolve

from sameface.health.probes import PROBES

THREADS = {"pages": 10, "reports": 3, "lms": 4, "store": 4, "exports": 2, "probes": 8}
ROUTES = {
    "reports": "lti:reports",  # a rush of them then delays no launch, and few threads get through it sooner
    "lms": """
        course_link:students teaching:meetings teaching:register registration:status registration:register
        canvas:quizzes canvas:quiz canvas:switch canvas:switch-many canvas:compare canvas:authorised
    """,
    "store": """
        student:enrolment-picture student:picture teaching:upload-photo teaching:photo-image review:picture
        review:enrolment-picture review:official-photo review:former-photo review:pair-portrait
        teaching:look-picture student:card student:enrolment-card review:card administration:photos health:status
    """,
    "exports": "student:case-file review:case-file student:export administration:export-person",
}
"""Any other page runs on `pages`, and must make no outside call."""
POOL_OF_ROUTE = {route: pool for pool, routes in ROUTES.items() for route in routes.split()}


def pool_of(path: str) -> str:
    try:
        return "probes" if path.rstrip("/") in PROBES else POOL_OF_ROUTE.get(resolve(path).view_name, "pages")
    except Resolver404:
        return "pages"


class Pools:
    def __init__(self, application: Any) -> None:
        self._pools = {pool: WSGIMiddleware(application, workers=threads) for pool, threads in THREADS.items()}
        self._in_hand = Counter[str]()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        pool = pool_of(scope["path"])
        scope["requests_ahead"] = self._in_hand[pool]
        self._in_hand[pool] += 1
        try:
            await self._pools[pool](scope, receive, send)
        finally:
            self._in_hand[pool] -= 1
