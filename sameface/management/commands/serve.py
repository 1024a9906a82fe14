import os
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError


class Command(BaseCommand):
    help = "Run one web process: pages, the API and sockets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if settings.SAMEFACE_EMBEDDED and host not in {"127.0.0.1", "::1", "localhost"}:
            raise CommandError("Without SAMEFACE_DATABASE_URL the practice LMS is on, so only loopback is served.")
        uvicorn.run(
            "sameface.asgi:application",
            host=host,
            port=port,
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            # Only these may say that a request came by HTTPS, and from which address.
            forwarded_allow_ips=os.environ.get("SAMEFACE_TRUSTED_PROXIES", "127.0.0.1,::1"),
            # Longer than a proxy keeps an idle connection, so that it never sends on one that we are closing.
            timeout_keep_alive=130,
            ws="websockets-sansio",
            # Twice the largest frame, so that one just over the limit is refused by name.
            ws_max_size=1024 * 1024,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
