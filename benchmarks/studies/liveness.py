"""Study 1: detection by angle, ROC curves, light normalisation and denoising, and the screen flash."""

import time
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.distance import pdist
from skimage.restoration import denoise_wavelet
from sklearn.metrics import roc_curve

from benchmarks.studies import classic
from benchmarks.studies.lab import COLOURS, OURS, Lab, equal_error_rate, owners, percent, plot, read, table, unit
from proctoring.recognition.vision import weights
from proctoring.recognition.vision.depth import FEATURES, SIDE, flash_response, relief_chip
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.light import relit
from proctoring.recognition.vision.sface import SFace
from tests.kit.halls import london, portrait

PANS = range(-90, 91, 15)
LFW_PEOPLE = 150
FRONTAL = "azimuth+0_elevation+0.png"


def run(lab: Lab) -> dict[str, str]:
    return {"angles": angles(lab), "roc": roc(lab), "light": light(lab), "flash": flash(lab)}


def angles(lab: Lab) -> str:
    images = {pan: [read(path) for path in lab.faces.glob(f"pointing04/*/*_tilt+0_pan{pan:+}.jpg")] for pan in PANS}
    rows = [["Published (Haar)", "", "91.8%", "", "0%", "", ""]]
    with plot("angles") as figure:
        axes = figure.subplots(subplot_kw={"xlabel": "Head turn (°)", "ylabel": "Faces found (%)", "xticks": PANS})
        detectors = {OURS: lab.scan, "Haar": classic.haar, "HOG": classic.hog}
        for (name, detect), colour, marker in zip(detectors.items(), COLOURS, "os^", strict=True):
            detect(images[0][0])
            start = time.process_time()
            found = {pan: np.mean([bool(detect(image)) for image in images[pan]]) for pan in PANS}
            cost = (time.process_time() - start) * 1000 / sum(map(len, images.values()))
            axes.plot(PANS, [100 * share for share in found.values()], marker=marker, color=colour, label=name)
            bands = [0], [15, 30, 45], [60], [75], [90]
            shares = (np.mean([found[pan] for pan in PANS if abs(pan) in band]) for band in bands)
            rows.append([name, *map(percent, shares), f"{cost:.1f} ms"])
        axes.legend()
    return table(["Detector", "0°", "±15° to ±45°", "±60°", "±75°", "±90°", "CPU a picture"], rows)


def _haar_and_resnet(lab: Lab, path: Path) -> np.ndarray | None:
    boxes = classic.on_subject(read(path), classic.haar(read(path)))
    return classic.resnet(read(path), boxes[0]) if boxes else None


def roc(lab: Lab) -> str:
    paths = sorted(lab.faces.glob("lfw_grey/*/*.jpg"))[: LFW_PEOPLE * 3]
    theirs = lab.each(paths, _haar_and_resnet)
    found = np.array([template is not None for template in theirs])
    same = pdist(np.unique(owners(paths), return_inverse=True)[1][found, None]) == 0
    methods = {
        OURS: -pdist(lab.templates(paths)[found], "cosine"),
        "Haar + CNN embeddings": -pdist([each for each in theirs if each is not None]),
    }
    rows = []
    with plot("roc") as figure:
        labels = {"xlabel": "Share of strangers accepted", "ylabel": "Right person accepted (%)"}
        axes = figure.subplots(subplot_kw={"xscale": "log", "xlim": (1e-5, 1), "ylim": (50, 101), **labels})
        for (name, scores), colour, dashes in zip(methods.items(), COLOURS, ["-", "--"], strict=False):
            accepted, passed, _ = roc_curve(same, scores)
            axes.plot(accepted, 100 * passed, dashes, color=colour, label=name)
            refused = (1 - passed[accepted <= rate].max() for rate in (1e-3, 1e-4))
            rows.append([name, *map(percent, [equal_error_rate(same, scores), *refused])])
        axes.legend()
    header = [f"On the {found.sum()} that Haar finds", "Equal error rate", "Refused at 1 in 1,000", "at 1 in 10,000"]
    return table(header, rows)


def _normalised(chip: np.ndarray) -> np.ndarray:
    return np.clip((chip - chip.mean()) / max(chip.std(), 1) * 50 + 128, 0, 255).astype(np.uint8)


def _denoised(chip: np.ndarray) -> np.ndarray:
    """BayesShrink, which estimates the noise for itself."""
    return np.clip(denoise_wavelet(chip, channel_axis=-1) * 255 + 0.5, 0, 255).astype(np.uint8)


def _in_the_dark(lab: Lab, path: Path, gain: float, dice: np.random.Generator) -> np.ndarray:
    """Darkened, noised and compressed as a live frame is, and aligned by the landmarks found in good light."""
    image, face = portrait(lab.engine, path)
    scale = 100 / face.box.size
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    dark = np.clip(small * gain + dice.normal(0, 2, small.shape), 0, 255).astype(np.uint8)
    frame = cv2.imdecode(cv2.imencode(".jpg", dark, [cv2.IMWRITE_JPEG_QUALITY, 60])[1], cv2.IMREAD_COLOR)
    return cv2.warpAffine(frame, face.alignment / [scale, scale, 1], (112, 112))


def _yale(lab: Lab) -> list[tuple[Face, np.ndarray, list[np.ndarray]]]:
    """Each person under the frontal light, and under the others. They keep still, so one alignment serves."""
    people = []
    for person in sorted(lab.faces.glob("yaleb/*/")):
        frontal, face = portrait(lab.engine, person / FRONTAL)
        margin = [(len(frontal) - len(read(person / FRONTAL))) // 2] * 4
        others = [read(path) for path in sorted(person.glob("*.png")) if path.name != FRONTAL]
        people.append((face, frontal, [cv2.copyMakeBorder(each, *margin, cv2.BORDER_REPLICATE) for each in others]))
    return people


def light(lab: Lab) -> str:
    network, dice, yale = SFace(lab.models / weights.SFACE.name), np.random.default_rng(0), _yale(lab)
    trials = {
        "Yale B, moving light": (
            [face.chip(frontal) for face, frontal, _ in yale],
            [[face.chip(image) for image in others[::2]] for face, _, others in yale],
        )
    }
    for gain in (0.2, 0.08):
        trials[f"London, {gain:.0%} of the light"] = (
            [lab.chip(person.enrolment[0]) for person in london(lab.faces)],
            [[_in_the_dark(lab, path, gain, dice) for path in person.bare] for person in london(lab.faces)],
        )
    treatments = {
        "None": lambda chip: chip,
        "Mean and variance": _normalised,
        "Wavelet denoising": _denoised,
        "Both": lambda chip: _denoised(_normalised(chip)),
        f"{OURS}: gain, and smoothing when dark": relit,
    }
    rows = []
    for name, treat in treatments.items():
        rows.append([name])
        for gallery, probes in trials.values():
            known, seen = (
                unit(np.array([network.read(treat(chip))[0] for chip in chips]))
                for chips in (gallery, [chip for own in probes for chip in own])
            )
            same, scores = np.repeat(np.eye(len(gallery), dtype=bool), len(probes[0]), axis=0), seen @ known.T
            rows[-1].append(f"{percent(equal_error_rate(same, scores))} ({scores[same].mean():.2f})")
    return table(["Treatment", *trials], rows)


def _ratio_variance(dark: bytes, bright: bytes) -> float:
    unlit, lit = (np.frombuffer(chip, np.uint8).reshape(SIDE, SIDE)[FEATURES].astype(float) for chip in (dark, bright))
    return float(np.var(unlit / (lit + 1)))


def flash(lab: Lab) -> str:
    """Light adds up, so a real face under the screen is its side-lit picture plus some of its front-lit one."""
    dice, yale = np.random.default_rng(0), _yale(lab)

    def filmed(scene: np.ndarray, face: Face) -> bytes:
        moved = np.roll(scene, dice.integers(-1, 2, 2), (0, 1)) + dice.normal(0, 2, (*scene.shape[:2], 1))
        return relief_chip(np.clip(moved, 0, 255).astype(np.uint8), face)

    strengths, pairs = (0.1, 0.3, 1.0), []
    for strength in strengths:
        for face, frontal, others in yale:
            for other in others:
                room = other * (60 / other.mean())
                for lit in (room + frontal * (60 * strength / frontal.mean()), room * (1 + strength)):
                    pairs.append((filmed(room, face), filmed(lit, face)))
    real, rows = np.resize([True, False], (len(strengths), len(pairs) // len(strengths))), []
    for name, statistic in {
        "Variance of the ratio": _ratio_variance,
        f"{OURS}: smoothed, and over the rise": lambda *pair: flash_response(*pair)[1],
    }.items():
        scores = np.reshape([statistic(*pair) for pair in pairs], real.shape)
        rates = [*map(equal_error_rate, real, scores), equal_error_rate(real, scores)]
        rows.append([name, *map(percent, rates)])
    return table(["Statistic", *(f"Screen adds {each:.0%}" for each in strengths), "One threshold for all"], rows)
