from typing import Any

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A worker says when it is ready, and not each time it takes a task.
    "loggers": {"celery.apps.worker": {"level": "INFO"}},
}
