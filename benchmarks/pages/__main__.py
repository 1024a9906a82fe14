"""python -m benchmarks.pages: seeds a throwaway PostgreSQL, and times the pages that staff use."""

import argparse
import asyncio
import os
import resource
import signal
import sys
import tempfile
from functools import partial
from pathlib import Path

import django

from sameface.throwaway.databases import databases
from sameface.throwaway.site import ThrowawaySite


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--only", choices=["pages", "day"], help="The day is 5,000 students in 50 running exams.")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped then too
    models = str(Path(os.environ.get("SAMEFACE_MODELS", ".var/models")).resolve())
    with (
        tempfile.TemporaryDirectory() as folder,
        databases() as servers,
        ThrowawaySite(Path(folder), servers.env | {"SAMEFACE_MODELS": models}) as site,
    ):
        site.run("migrate")
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="sameface.settings")
        django.setup()
        from benchmarks.pages import coming, messages, running, seeding, timing  # they import models

        print(f"Seeding {options.attempts:,} attempts…", file=sys.stderr)
        seeded, web = seeding.seed(options.attempts), site.web()
        coming.seed_coming(seeded.officer.platform)
        web.start()
        pids = [web.pid, servers.postgres.pid]
        report = partial(timing.report, seeded, origin=site.url, pids=pids, repeats=options.repeats)
        met = options.only == "day" or report(timing.pages(seeded))
        if options.only != "pages":
            seats = running.seed_running(seeded.officer.platform)
            day = messages.Day(site.url, seeded.officer, seats, pids)
            met &= asyncio.run(day.run(options.repeats, partial(report, running.running_pages(seats))))
        return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
