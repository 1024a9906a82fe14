"""Loads the LMS adapters that settings name, as Django loads its storages. `proctoring` knows no LMS itself."""

from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string


def adapter_named(name: str = "standard") -> Any:
    """The adapter of this name, or else the standard one. Each caller states what it needs of it."""
    return import_string(settings.SAMEFACE_ADAPTERS.get(name, settings.SAMEFACE_ADAPTERS["standard"]))()
