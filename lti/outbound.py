"""Every request that Sameface makes to a platform goes through this session."""

from typing import Any

import requests

TIMEOUT_SECONDS = 10


class Session(requests.Session):
    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs.setdefault("timeout", TIMEOUT_SECONDS)
        return super().request(*args, **kwargs)
