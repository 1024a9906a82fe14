"""Holds what a card's codes say against a student number."""

import re
from collections.abc import Iterable

LEAST_DIGITS_INSIDE = 6
"""A shorter number may lie inside a longer one by chance."""


def names_number(codes: Iterable[str], numbers: Iterable[str]) -> bool | None:
    """None with no code or no number. A code may add a prefix, zeros or a check digit, and drop letters and dashes."""
    runs = [run for code in codes for text in (code, re.sub(r"[-./ ]", "", code)) for run in re.findall("[0-9]+", text)]
    wanted = {digits for number in numbers if (digits := re.sub("[^0-9]", "", number)) and "@" not in number}
    if not (runs and wanted):
        return None
    return any(
        run.lstrip("0") == digits.lstrip("0") or (len(digits) >= LEAST_DIGITS_INSIDE and digits in run)
        for run in runs
        for digits in wanted
    )
