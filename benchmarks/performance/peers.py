"""CPU milliseconds a frame: two stock libraries and `replay --every-frame`, on one thread and the same frames."""

import itertools
import json
import platform
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from django.conf import settings

from proctoring.recognition.vision.weights import SFACE, YUNET
from sameface.loadtest.footage import Take, play, takes_in
from sameface.throwaway.site import ThrowawaySite

FRAMES_A_TAKE = 150


def measure(faces: Path) -> dict[str, Any]:
    takes = takes_in(faces / "nuaa")
    footage = [list(itertools.islice(play(take.frames, seed), FRAMES_A_TAKE)) for seed, take in enumerate(takes)]
    frames = [frame for own in footage for frame in own]
    cv2.setNumThreads(1)
    cpuinfo = Path("/proc/cpuinfo")
    names = [line for line in cpuinfo.read_text().splitlines() if "model name" in line] if cpuinfo.exists() else []
    return {
        "processor": names[0].partition(": ")[2] if names else platform.processor(),
        "opencv_version": cv2.__version__,
        "frames": len(frames),
        "opencv_ms": _cpu_ms(_opencv(), frames[::4]),
        "face_recognition_ms": _cpu_ms(_face_recognition(), frames[::30]),
        "replay_every_frame_ms": _replay_ms(takes, footage),
    }


def _cpu_ms(work: Callable[[np.ndarray], object], frames: Sequence[bytes]) -> float:
    for timed in (frames[:3], frames):
        start = time.process_time()
        for frame in timed:
            work(cv2.imdecode(np.frombuffer(frame, np.uint8), cv2.IMREAD_COLOR))
    return round(1000 * (time.process_time() - start) / len(frames), 2)


def _opencv() -> Callable[[np.ndarray], object]:
    detector = cv2.FaceDetectorYN.create(str(settings.SAMEFACE_MODELS / YUNET.name), "", (320, 240), 0.6)
    recogniser = cv2.FaceRecognizerSF.create(str(settings.SAMEFACE_MODELS / SFACE.name), "")

    def work(image: np.ndarray) -> object:
        found = detector.detect(image)[1]
        return None if found is None else recogniser.feature(recogniser.alignCrop(image, found[0]))

    return work


def _face_recognition() -> Callable[[np.ndarray], object]:
    import face_recognition

    return lambda image: face_recognition.face_encodings(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))


def _replay_ms(takes: Sequence[Take], footage: Sequence[Sequence[bytes]]) -> float:
    """The whole command, with its start-up and its enrolments."""
    with tempfile.TemporaryDirectory() as folder:
        site, lines = ThrowawaySite(Path(folder), {"SAMEFACE_MODELS": str(settings.SAMEFACE_MODELS)}), []
        for number, (take, frames) in enumerate(zip(takes, footage, strict=True)):
            names = [f"{number}-{second}.jpg" for second in range(len(frames))]
            for name, frame in zip(names, frames, strict=True):
                Path(folder, name).write_bytes(frame)
            lines.append(json.dumps({"id": number, "enrolment": take.enrolment, "frames": names}, default=str))
        Path(folder, "attempts.jsonl").write_text("\n".join(lines))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        site.run("replay", "attempts.jsonl", "--every-frame")
        spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return round(1000 * spent / sum(map(len, footage)), 2)
