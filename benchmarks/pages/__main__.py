"""python -m benchmarks.pages: seeds a throwaway PostgreSQL, and times the pages that staff use."""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

import django

from sameface.throwaway.databases import databases
from sameface.throwaway.site import ThrowawaySite


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped then too
    models = str(Path(os.environ.get("SAMEFACE_MODELS", ".var/models")).resolve())
    with (
        tempfile.TemporaryDirectory() as folder,
        databases() as running,
        ThrowawaySite(Path(folder), running.env | {"SAMEFACE_MODELS": models}) as site,
    ):
        site.run("migrate")
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="sameface.settings")
        django.setup()
        from benchmarks.pages import coming, seeding, timing  # they import models

        print(f"Seeding {options.attempts:,} attempts…", file=sys.stderr)
        seeded, web = seeding.seed(options.attempts), site.web()
        coming.seed_coming(seeded.officer.platform)
        web.start()
        return 0 if timing.report(seeded, site.url, [web.pid, running.postgres.pid], options.repeats) else 1


if __name__ == "__main__":
    sys.exit(main())
