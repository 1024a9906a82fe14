"""Runs the studies, and puts each table between its markers in docs/evidence/studies.md."""

import re
import time
from importlib import import_module

from benchmarks.rooms.bench import arguments

STUDIES = ["liveness", "masks", "tracking", "classifiers", "codes"]


def main() -> None:
    chosen = arguments(__doc__, STUDIES)
    from benchmarks.studies.lab import DOCS, Lab

    lab, page = Lab(chosen.faces, chosen.models), DOCS / "studies.md"
    for study in chosen.only:
        start = time.process_time()
        for name, table in import_module(f"benchmarks.studies.{study}").run(lab).items():
            before, after = re.split(f"(?s)<!-- {name} -->.*?<!-- end -->", page.read_text("utf-8"))
            page.write_text(f"{before}<!-- {name} -->\n\n{table}\n\n<!-- end -->{after}", "utf-8")
            print(table, end="\n\n")
        print(f"{study}: {time.process_time() - start:.0f} s of CPU\n", flush=True)


main()
