"""A recorded attempt through the live pipeline, a frame a second."""

import json
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from proctoring.recognition.judging.gallery import Gallery, References, View
from proctoring.recognition.judging.identity import is_match
from proctoring.recognition.judging.judge import judge
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.sight import capture_advice
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Doubt, Finding, Outcome
from proctoring.recognition.pipeline.photos import CannotEnrol, enrol_from_images
from proctoring.recognition.pipeline.watch import finish, observe
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES, as_full_frame, as_live_frame, read_photo

MAX_FRAMES = 12 * 60 * 60
CHECK_FRAMES = 2  # the opening frames that stand in for the check, which also keeps two views from the front


class BadAttempt(ValueError):
    """A line that does not describe an attempt. The message says why."""


@dataclass(frozen=True)
class Recording:
    id: str | int
    enrolment: list[Path]
    frames: list[Path]


@dataclass(frozen=True)
class Replayed:
    outcomes: list[Outcome | None]  # None for a black frame
    findings: list[Finding]
    doubt: Doubt | None  # nobody answers it, so there is one at most
    recognitions: int


def parse_attempt(line: str, folder: Path) -> Recording:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BadAttempt(f"not JSON ({error})") from error
    if not isinstance(fields, dict) or not isinstance(fields.get("id"), str | int):
        raise BadAttempt('expected an object with an "id"')
    for key in ("enrolment", "frames"):
        if not isinstance(names := fields.get(key), list) or not all(isinstance(name, str) for name in names):
            raise BadAttempt(f'"{key}" must be a list of image paths')
        if len(names) > MAX_FRAMES:
            raise BadAttempt(f'"{key}" has more than {MAX_FRAMES} images, which is 12 hours')
    return Recording(fields["id"], *([folder / name for name in fields[key]] for key in ("enrolment", "frames")))


def every_frame(policy: Policy) -> Policy:
    """The same policy, with no match ever carried."""
    return replace(policy, tracking=replace(policy.tracking, most_carry_seconds=0))


def replay_attempt(
    engine: Engine, policy: Policy, recording: Recording, complain: Callable[[str], None]
) -> dict[str, Any]:
    """One line of `replay`'s output. An image that cannot be read is passed to `complain`, and the rest go on."""
    result = {"id": recording.id, "engine": engine.name, "policy": policy.version}
    photos = (image for image in _read("enrolment", recording.enrolment, complain) if image is not None)
    try:
        enrolment = enrol_from_images(engine, policy, photos)
    except CannotEnrol as error:
        return result | {"enrolled": False, "reason": str(error), "outcomes": [], "incidents": []}
    sitting = sit(engine, policy, enrolment, _read("frames", recording.frames, complain), random.Random(recording.id))
    incidents = [
        {"kind": each.kind, "raised_at": each.raised, "start": each.start, "end": each.end, "figures": each.figures}
        for each in sitting.findings
    ]
    return result | {
        "enrolled": True,
        "outcomes": [outcome or "gap" for outcome in sitting.outcomes],
        "incidents": incidents,
        "second_looks": [sitting.doubt.asked] if sitting.doubt else [],
        "doubts": [{"kind": sitting.doubt.kind, "since": sitting.doubt.since}] if sitting.doubt else [],
        "recognitions": sitting.recognitions,
    }


def _read(key: str, paths: list[Path], complain: Callable[[str], None]) -> Iterator[np.ndarray | None]:
    for index, path in enumerate(paths):
        try:
            with path.open("rb") as file:
                image = read_photo(file.read(min(path.stat().st_size, MAX_PHOTO_BYTES + 1)))
        except (OSError, ValueError) as error:  # a bad image, or a name that no file can have
            complain(f"{key}[{index}]: {path}: {getattr(error, 'strerror', None) or error}")
            image = None
        yield image


def sit(
    engine: Engine, policy: Policy, enrolment: Gallery, frames: Iterable[np.ndarray | None], dice: random.Random
) -> Replayed:
    """Judge a camera's pictures from second 0, encoded as the browser would. A missing one is an `error`."""
    references, state, recognitions = References(enrolment, None), State(), 0
    outcomes: dict[int, Outcome | None] = {}
    findings: dict[tuple[str, int], Finding] = {}
    opening: list[View] = []
    encode = as_live_frame
    for second, image in enumerate(frames):
        outcomes[second] = Outcome.ERROR if image is None else None
        if image is None:
            continue
        checking = len(opening) == second < CHECK_FRAMES
        looking = every_frame(policy) if checking else policy
        seen = observe(engine, looking, references, state, encode(image), second, dice.random())
        step = judge(policy, references, state, seen)
        state, recognitions = step.state, recognitions + (seen.recognition is not None)
        encode = as_full_frame if step.full_size else as_live_frame
        outcomes |= step.outcomes
        findings |= {(each.kind, each.start): each for each in step.findings}
        if checking and seen.recognition and _would_pass_check(policy, enrolment, seen.recognition):
            opening.append(seen.recognition.view())
            if len(opening) == CHECK_FRAMES:
                references = References(enrolment, Gallery(engine.name, tuple(opening)))
                state.usual_score = 0  # scores without a check are on another footing
    outcomes |= finish(policy, state).outcomes
    return Replayed(list(outcomes.values()), list(findings.values()), state.doubt, recognitions)


def _would_pass_check(policy: Policy, enrolment: Gallery, seen: Recognition) -> bool:
    return (
        abs(seen.face.yaw) <= policy.challenge.centre_yaw_degrees
        and not capture_advice(policy, seen.face, seen.quality, enrolling=False, covered=False)
        and is_match(policy, References(enrolment, None), seen)
    )
