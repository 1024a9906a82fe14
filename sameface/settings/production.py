"""PostgreSQL, Redis and separate workers. The practice LMS is not installed."""

import os
from urllib.parse import urlsplit

from sameface.settings.base import *  # noqa: F403
from sameface.settings.base import CELERY_BEAT_SCHEDULE, LOGGING, MIDDLEWARE, SAMEFACE_JOB_QUEUES, STORAGES, env
from sameface.settings.refusals import refusals

if _refusals := list(refusals(os.environ)):
    # Django would hold an `ImproperlyConfigured` back, and report only that there is no such command.
    raise SystemExit("\n- ".join(["Sameface will not start:", *_refusals]))

SAMEFACE_EMBEDDED = False
# As a browser writes it in an Origin header.
SAMEFACE_URL = env.str("SAMEFACE_URL").strip().lower().rstrip("/").removesuffix(":443")
SECRET_KEY = os.environ["SAMEFACE_SECRET_KEY"]  # `env` would take a leading $ for the name of another variable
SAMEFACE_KEYS = env.list("SAMEFACE_KEYS")
_address = urlsplit(SAMEFACE_URL)
ALLOWED_HOSTS = [_address.netloc.removesuffix(f":{_address.port}")]
CSRF_TRUSTED_ORIGINS = [SAMEFACE_URL]

# `serve` learns the scheme from a trusted proxy, so Django has no header of its own to believe.
if _address.scheme == "https":
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _address.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
MIDDLEWARE.insert(
    MIDDLEWARE.index("sameface.framing.restrict_content"), "django.middleware.clickjacking.XFrameOptionsMiddleware"
)

LOGGING["handlers"]["console"]["formatter"] = "json"
LOGGING["formatters"] = {"json": {"()": "sameface.health.logs.JsonFormatter"}}

DATABASES = {"default": {**env.db_url("SAMEFACE_DATABASE_URL"), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
# A connection to a machine that has vanished is given up after half a minute, and not after Linux's two hours.
_patience = {"connect_timeout": 5, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
DATABASES["default"]["OPTIONS"] = {**_patience, **DATABASES["default"].get("OPTIONS", {})}

CELERY_BROKER_URL = env.str("SAMEFACE_REDIS_URL")
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker outwaits any outage of Redis
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 15}
CELERY_BEAT_SCHEDULE["workers"] = {
    "task": "proctoring.planning.tasks.count_workers",
    "schedule": 60,
    "options": {"expires": 60},
}
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # The layer blocks for 5 s at a time, which is also the client's default timeout.
        "CONFIG": {"hosts": [{"address": CELERY_BROKER_URL, "socket_timeout": 15}], "capacity": 1000, "expiry": 20},
    }
}

if _bucket := env.str("SAMEFACE_S3_BUCKET", ""):
    from boto3.s3.transfer import TransferConfig
    from botocore.config import Config

    SAMEFACE_SPOOLS_FILES = True
    SAMEFACE_JOB_QUEUES["files"] = 300
    CELERY_BEAT_SCHEDULE["files"] = {
        "task": "proctoring.vault.tasks.empty_spool",
        "schedule": 5,
        "options": {"expires": 5},
    }
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": env.str("SAMEFACE_S3_ENDPOINT", "") or None,
            # On the caller's own thread, so that its deadline holds.
            "transfer_config": TransferConfig(use_threads=False, num_download_attempts=1),
            # Nobody should wait boto's minute. Many servers that are compatible with S3 refuse its newer checksums.
            "client_config": Config(
                connect_timeout=2,
                read_timeout=5,
                retries={"total_max_attempts": 2},
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        },
    }
