"""Measure both engines, and rebuild docs/evidence/accuracy.md, its plot and the figures that case files quote."""

import argparse
import hashlib
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.accuracy import challenges, exams, homes, hours, pairs, report, splicing, troubles
from benchmarks.accuracy.remembering import Remembering
from proctoring.recognition.vision.loading import ENGINES, load_engine

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SETS = ("nuaa", "pointing04", "london", "mfr2", "lfw_grey", "orl", "video")


def edition(*folders: str) -> str:
    """Names the code in these folders, so that what other code measured is not reused."""
    files = sorted(path for folder in folders for path in (ROOT / folder).glob("*.*"))
    files = [path for path in files if path.name not in report.OUTPUTS]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def kept(file: Path, measure: Callable[[], object]) -> object:
    if not file.exists():
        print(f"Measuring {file.stem}", file=sys.stderr)
        file.write_text(json.dumps(measure()), encoding="utf-8")
    return json.loads(file.read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--faces", type=Path, default=os.environ.get("SAMEFACE_TEST_FACES", SHARED / "faces"))
    parser.add_argument("--models", type=Path, default=os.environ.get("SAMEFACE_MODELS", SHARED / "models"))
    parser.add_argument("--work", type=Path, default=ROOT / ".var/accuracy", help="where finished parts are kept")
    options = parser.parse_args()
    if missing := [name for name in SETS if not (options.faces / name).is_dir()]:
        parser.error(f"{options.faces} lacks {', '.join(missing)}. docs/evidence/accuracy.md gives the layout.")

    built, in_homes = options.work / "exams", options.work / "homes"
    if not (built / "truth.json").exists():
        splicing.build(options.faces, built)
    if not (in_homes / "truth.json").exists():
        troubles.build(options.faces, in_homes, load_engine("sface", options.models))
    seeing = edition("proctoring/recognition/vision")
    parts = options.work / edition(
        "proctoring/recognition/vision",
        "proctoring/recognition/judging",
        "proctoring/recognition/pipeline",
        "benchmarks/accuracy",
        "tests/kit",
    )
    parts.mkdir(exist_ok=True)

    results = {}
    for name in ENGINES:
        engine = load_engine(name, options.models)
        remembering = Remembering(engine, options.work / f"{name}-{seeing}.pickle")
        measures = {
            "exams": partial(exams.measure, remembering, built),
            "pairs": partial(pairs.measure_pairs, remembering, options.faces),
            "unseen": partial(pairs.measure_unseen, remembering, options.faces),
            "angles": partial(pairs.measure_angles, remembering, options.faces),
            "challenge": partial(challenges.measure, engine, options.faces),
        }
        if name == "sface":
            measures["homes"] = partial(homes.measure, engine, in_homes)
            measures["hours"] = partial(hours.measure, engine, options.faces)
        results[name] = {}
        for part, measure in measures.items():
            results[name][part] = kept(parts / f"{name}-{part}.json", measure)
            remembering.save()
    report.write(results, ROOT / "docs/evidence")


if __name__ == "__main__":
    main()
