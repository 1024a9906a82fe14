"""What this benchmark and the studies both start from."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def arguments(description: str, parts: list[str]) -> Namespace:
    """Call it before NumPy is imported, so that every figure is for one thread."""
    os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    parser = ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--faces", type=Path, default=ROOT.parent / "shared/faces", help="the public face sets")
    parser.add_argument("--models", type=Path, default=os.environ.get("SAMEFACE_MODELS", ROOT / ".var/models"))
    chosen = parser.parse_args()
    if not (chosen.faces / "lfw_grey").is_dir():
        parser.error(f"{chosen.faces} does not hold the public face sets")
    return chosen
