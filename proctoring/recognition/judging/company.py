"""Other faces: a person who stays is an incident, and a poster or a passer-by is not."""

import numpy as np

from proctoring.recognition.judging.evidence import EvidenceTally
from proctoring.recognition.judging.observation import Glimpse, Observation
from proctoring.recognition.judging.policy import Policy, PresenceLimits
from proctoring.recognition.judging.state import Companion, State
from proctoring.recognition.judging.verdicts import Rule
from proctoring.recognition.vision.depth import patch_flatness
from proctoring.recognition.vision.faces import Box

SKETCH_SIZE = (16, 12)
MOST_COMPANIONS = 3
MEMORY_SECONDS = 60


def judge_company(policy: Policy, state: State, seen: Observation, evidence: EvidenceTally) -> None:
    rules = policy.presence
    known = [each for each in state.companions if seen.second - each.last_seen <= MEMORY_SECONDS]
    present = []
    for other in _near(rules, state, seen)[:MOST_COMPANIONS]:
        if before := _known_as(rules, known, other):
            known.remove(before)
            present.append(_seen_again(rules, before, other, seen))
        else:
            counts_until = seen.second + MEMORY_SECONDS if _has_arrived(rules, state, seen, other.box) else 0
            present.append(Companion(other.box, seen.second, other.appearance, counts_until))
    state.companions = tuple(present + known)[:MOST_COMPANIONS]

    if people := sum(each.counts_until > seen.second for each in present):
        evidence.lasts(Rule.COMPANY, rules.extra_face_seconds, faces=people)
    else:
        evidence.oppose(Rule.COMPANY, evidence.seconds)
        if seen.sitter:
            state.sketch, state.sketch_sitter = seen.sketch, seen.sitter.box


def is_companion(policy: Policy, state: State, box: Box) -> bool:
    """Whether a face is away from the sitter's place, and either far smaller or where another face has been."""
    reach = policy.presence.same_place_shift
    if state.box and box.shift_from(state.box) <= reach:
        return False
    smaller = state.box is not None and box.size < state.box.size * policy.tracking.rival_size_share
    return smaller or any(box.shift_from(each.box) <= reach for each in state.companions)


def _near(rules: PresenceLimits, state: State, seen: Observation) -> list[Glimpse]:
    least_size = state.box.size * rules.extra_face_size_share if state.box else 0
    return [
        each for each in seen.others if each.box.size >= least_size and each.confidence >= rules.extra_face_confidence
    ]


def _known_as(rules: PresenceLimits, known: list[Companion], now: Glimpse) -> Companion | None:
    """The nearest face of those seen before, if it is close by, or looks the same and the camera may have moved."""
    nearest_first = sorted(known, key=lambda each: each.box.shift_from(now.box))
    close = (each for each in nearest_first if each.box.shift_from(now.box) < 2 * rules.same_place_shift)
    return next(close, None) or next((each for each in nearest_first if _looks_the_same(rules, each, now)), None)


def _looks_the_same(rules: PresenceLimits, before: Companion, now: Glimpse) -> bool:
    return bool(before.patch) and patch_flatness(before.patch, now.appearance) >= rules.poster_flatness


def _seen_again(rules: PresenceLimits, before: Companion, now: Glimpse, seen: Observation) -> Companion:
    """A person changes, stays changed, and soon changes again. A flicker does not stay, and a lamp changes once."""
    after = before._replace(box=now.box, last_seen=seen.second, differing=False)
    partly_hidden = seen.sitter is not None and now.box.shift_from(seen.sitter.box) < 1
    if partly_hidden or _looks_the_same(rules, before, now):
        return after
    if not before.differing:
        return after._replace(differing=True)
    again = before.changed and seen.second - before.changed <= MEMORY_SECONDS
    counts_until = seen.second + MEMORY_SECONDS if again else before.counts_until
    return after._replace(patch=now.appearance, changed=seen.second, counts_until=counts_until)


def _has_arrived(rules: PresenceLimits, state: State, seen: Observation, box: Box) -> bool:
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
