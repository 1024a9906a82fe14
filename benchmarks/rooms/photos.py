"""Who is named in composed photos of a room, and at what cost."""

import time
from collections import Counter
from pathlib import Path
from statistics import median

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.identify import Crowd
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import read_photo
from tests.kit.halls import Sitter, compose, gallery_of, lfw, london, mfr2, pointing, tally


def measure(engine: Engine, faces: Path, rooms: int) -> None:
    """The thresholds were chosen on seeds from 1000, and on the first half of LFW."""
    _report("London, MFR2 and Pointing'04", engine, london(faces) + mfr2(faces) + pointing(faces), rooms, masks=12)
    _report("LFW", engine, lfw(faces)[200:], rooms // 2, masks=0)


def _report(title: str, engine: Engine, people: list[Sitter], rooms: int, masks: int) -> None:
    counts, seconds = Counter(), []
    for seed in range(rooms):
        room = compose(engine, people, seed, masks=masks, strangers=8, absent=18)
        galleries = {sitter.name: gallery_of(engine, sitter.enrolment) for sitter in room.roster}
        start = time.process_time()
        named = Crowd(DEFAULT_POLICY, galleries).identify(engine, read_photo(room.jpeg))
        seconds.append(time.process_time() - start)
        counts += tally(room, named)
    print(f"{rooms} rooms from {title}: {counts['found']} of {rooms * len(room.seats)} faces found")
    for kind in filter(counts.get, ("bare", "masked", "strangers")):
        part, whole = counts[f"{kind} named"], counts[kind]
        print(f"  {kind}: {part} of {whole} named ({part / whole:.1%})")
    print(f"  named wrongly: {counts['wrong']}")
    print(f"  CPU a photo, from its bytes: median {median(seconds):.2f} s, most {max(seconds):.2f} s")
