"""Each card is held up until a frame is accepted, and its kept picture is compared with every enrolment of its set."""

import csv
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from proctoring.enrolment.barcodes import names_number
from proctoring.recognition.pipeline.cards import CARD_RULES, CardAdvice, CardReading, portrait_template, read_card
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import encode_jpeg, read_photo
from tests.kit.cards import CAMERAS, SYMBOLOGIES, held_up, printed
from tests.kit.halls import gallery_of, lfw, london, mfr2, pointing

FRAMES = 5
"""After these, the holder presses "Take the picture now". A card that is still not taken counts as not matched."""


@dataclass(frozen=True)
class Holder:
    set: str
    groups: tuple[str, ...]
    enrolment: tuple[Path, ...]
    photo: Path
    cards: int


@dataclass(frozen=True)
class Trial:
    holder: Holder
    camera: str
    symbology: str
    frames: int
    seconds: float
    code_read: bool | None
    """False if it was read wrongly."""
    scores: dict[Holder, float]
    """Empty if no frame was accepted."""


def people_of(faces: Path, half: str) -> list[Holder]:
    """Every second person of each set tunes the thresholds. The small sets have several cards each."""
    with (faces / "london/people.csv").open() as file:
        groups = {row["person"]: (row["gender"], row["ethnicity"].replace("_", " ")) for row in csv.DictReader(file)}
    sets = [
        [Holder("London", groups[it.name[-3:]], it.enrolment, it.bare[0], 2) for it in london(faces)],
        [Holder("Pointing'04", (), it.enrolment, it.bare[7], 2) for it in pointing(faces)],
        [Holder("MFR2", (), it.enrolment, it.bare[0], 1) for it in mfr2(faces) if it.bare],
        [Holder("LFW", (), it.enrolment, it.bare[0], 1) for it in lfw(faces)],
    ]
    return [holder for holders in sets for holder in holders[half == "report" :: 2]]


def measure(engine: Engine, people: list[Holder]) -> list[Trial]:
    trials = []
    for index, holder in enumerate(people):
        peers = [other for other in people if other.set == holder.set]
        for copy in range(holder.cards):
            dice, symbology = np.random.default_rng([index, copy]), SYMBOLOGIES[(index + copy) % len(SYMBOLOGIES)]
            number = f"{dice.integers(10**8):08}"
            card = printed(engine, holder.photo, "A. Student", number, dice, symbology)
            # Somebody else holds it, so that taking the live face for the portrait counts as a miss.
            behind = cv2.imread(str(peers[peers.index(holder) - 1].enrolment[0]))
            for camera, size in CAMERAS.items():
                spent, scores, code, fill = [], {}, None, dice.uniform(0.65, 0.9)
                while len(spent) <= FRAMES and not scores:
                    jpeg, start = encode_jpeg(held_up(card, behind, size, dice, fill), 1280, 85), time.process_time()
                    reading = read_card(engine, read_photo(jpeg), insist=len(spent) == FRAMES)
                    spent.append(time.process_time() - start)
                    if reading in (CardAdvice.TOO_FAR, CardAdvice.NO_CARD):  # both ask for it to come closer
                        fill = min(fill + 0.15, 1.1)
                    if isinstance(reading, CardReading):
                        scores, code = _scores(engine, reading, peers), names_number(reading.codes, [number])
                trials.append(Trial(holder, camera, symbology, len(spent), median(spent), code, scores))
    return trials


def _scores(engine: Engine, reading: CardReading, peers: list[Holder]) -> dict[Holder, float]:
    found = portrait_template(engine, read_photo(reading.picture), reading.portrait)
    return {it: gallery_of(engine, it.enrolment).cosine(found[0], found[1].yaw) if found else 0 for it in peers}


def report(engine: Engine, people: list[Holder], trials: list[Trial]) -> str:
    rows: defaultdict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        for name in ("All", trial.camera, trial.holder.set, *(f"London, {group}" for group in trial.holder.groups)):
            rows[name].append(trial)
    lines = ["| | People | Cards taken | Own cards matched | Other people's matched |", "|---|---|---|---|---|"]
    for name in sorted(rows, key=lambda name: (name != "All", name not in CAMERAS, name)):
        some, bar = rows[name], CARD_RULES.match_score
        holders = {trial.holder for trial in some}
        own = [trial.scores.get(trial.holder, 0) >= bar for trial in some]
        others = [s >= bar for it in some for who, s in it.scores.items() if who in holders and who != it.holder]
        taken = [bool(trial.scores) for trial in some]
        lines.append(f"| {name} | {len(holders)} | {_share(taken)} | {_share(own)} | {_share(others, 3)} |")
    lines += ["", f"| Code read | {' | '.join(CAMERAS)} |", "|---|---|---|"]
    for symbology in SYMBOLOGIES:
        read = [[bool(it.code_read) for it in rows[camera] if it.symbology == symbology] for camera in CAMERAS]
        lines.append(f"| {symbology} | {' | '.join(map(_share, read))} |")
    lines += ["", f"Read as another number: {sum(trial.code_read is False for trial in trials)}."]
    lines.append(f"Taken at the first frame: {_share([it.frames == 1 and bool(it.scores) for it in trials])}.")
    lines.append(f"Needed the button: {_share([it.frames > FRAMES for it in trials])}.")
    lines += [f"CPU a frame, {it}: {median(t.seconds for t in rows[it]) * 1000:.0f} ms." for it in CAMERAS]
    return "\n".join(lines)


def _share(facts: list[bool], places: int = 1) -> str:
    return f"{sum(facts):,} of {len(facts):,} ({sum(facts) / max(len(facts), 1):.{places}%})"
