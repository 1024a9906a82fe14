"""Refit an engine's clarity coefficients: `python -m benchmarks.accuracy.fit_clarity FACES MODELS ENGINE`.

It learns from the London Set and Pointing'04 alone, whose terms allow it, and from spoilt copies of their pictures.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.looking import recognise
from proctoring.recognition.vision.clarity import coefficients_file, predictors
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import as_live_frame, decode_frame
from proctoring.recognition.vision.loading import load_engine
from proctoring.recognition.vision.quality import measure
from tests.kit.webcam import SPOILERS, Dice, expose, place, pose

RIDGE = 1000
FOLDS = 4
SPOILER_ODDS = (0.3, 0.1, 0.07, 0.04, 0.07, 0.42)  # the last is for none


def spoilt(engine: Engine, still: np.ndarray, dice: Dice) -> np.ndarray:
    frame = place(still, dice, 1 if dice.random() < 0.7 else dice.uniform(0.25, 1), 3 if dice.random() < 0.9 else 35)
    spoiler = dice.choice(len(SPOILER_ODDS), p=SPOILER_ODDS)
    if spoiler < len(SPOILERS) and (faces := engine.scan(frame)):
        frame = SPOILERS[spoiler](frame, faces[0], dice)
    return expose(frame, dice, dice.uniform(0.06, 0.4) if dice.random() < 0.25 else 1)


def sessions(engine: Engine, faces: Path, dice: Dice) -> Iterator[tuple[int, list[np.ndarray], Iterator[np.ndarray]]]:
    """A person's number, stills to enrol them from, and frames of them."""
    sides = ("front", "left_3quarter", "right_3quarter", "left_profile", "right_profile")
    for number, person in enumerate(sorted(faces.glob("london/*/"))):
        shown = dice.choice(sides, 70, p=(0.54, 0.2, 0.2, 0.03, 0.03))
        frames = (spoilt(engine, cv2.imread(str(person / f"smiling_{side}.jpg")), dice) for side in shown)
        yield number, [cv2.imread(str(person / f"neutral_{side}.jpg")) for side in sides[:3]], frames
    for number, person in enumerate(sorted(faces.glob("pointing04/*"))):
        for series in (1, 2):
            stills = [pose(person, 3 - series, *asked) for asked in ((0, 0), (0, -30), (0, 30), (30, 0), (-30, 0))]
            poses = [cv2.imread(str(path)) for path in sorted(person.glob(f"series{series}_*"))]
            yield number, stills, (expose(place(still, dice), dice) for still in poses)
            yield number, stills, (spoilt(engine, still, dice) for still in poses[::2])


def samples(engine: Engine, faces: Path) -> Iterator[tuple[int, np.ndarray, float]]:
    dice = np.random.default_rng(0)
    for number, stills, frames in sessions(engine, faces, dice):
        clean = [expose(place(still, dice), dice) for still in stills]
        looks = [
            recognise(engine, image, engine.refine(image, face)) for image in clean for face in engine.scan(image)[:1]
        ]
        gallery = Gallery(engine.name, tuple(look.view() for look in looks))
        for frame in frames:
            image = decode_frame(as_live_frame(frame))
            for found in engine.scan(image)[:1]:
                face = engine.refine(image, found)
                template, cues = engine.read(image, face)
                score = DEFAULT_POLICY.score(engine.name, gallery.cosine(template, face.yaw, face.pitch))
                yield number, predictors(face, measure(image, face), cues), score


def ridge(rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Coefficients for rows that begin with a constant 1."""
    mean, spread = rows[:, 1:].mean(0), rows[:, 1:].std(0)
    scaled = (rows[:, 1:] - mean) / spread
    slopes = np.linalg.solve(scaled.T @ scaled + RIDGE * np.eye(len(mean)), scaled.T @ scores) / spread
    return np.array([scores.mean() - slopes @ mean, *slopes])


def main(faces: str, models: str, name: str) -> None:
    people, rows, scores = map(np.array, zip(*samples(load_engine(name, Path(models)), Path(faces)), strict=True))
    folds = [people % FOLDS == fold for fold in range(FOLDS)]
    errors = np.concatenate([rows[out] @ ridge(rows[~out], scores[~out]) - scores[out] for out in folds])
    print(f"{len(scores)} faces whose scores vary by {scores.std():.3f}; error on unseen people {errors.std():.3f}")
    rounded = [float(f"{value:.5g}") for value in ridge(rows, scores)]
    coefficients_file(name).write_text(json.dumps(rounded) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
