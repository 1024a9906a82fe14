"""Study 2: Haar, HOG, LBP and CNN, as detectors and as features, with and without masks."""

from functools import partial
from pathlib import Path

import numpy as np
import pywt
from scipy.stats import zscore
from skimage import feature

from benchmarks.studies import classic
from benchmarks.studies.lab import OURS, Lab, equal_error_rate, grey, owners, percent, table, unit
from proctoring.recognition.pipeline.identify import corner_box
from tests.kit.halls import mfr2, portrait


def run(lab: Lab) -> dict[str, str]:
    return {"mask_detection": detection(lab), "mask_features": features(lab)}


def _found_by(lab: Lab, path: Path) -> dict[str, bool]:
    image, _ = portrait(lab.engine, path)
    detectors = {"Haar": classic.haar, "HOG": classic.hog, "LBP": classic.lbp, "CNN (dlib)": classic.cnn}
    found = {name: bool(classic.on_subject(image, detect(image))) for name, detect in detectors.items()}
    return found | {"Any of the four": any(found.values()), OURS: bool(classic.on_subject(image, lab.scan(image)))}


def detection(lab: Lab) -> str:
    kinds = {kind: lab.each(sorted(lab.faces.glob(f"mfr2/*/{kind}*")), _found_by) for kind in ("bare", "masked")}
    rows = [
        [name, *(percent(np.mean([x[name] for x in each])) for each in kinds.values())] for name in kinds["bare"][0]
    ]
    return table(["Detector", *(f"Found, of {len(each)} {kind}" for kind, each in kinds.items())], rows)


def _haar(chip: np.ndarray) -> np.ndarray:
    """The responses of two- and four-rectangle features, 4 to 16 pixels wide."""
    return np.concatenate([unit(np.ravel(level)) for level in pywt.wavedec2(chip, "haar", level=4)[1:4]])


def _lbp(chip: np.ndarray) -> np.ndarray:
    cells = feature.local_binary_pattern(chip, 8, 2, "nri_uniform").astype(int).reshape(8, 14, 8, 14).swapaxes(1, 2)
    return np.sqrt(np.ravel([np.bincount(cell, minlength=59) for cell in cells.reshape(64, -1)]))


def _resnet(lab: Lab, path: Path) -> np.ndarray:
    image, face = portrait(lab.engine, path)
    left, top, width, height = corner_box(face.box)
    return classic.resnet(image, (left, top + height - width, width, width))  # dlib's boxes leave out the forehead


def features(lab: Lab) -> str:
    """Every method is given the face's place, so that this measures recognition alone."""
    people = mfr2(lab.faces)
    paths = [person.enrolment[0] for person in people] + [path for each in people for path in each.bare + each.masked]
    chips, known = [grey(lab.chip(path)) for path in paths], len(people)
    extractors = {"Haar": _haar, "HOG": partial(feature.hog, cells_per_block=(2, 2)), "LBP": _lbp}
    rows_of = {name: np.array([extract(chip) for chip in chips]) for name, extract in extractors.items()}
    rows_of["CNN (dlib)"] = np.array(lab.each(paths, _resnet))
    scores = {name: unit(rows[known:]) @ unit(rows[:known]).T for name, rows in rows_of.items()}
    scores["The four combined"] = sum(zscore(each, axis=1) for each in scores.values())
    scores[OURS] = lab.templates(paths)[known:] @ lab.templates(paths)[:known].T

    same = owners(paths[known:])[:, None] == owners(paths[:known])
    masked = np.array([path.name.startswith("masked") for path in paths[known:]])
    rows = []
    for name, score in scores.items():
        right = same[np.arange(len(same)), score.argmax(1)]
        rates = [equal_error_rate(same[part], score[part]) for part in (~masked, masked)]
        rows.append([name, *map(percent, [right[~masked].mean(), right[masked].mean(), *rates])])
    header = [f"Right, of {sum(~masked)} bare", f"Right, of {sum(masked)} masked", "Equal error rate, bare", "masked"]
    return table(["Features", *header], rows)
