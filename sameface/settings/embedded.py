"""One process with nothing beside it: the demo, and commands that need no server."""

import json
import secrets
from contextlib import suppress

from proctoring.vault.keys import new_key
from sameface.settings.base import *  # noqa: F403
from sameface.settings.base import INSTALLED_APPS, SAMEFACE_HOME, SAMEFACE_PERSONAL_DATA, env

SAMEFACE_EMBEDDED = True
SAMEFACE_URL = env.str("SAMEFACE_URL", "http://localhost:8000").rstrip("/")
SAMEFACE_PRACTICE_URL = env.str("SAMEFACE_PRACTICE_URL", SAMEFACE_URL).rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
INSTALLED_APPS = [*INSTALLED_APPS, "sameface.demo"]
SAMEFACE_PERSONAL_DATA = ["sameface.demo.personal_data", *SAMEFACE_PERSONAL_DATA]

SAMEFACE_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
_secrets = SAMEFACE_HOME / "secrets.json"
with suppress(FileExistsError), _secrets.open("x") as _file:
    _secrets.chmod(0o600)
    json.dump([secrets.token_urlsafe(50), new_key()], _file)
SECRET_KEY, *SAMEFACE_KEYS = json.loads(_secrets.read_text())

if SAMEFACE_PRACTICE_URL == SAMEFACE_URL:
    # One site frames itself, and Safari keeps no Secure cookie over plain HTTP.
    SESSION_COOKIE_SAMESITE = CSRF_COOKIE_SAMESITE = "Lax"
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = False

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": SAMEFACE_HOME / "sameface.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
CELERY_BROKER_URL = "memory://localhost/"
CELERY_TASK_ALWAYS_EAGER = True
