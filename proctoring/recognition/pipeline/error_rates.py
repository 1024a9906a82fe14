"""The measured error rates, for documents that quote them. `make accuracy` writes the file that this reads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_suffix(".json")


class ErrorRate(NamedTuple):
    code: str
    hits: int
    out_of: int


@dataclass(frozen=True)
class ErrorRates:
    engine: str
    policy: str  # the version that was measured
    overall: tuple[ErrorRate, ...]
    by_group: tuple[ErrorRate, ...]
    limits: dict[str, dict[str, int]]  # the code of each caveat, with the figures that it quotes


def error_rates(engine: str) -> ErrorRates | None:
    measured = json.loads(FILE.read_text(encoding="utf-8")).get(engine)
    if measured is None:
        return None
    overall, by_group = (tuple(map(ErrorRate._make, measured[key])) for key in ("overall", "by_group"))
    return ErrorRates(engine, measured["policy"], overall, by_group, measured["limits"])
