"""python -m benchmarks.chores PART: measures one large job on throwaway servers, and fails if it misses its target."""

import argparse
import json
import os
import signal
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import django

from sameface.throwaway.databases import databases
from sameface.throwaway.site import ThrowawaySite


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["case_file", "retention", "end_reports"])
    part = parser.parse_args().part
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
        figures = import_module(f"benchmarks.chores.{part}").measure(site, running)
    print(json.dumps(figures | {"load_average": round(os.getloadavg()[0], 1)}, indent=2))
    return 0 if figures["met"] else 1


if __name__ == "__main__":
    sys.exit(main())
