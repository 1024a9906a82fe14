"""Other faces: a person who stays is an incident, and a poster or a passer-by is not."""

import numpy as np

from proctoring.recognition.judging.evidence import Evidence, Rule
from proctoring.recognition.judging.observation import Glimpse, Observation
from proctoring.recognition.judging.policy import Presence
from proctoring.recognition.judging.state import Companion, State
from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.quality import resemblance

SKETCH_SIZE = (16, 12)
MOST_COMPANIONS = 3
MEMORY_SECONDS = 60


def judge_company(rules: Presence, state: State, seen: Observation, evidence: Evidence) -> None:
    known = [each for each in state.companions if seen.second - each.last_seen <= MEMORY_SECONDS]
    present = []
    for other in _near(rules, state, seen)[:MOST_COMPANIONS]:
        before = min(known, key=lambda each: each.box.shift_from(other.box), default=None)
        if before and before.box.shift_from(other.box) < 2 * rules.still_shift:
            known.remove(before)
            present.append(_seen_again(rules, before, other, seen.second))
        else:
            arrived = _has_arrived(rules, state, seen, other.box)
            present.append(Companion(other.box, other.thumbnail, seen.second, seen.second + MEMORY_SECONDS * arrived))
    state.companions = tuple(present + known)[:MOST_COMPANIONS]

    if people := sum(each.counts_until > seen.second for each in present):
        evidence.lasts(Rule.COMPANY, rules.extra_face_seconds, faces=people)
    else:
        evidence.oppose(Rule.COMPANY, evidence.seconds)
        if seen.sitter:
            state.sketch, state.sketch_sitter = seen.sketch, seen.sitter.box


def is_companion(rules: Presence, state: State, box: Box) -> bool:
    """Whether a face is where another than the sitter's has been, and not in the sitter's place."""
    if state.box and box.shift_from(state.box) <= rules.still_shift:
        return False
    return any(box.shift_from(each.box) <= rules.still_shift for each in state.companions)


def _near(rules: Presence, state: State, seen: Observation) -> list[Glimpse]:
    least_size = state.box.size * rules.extra_face_size_share if state.box else 0
    return [
        each for each in seen.others if each.box.size >= least_size and each.confidence >= rules.extra_face_confidence
    ]


def _seen_again(rules: Presence, before: Companion, now: Glimpse, second: int) -> Companion:
    moved = now.box.shift_from(before.box) > rules.still_shift
    if moved or resemblance(before.thumbnail, now.thumbnail) < rules.still_resemblance:
        return Companion(now.box, now.thumbnail, second, second + MEMORY_SECONDS)
    return before._replace(last_seen=second)


def _has_arrived(rules: Presence, state: State, seen: Observation, box: Box) -> bool:
    """Whether this patch of the room was in view a moment ago, and looked different, while the rest did not."""
    if not state.sketch or _was_behind(box, state.sketch_sitter, seen.sitter):
        return False
    before, now = (
        np.frombuffer(sketch, np.uint8).reshape(SKETCH_SIZE[::-1]) + 8.0 for sketch in (state.sketch, seen.sketch)
    )
    change = np.log(now / before)
    change = np.abs(change - np.median(change))
    across, down = (cells / pixels for cells, pixels in zip(SKETCH_SIZE, seen.frame_size, strict=True))
    left, top = max(int((box.x - box.width / 2) * across), 0), max(int((box.y - box.height / 2) * down), 0)
    patch = change[top : int((box.y + box.height / 2) * down) + 1, left : int((box.x + box.width / 2) * across) + 1]
    return bool(patch.size and patch.mean() > max(rules.arrival_contrast, 2 * np.median(change)))


def _was_behind(box: Box, before: Box | None, sitter: Glimpse | None) -> bool:
    """Whether the sitter hid this place, or has just moved away from it."""
    if before is None or box.y < before.y - before.height:
        return False
    apart = abs(box.x - before.x) / before.width
    moved_off = sitter is None or abs(box.x - sitter.box.x) / before.width > apart + 0.25
    return apart < (1.2 if moved_off else 0.5)
