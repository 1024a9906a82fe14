"""A fetch from a platform that a request waits for only briefly."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from django.db import connections

log = logging.getLogger(__name__)

T = TypeVar("T")


def fetch_briefly(seconds: float, fetch: Callable[[], T], keep: Callable[[T], None]) -> None:
    """If `fetch` takes longer, it goes on without the caller, and what it brings is still kept.

    It must not use the database. The caller has claimed it there, so that only one runs at a time.
    """
    fetched = Future[T]()

    def run() -> None:
        try:
            fetched.set_result(fetch())
        except Exception as error:
            fetched.set_exception(error)

    def keep_later() -> None:
        try:
            keep(fetched.result())
        except Exception:
            log.exception("A late answer from a platform was not kept")
        finally:
            connections.close_all()

    threading.Thread(target=run, name="fetch", daemon=True).start()
    if wait([fetched], seconds).done:
        keep(fetched.result())
    else:
        threading.Thread(target=keep_later, name="keep", daemon=True).start()
