"""Outgoing email."""

from urllib.parse import urlsplit

import environ

_env = environ.Env()

SAMEFACE_SENDS_EMAIL = bool(_env.str("SAMEFACE_EMAIL_URL", ""))
# Never the console by default: a question's email holds a link's secret.
vars().update(_env.email_url_config(_env.str("SAMEFACE_EMAIL_URL", "") or "dummymail://"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = _env.str(
    "SAMEFACE_EMAIL_FROM", f"sameface@{urlsplit(_env.str('SAMEFACE_URL', '')).hostname or 'localhost'}"
)
