"""Words that are chosen only when their reader is known."""

from collections.abc import Callable
from typing import cast

from django.utils.functional import Promise, lazy


def lazily(words: Callable[[], object]) -> Promise:
    """As `gettext_lazy`, for a sentence that is put together from parts."""
    return cast(Promise, _lazy_call(words))


_lazy_call = lazy(lambda words: str(words()), str)
NOTHING = lazily(str)
