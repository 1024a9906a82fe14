from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(4, thread_name_prefix="sockets")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Database work for a socket. On Django's one shared thread, a slow call would stall every student."""
    result: T = await database_sync_to_async(work, thread_sensitive=False, executor=_threads)(*args, **kwargs)
    return result
