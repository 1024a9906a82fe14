"""Study 3: Viola–Jones, MeanShift when that fails, and LBPH against the poses of a PreTest."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from benchmarks.studies import classic
from benchmarks.studies.lab import COLOURS, OURS, Lab, equal_error_rate, grey, percent, plot, read, table
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.pipeline.looking import recognise

SWEEP = [*range(0, 76, 15), *range(60, -76, -15), *range(-60, 0, 15)]
"""From the front to one side, to the other and back, in steps that a tracker can follow."""
PRETEST = list(product((0, 30, -30), SWEEP))
TEST = list(product((0, -15, -30, 15), SWEEP))
OUR_ENROLMENT = [(0, 0), (0, -45), (0, 45), (30, 0), (-30, 0)]
SIDE = 96


def _film(person: Path, series: int, poses: list[tuple[int, int]]) -> list[np.ndarray]:
    return [read(person / f"series{series}_tilt{tilt:+}_pan{pan:+}.jpg") for tilt, pan in poses]


def hybrid(frames: Iterable[np.ndarray]) -> Iterator[tuple[np.ndarray | None, bool]]:
    """Each frame's face, and whether it was tracked."""
    nose = colours = None
    for frame in frames:
        hsv, boxes = cv2.cvtColor(frame, cv2.COLOR_BGR2HSV), classic.haar(frame)
        if boxes:
            left, top, side, _ = boxes[0]
            nose = left + side // 4, top + side // 4, side // 2, side // 2
            patch = hsv[nose[1] : nose[1] + nose[3], nose[0] : nose[0] + nose[2]]
            colours = cv2.calcHist([patch], [0, 1], None, [30, 32], [0, 180, 0, 256])
            cv2.normalize(colours, colours, 0, 255, cv2.NORM_MINMAX)
        elif nose:
            likelihood = cv2.calcBackProject([hsv], [0, 1], colours, [0, 180, 0, 256], 1)
            _, nose = cv2.meanShift(likelihood, nose, (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1))
        else:
            yield None, False
            continue
        face = cv2.getRectSubPix(grey(frame), (2 * nose[2],) * 2, (nose[0] + nose[2] / 2, nose[1] + nose[3] / 2))
        yield cv2.resize(face, (SIDE, SIDE), interpolation=cv2.INTER_AREA), not boxes


def _pretest(person: Path) -> cv2.face.LBPHFaceRecognizer:
    seen = dict(zip(PRETEST, hybrid(_film(person, 1, PRETEST)), strict=True))
    faces = [face for face, _ in seen.values() if face is not None]
    recogniser = cv2.face.LBPHFaceRecognizer.create(radius=1, neighbors=8, grid_x=8, grid_y=8)
    recogniser.train(faces, np.zeros(len(faces), np.int32))
    return recogniser


def _look(lab: Lab, frame: np.ndarray) -> Recognition | None:
    faces = lab.engine.scan(frame)
    return recognise(lab.engine, frame, lab.engine.refine(frame, faces[0])) if faces else None


def run(lab: Lab) -> dict[str, str]:
    people = sorted(lab.faces.glob("pointing04/*/"))
    recognisers = [_pretest(person) for person in people]
    galleries = [
        Gallery("sface", tuple(seen.view() for frame in _film(person, 1, OUR_ENROLMENT) if (seen := _look(lab, frame))))
        for person in people
    ]
    # Distances, by sitter, frame and whose enrolment
    theirs, ours = np.full((2, len(people), len(TEST), len(people)), np.nan)
    tracked = np.zeros(theirs.shape[:2], bool)
    for sitter, person in enumerate(people):
        frames = _film(person, 2, TEST)
        for n, (face, followed) in enumerate(hybrid(frames)):
            tracked[sitter, n] = followed
            if face is not None:
                theirs[sitter, n] = [recogniser.predict(face)[1] for recogniser in recognisers]
            if seen := _look(lab, frames[n]):
                ours[sitter, n] = [1 - each.cosine(seen.template, seen.face.yaw, seen.face.pitch) for each in galleries]

    own = np.broadcast_to(np.eye(len(people), dtype=bool)[:, None], theirs.shape)
    rows = []
    for name, distances, frames, published in (
        ("Viola–Jones + LBPH: detected frames", theirs, ~tracked, "7.4%"),
        ("MeanShift + LBPH: tracked frames", theirs, tracked, "19.3%"),
        ("The hybrid: all frames", theirs, True, "18.2%"),
        (f"{OURS}: the frames that needed tracking", ours, tracked, ""),
        (f"{OURS}: all frames", ours, True, ""),
    ):
        judged = frames & ~np.isnan(distances[..., 0])
        rate = equal_error_rate(own[judged], -distances[judged])
        rows.append([name, percent(judged.mean()), percent(rate), published])
    _plot(theirs, ours, tracked)
    return {"tracking": table(["Method", "Coverage", "Equal error rate", "Published"], rows)}


def _plot(theirs: np.ndarray, ours: np.ndarray, tracked: np.ndarray) -> None:
    with plot("tracking", 10) as figure:
        for sitter, row in enumerate(figure.subplots(len(theirs), 2, sharex=True, sharey="col")):
            for axes, distances in zip(row, (theirs[sitter], ours[sitter]), strict=True):
                axes.plot(np.delete(distances, sitter, 1).min(1), color="#999", linewidth=1, label="Nearest stranger")
                axes.plot(distances[:, sitter], color=COLOURS[0], label="Own enrolment")
            marks = np.flatnonzero(tracked[sitter])
            row[0].plot(marks, theirs[sitter, marks, sitter], ".", color=COLOURS[1], markersize=4, label="Tracked")
            row[0].set_ylabel(f"Person {sitter + 1}\n{tracked[sitter].mean():.0%} tracked")
        figure.axes[0].set_title("The hybrid: LBPH distance")
        figure.axes[1].set_title(f"{OURS}: cosine distance")
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
        figure.supxlabel("Frame", size="medium")
