"""The site: settings, URLs, the ASGI and Celery applications, and the `sameface` command."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sameface.settings")
# Work is spread over processes. A pool of BLAS threads in each would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Tasks go to whichever Celery app exists when they are called.
from sameface.celery import app as celery_app

__all__ = ["celery_app"]
