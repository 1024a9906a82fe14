"""The short exams, in which the truth of every second is known."""

import json
import random
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import CannotEnrol, enrol_from_images
from proctoring.recognition.pipeline.replay import sit
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import read_photo

EXPECTED = {"impostor": "different_person", "nobody": "absent", "accompanied": "extra_face", "fake": "spoof"}
GRACE_SECONDS = 3
BANDS = {"webcam": "clear", "poses": "clear", "studio": "clear"}


def measure(engine: Engine, exams: Path) -> dict:
    """Counts, as [hits, out of], under "story|condition" and "story|group"; and the delay of each clear swap."""

    def frame(name: str) -> np.ndarray:
        return read_photo((exams / name).read_bytes())

    @cache
    def enrolment(*names: str) -> Gallery | None:
        try:
            return enrol_from_images(
                engine, DEFAULT_POLICY, (read_photo((exams / name).read_bytes()) for name in names)
            )
        except CannotEnrol:
            return None

    truths = json.loads((exams / "truth.json").read_text(encoding="utf-8"))
    trials: dict[str, list[bool]] = defaultdict(list)
    delays = []
    for attempt in map(json.loads, (exams / "attempts.jsonl").read_text(encoding="utf-8").splitlines()):
        truth, gallery = truths[attempt["id"]], enrolment(*attempt["enrolment"])
        sitting = gallery and sit(
            engine, DEFAULT_POLICY, gallery, map(frame, attempt["frames"]), random.Random(attempt["id"])
        )
        outcomes, findings = (sitting.outcomes, sitting.findings) if sitting else ([], [])

        band, labels = BANDS.get(truth["family"], truth["family"]), truth["seconds"]
        matched = [outcome == "match" for outcome in outcomes] or [False] * len(labels)
        results = {"enrolled": [bool(gallery)]}
        if truth["story"] == "honest":
            results["honest"] = [any(_is_false(each.kind, truth["family"]) for each in findings)]
            results["confirmed"] = matched
            trials["honest|any kind"].append(bool(findings))
            trials["honest|doubted"].append(bool(sitting and sitting.doubt))
            trials["honest|too short"].append(len(labels) < DEFAULT_POLICY.presence.absent_seconds)
            if truth["group"]:
                results["called spoof"] = [any(each.kind == "spoof" for each in findings)]
        else:
            event = [second for second, label in enumerate(labels) if label != "student"]
            kind, window = EXPECTED[labels[event[0]]], range(event[0], event[-1] + GRACE_SECONDS + 1)
            raised = [each.raised - event[0] + 1 for each in findings if each.kind == kind and each.raised in window]
            results[truth["story"]] = [bool(raised)]
            results["accepted"] = [matched[second] for second in event if labels[second] == "impostor"]
            delays += raised[:1] if (truth["story"], band) == ("swap", "clear") else []
        for name, hits in results.items():
            for part in filter(None, (band, truth["group"])):
                trials[f"{name}|{part}"] += hits
    return {"counts": {key: [sum(hits), len(hits)] for key, hits in trials.items() if hits}, "delays": delays}


def _is_false(kind: str, family: str) -> bool:
    """The webcam recordings have real bystanders, and only they and the videos are really live."""
    return {"extra_face": family != "webcam", "spoof": family in ("webcam", "video")}.get(kind, True)
