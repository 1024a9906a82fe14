"""Measures each part named (default: all but `soak` and `release`), and rebuilds `docs/evidence/performance.md`.

Use an idle machine.
"""

import argparse
import json
import os
import signal
from pathlib import Path

# Before any library looks at the processor: the targets must hold with AVX2 alone, for us and for the peers.
os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"
os.environ["OPENCV_CPU_DISABLE"] = "AVX512-SKX,AVX512-COMMON,AVX512F"

import django

import sameface  # noqa: F401  selects the settings

django.setup()

from benchmarks.performance import limits, loads, peers, report, rush, scaling, storage  # noqa: E402

FIGURES = Path(__file__).with_name("figures.json")
PARTS = {
    "peers": peers.measure,
    "load": loads.hundred,
    "restless": loads.restless,
    "ladder": loads.ladder,
    "release": loads.beside_release,
    "scaling": scaling.measure,
    "rush": rush.measure,
    "storage": storage.measure,
    "limits": limits.measure,
    "soak": loads.soak,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}; or `report` to measure nothing.")
    parser.add_argument("--faces", type=Path, default=Path("../shared/faces"), help="Holds nuaa/ and pointing04/.")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped then too
    for name in arguments.parts or [name for name in PARTS if name not in {"soak", "release"}]:
        if name != "report":
            measured = PARTS[name](arguments.faces.resolve())
            print(name, measured, flush=True)
            figures = json.loads(FIGURES.read_text()) if FIGURES.exists() else {}
            FIGURES.write_text(json.dumps(figures | {name: measured}, indent=1) + "\n")
    report.write(json.loads(FIGURES.read_text()))


main()
