"""PostgreSQL, Redis and separate workers. The practice LMS is not installed."""

from urllib.parse import urlsplit

from sameface.settings.base import *  # noqa: F403
from sameface.settings.base import env

SAMEFACE_EMBEDDED = False
SAMEFACE_URL = env.str("SAMEFACE_URL").rstrip("/")
SECRET_KEY = env.str("SAMEFACE_SECRET_KEY")
SAMEFACE_KEYS = env.list("SAMEFACE_KEYS")
ALLOWED_HOSTS = [urlsplit(SAMEFACE_URL).hostname]
CSRF_TRUSTED_ORIGINS = [SAMEFACE_URL]

DATABASES = {"default": {**env.db_url("SAMEFACE_DATABASE_URL"), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

CELERY_BROKER_URL = env.str("SAMEFACE_REDIS_URL")
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # The layer blocks for 5 s at a time, which is also the client's default timeout.
        "CONFIG": {"hosts": [{"address": CELERY_BROKER_URL, "socket_timeout": 15}], "capacity": 1000, "expiry": 20},
    }
}
