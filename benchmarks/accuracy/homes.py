"""How the exams in ordinary homes end."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.accuracy.troubles import OPENING
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.replay import parse_attempt, replay_attempt
from proctoring.recognition.vision.engines import Engine

CLEAR_SHARE = 0.7
ENDINGS = ("clear", "doubted", "incomplete", "flagged")


def measure(engine: Engine, exams: Path) -> dict:
    """Endings by story, for honest attempts, cheats and evasions; and the impostors' seconds, as [accepted, all]."""
    truths = json.loads((exams / "truth.json").read_text(encoding="utf-8"))
    lines = (exams / "attempts.jsonl").read_text(encoding="utf-8").splitlines()
    recordings = {recording.id: recording for recording in (parse_attempt(line, exams) for line in lines)}
    endings: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    accepted: list[bool] = []
    for name, truth in truths.items():
        result, story = replay_attempt(engine, DEFAULT_POLICY, recordings[name], _refuse), truth["story"]
        side = "honest" if truth["honest"] else "evasions" if story.startswith("evasion: ") else "cheats"
        endings[side][story.removeprefix("evasion: ")][_ending(result, story)] += 1
        if "swap" in story or "impostor" in story:
            accepted += [outcome == "match" for outcome in result["outcomes"][OPENING:]]
    return {**endings, "accepted": [sum(accepted), len(accepted)]}


def _ending(result: dict[str, Any], story: str) -> str:
    """A staged still really is not live, so calling one a spoof is no error."""
    if any(incident["kind"] != "spoof" or "(stills)" not in story for incident in result["incidents"]):
        return "flagged"
    if result.get("second_looks"):
        return "doubted"
    matched = result["outcomes"].count("match")
    return "clear" if matched >= CLEAR_SHARE * max(len(result["outcomes"]), 1) else "incomplete"


def _refuse(problem: str) -> None:
    raise OSError(problem)
