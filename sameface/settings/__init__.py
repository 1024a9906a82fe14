"""Naming a database selects production. Without one, Sameface runs embedded, on loopback."""

import os

if os.environ.get("SAMEFACE_DATABASE_URL"):
    from sameface.settings.production import *  # noqa: F403
else:
    from sameface.settings.embedded import *  # type: ignore[assignment]  # noqa: F403
