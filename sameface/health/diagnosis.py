"""Tries each part of the service for real. `doctor` and the status page show the findings."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parsedate_to_datetime
from functools import partial

import requests
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import Error, connection
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from redis import ResponseError

from lti import outbound
from lti.key_sets import KeysUnavailable, fetch_key_set
from lti.models import Registration
from lti.verifying import CLOCK_LEEWAY_SECONDS
from proctoring.recognition.vision.weights import verify_weights
from proctoring.vault import files, spool
from proctoring.vault.proofs import verify_keys
from proctoring.vault.sealing import seal, unseal
from sameface.health.jobs import periodic_jobs
from sameface.health.logs import scrub
from sameface.health.tasks import echo, redis_client, seconds_ahead_of
from sameface.startup import is_migrated

WORKER_SECONDS = 5
SPOOL_TIME = timedelta(minutes=10)
CLOCK_SECONDS = 2
"""Web processes and workers compare deadlines, and write one timeline between them."""


@dataclass(frozen=True)
class Diagnosis:
    part: str
    detail: str
    remedy: str = ""
    """Empty when all is well."""
    is_verbatim: bool = False
    """The detail is an error's own text, and so in English."""

    @property
    def remedy_pieces(self) -> list[str]:
        """Every second one is a command."""
        return self.remedy.split("`")


class Unwell(Exception):
    """Its arguments are what was found, and the remedy."""


def examine_the_service() -> Iterator[Diagnosis]:
    yield (database := _try(_("Database"), _database, _("Check SAMEFACE_DATABASE_URL, and that PostgreSQL runs.")))
    if not database.remedy:
        yield _try(_("Encryption keys"), _keys, _("Put the keys that sealed this data back in SAMEFACE_KEYS."))
    if not database.remedy and not settings.SAMEFACE_EMBEDDED:
        yield _try(_("Periodic jobs"), _jobs, _("Run `sameface migrate`."))
    yield _try(_("Storage"), _storage, _("Check the rights to SAMEFACE_HOME, or the S3 bucket and its credentials."))
    yield _try(_("Weights"), _weights, _("Run `sameface models`."))
    if not settings.SAMEFACE_EMBEDDED:
        yield (redis := _try("Redis", _redis, _("Check SAMEFACE_REDIS_URL, and that Redis runs.")))
        if not redis.remedy:
            yield _try(_("Clock"), _clock, _("Allow the TIME command in Redis."))
            yield from _workers()


def examine_the_outside() -> Iterator[Diagnosis]:
    """Slow when something does not answer, so no page waits for it."""
    if not settings.SAMEFACE_EMBEDDED:
        remedy = _("Check that a web process and the proxy run, and the name and certificate of SAMEFACE_URL.")
        yield _try(_("Public address"), _public_address, remedy)
    with suppress(Error):  # which the finding on the database reports
        for registration in Registration.objects.select_related("platform").order_by("pk"):
            remedy = _("Check the firewall, and the certificate at %(url)s.") % {"url": registration.key_set_url}
            yield _try(_("Platform %(name)s") % {"name": registration.platform}, partial(_lms, registration), remedy)


def _try(part: str, trial: Callable[[], str], remedy: str) -> Diagnosis:
    try:
        return Diagnosis(part, trial())
    except Unwell as fault:
        return Diagnosis(part, *fault.args)
    except Exception as error:
        return Diagnosis(part, scrub(" ".join(str(error).split())) or type(error).__name__, remedy, is_verbatim=True)


def _database() -> str:
    if not is_migrated():
        raise Unwell(_("Its tables are older than this version of Sameface."), _("Run `sameface migrate`."))
    return _("%(product)s answers, and is up to date.") % {"product": connection.display_name}


def _keys() -> str:
    verify_keys()
    return _("They open the stored data.")


def _jobs() -> str:
    late = [
        _("%(job)s last ran %(time)s ago.") % {"job": job.name, "time": timesince(job.last_ran_at)}
        if job.last_ran_at
        else _("%(job)s has never run.") % {"job": job.name}
        for job in periodic_jobs()
        if job.overdue
    ]
    if late:
        remedy = _("The first runs come a minute after starting. Then check `sameface beat` and the jobs worker.")
        raise Unwell(" ".join(late), remedy)
    if stuck := spool.waiting().filter(created_at__lt=timezone.now() - SPOOL_TIME).count():
        found = _("Writes and deletions that have waited over ten minutes for the bucket: %(count)d.")
        raise Unwell(found % {"count": stuck}, _("Check the S3 bucket and the jobs worker. Nothing is lost meanwhile."))
    return _("None is overdue.")


def _storage() -> str:
    content = secrets.token_bytes(32)
    name = files.save_upload(content)
    try:
        with default_storage.open(name) as file:
            if unseal(file.read()) != content:
                raise OSError(_("A file came back changed."))
    finally:
        default_storage.delete(name)
    return _("A file was written, read back and deleted.")


def _weights() -> str:
    verify_weights(settings.SAMEFACE_ENGINE, settings.SAMEFACE_MODELS)
    return _("The %(engine)s engine has all that it needs.") % {"engine": settings.SAMEFACE_ENGINE}


def _redis() -> str:
    with redis_client() as redis:
        redis.ping()
        try:
            saving = redis.config_get("save") | redis.config_get("appendonly")
        except ResponseError:  # a hosted Redis hides its configuration
            return _("It answers, but does not say whether it saves to disk.")
    if saving["save"] or saving["appendonly"] != "no":
        raise Unwell(
            _("It saves to disk, where sealed frames would stay."), _('Run it with --save "" --appendonly no.')
        )
    return _("It answers, and saves nothing to disk.")


def _clock() -> str:
    with redis_client() as redis:
        _agree(seconds_ahead_of(redis), CLOCK_SECONDS, _("This machine's clock is %(seconds)d s from Redis's."))
    return _("It agrees with that of Redis.")


def _workers() -> Iterator[Diagnosis]:
    """All queues are asked before any is awaited, so that many silent ones take no longer than one."""
    started_as = {"frames": "frames", "checks": "checks"} | dict.fromkeys(settings.SAMEFACE_JOB_QUEUES, "jobs")
    replies = {queue: f"sameface:echo:{secrets.token_hex(8)}" for queue in started_as}
    for queue, reply in replies.items():
        echo.apply_async((reply, seal(b"")), queue=queue, expires=WORKER_SECONDS + CLOCK_LEEWAY_SECONDS)
    deadline = time.monotonic() + WORKER_SECONDS
    for queue, reply in replies.items():
        remedy = _("Unless it is busy, start one: `sameface work --queues %(queue)s`.") % {"queue": started_as[queue]}
        yield _try(_("Worker for %(queue)s") % {"queue": queue}, partial(_worker, reply, deadline), remedy)


def _worker(reply: str, deadline: float) -> str:
    with redis_client() as redis:
        answer = redis.blpop([reply], max(0.1, deadline - time.monotonic()))
    if not answer:
        raise TimeoutError(_("None answered within %(seconds)d s.") % {"seconds": WORKER_SECONDS})
    ahead, engine = str(answer[1], "ascii").split(" ")
    if engine != settings.SAMEFACE_ENGINE:
        raise Unwell(_("It has other keys or another engine."), _("Restart it with this process's variables."))
    _agree(float(ahead), CLOCK_SECONDS, _("Its clock is %(seconds)d s from Redis's."))
    return _("It answers.")


def _public_address() -> str:
    requests.get(f"{settings.SAMEFACE_URL}/lti/keys/", timeout=outbound.TIMEOUT_SECONDS).raise_for_status()
    return _("%(url)s answers.") % {"url": settings.SAMEFACE_URL}


def _lms(registration: Registration) -> str:
    try:
        with outbound.Session() as session:
            date = session.get(registration.key_set_url).headers.get("Date")
        if date:
            ahead = time.time() - parsedate_to_datetime(date).timestamp()
            _agree(ahead, CLOCK_LEEWAY_SECONDS / 4, _("Its clock is %(seconds)d s from ours."))
        fetch_key_set(registration)
    except outbound.NotAllowed as refusal:
        raise Unwell(_("Its keys were not fetched."), str(refusal)) from refusal
    except KeysUnavailable as error:
        raise Unwell(str(error), _("Check the registration's key set URL.")) from error
    return _("Its public keys were fetched.")


def _agree(ahead: float, tolerance: float, complaint: str) -> None:
    if abs(ahead) > tolerance:
        raise Unwell(complaint % {"seconds": abs(ahead)}, _("Switch on time synchronisation (NTP) on both machines."))
