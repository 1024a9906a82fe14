"""What an orchestrator and Prometheus ask one web process. They come by its address, with any Host and no TLS."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, Counter, Gauge, generate_latest

from sameface.framing import Handler
from sameface.health.database import DatabaseProbe

FAILED_REQUESTS = Counter("sameface_failed_requests", "HTTP requests that were answered with a 5xx")

_database = DatabaseProbe()


def answer_probes(get_response: Handler) -> Handler:
    """The first middleware, so that nothing has checked the host or redirected to HTTPS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if probe := PROBES.get(request.path.rstrip("/")):
            return probe(request)
        response = get_response(request)
        if response.status_code >= 500:
            FAILED_REQUESTS.inc()
        return response

    return middleware


def _live(request: HttpRequest) -> HttpResponse:
    return _text("live")


def _ready(request: HttpRequest) -> HttpResponse:
    """Redis and the workers are left out: without them a web process still renews leases, so students must reach it."""
    return _text("ready") if _database.look() else _text("the database does not answer", 503)


def _metrics(request: HttpRequest) -> HttpResponse:
    token = settings.SAMEFACE_METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return _text("send SAMEFACE_METRICS_TOKEN as a bearer token", 403)
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(_from_the_database()), CONTENT_TYPE_LATEST)


def _from_the_database() -> CollectorRegistry:
    registry = CollectorRegistry()
    up = Gauge("sameface_database_up", "Whether the database answers", registry=registry)
    overdue = Gauge("sameface_job_overdue", "Whether a periodic job has stopped running", ["name"], registry=registry)
    files = Gauge("sameface_files_waiting", "Writes and deletions that wait for the bucket", registry=registry)
    if seen := _database.look():
        up.set(1)
        files.set(seen.files_waiting)
        for job in seen.jobs:
            overdue.labels(job.name).set(job.overdue)
    return registry


def _text(text: str, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain", status, headers={"Cache-Control": "no-store"})


PROBES = {"/health/live": _live, "/health/ready": _ready, "/metrics": _metrics}
