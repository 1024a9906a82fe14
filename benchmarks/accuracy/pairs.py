"""Single pictures: how often one pair is misjudged, and at what angles a face is found."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.judging.gallery import Gallery, References
from proctoring.recognition.judging.identity import compare
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.looking import recognise
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import as_live_frame, decode_frame
from tests.kit.webcam import place, pose

FALSE_MATCH_RATES = np.logspace(-5, -1, 41)
STRANGERS = 30
PANS = (0, 15, 30, 45, 60, 75, 90)
TILTS = (60, 30, -30, -60, -90)


def _live(still: np.ndarray, dice: np.random.Generator, zoom: float = 1) -> np.ndarray:
    return decode_frame(as_live_frame(place(still, dice, zoom)))


def measure_pairs(engine: Engine, faces: Path) -> dict:
    """By set, the false non-match rate at each of FALSE_MATCH_RATES. A face that is not found matches nobody."""
    london = [*faces.glob("london/*/*_front.jpg"), *faces.glob("london/*/*_3quarter.jpg")]
    sets = {"LFW (grey copy)": (faces.glob("lfw_grey/*/*"), 0.8), "London Set": (london, 1)}
    return {name: _curve(engine, sorted(paths), zoom) for name, (paths, zoom) in sets.items()}


def _looks(engine: Engine, paths: list[Path], zoom: float) -> Iterator[Recognition | None]:
    dice = np.random.default_rng(0)
    for path in paths:
        image = _live(cv2.imread(str(path)), dice, zoom)
        # The labelled person is the one in the middle.
        face = min(engine.scan(image), key=lambda face: abs(face.box.x - image.shape[1] / 2), default=None)
        yield face and recognise(engine, image, engine.refine(image, face))


def measure_unseen(engine: Engine, faces: Path) -> dict:
    """The policy's verdict on one look, against one enrolled picture, on sets that are not in the exams."""
    results = {}
    for name, folder, zoom in (("LFW (grey copy)", "lfw_grey", 0.8), ("ORL", "orl", 0.6)):
        paths = sorted(faces.glob(f"{folder}/*/*"))
        people = defaultdict(list)
        for path, look in zip(paths, _looks(engine, paths, zoom), strict=True):
            people[path.parent] += [look] if look else []
        everyone = [looks for looks in people.values() if looks]
        own: Counter[str] = Counter()
        others: Counter[str] = Counter()
        for number, (first, *rest) in enumerate(everyone):
            references = References(Gallery(engine.name, (first.view(),)), None)
            strangers = [everyone[number - step][-1] for step in range(1, STRANGERS + 1)]
            for tally, looks in ((own, rest), (others, strangers)):
                tally.update(compare(DEFAULT_POLICY, references, State(), look).outcome for look in looks)
        results[f"{name}: own face matched"] = [own["match"], own.total()]
        results[f"{name}: own face called a mismatch"] = [own["mismatch"], own.total()]
        results[f"{name}: another's face matched"] = [others["match"], others.total()]
    return results


def _curve(engine: Engine, paths: list[Path], zoom: float) -> dict:
    templates = np.array([look.template if look else np.zeros(128) for look in _looks(engine, paths, zoom)])
    people = np.array([path.parent.name for path in paths])
    first, second = np.triu_indices(len(paths), 1)
    scores, same = (templates @ templates.T)[first, second], people[first] == people[second]
    thresholds = np.quantile(scores[~same], 1 - FALSE_MATCH_RATES)
    return {
        "genuine": int(same.sum()),
        "impostor": int((~same).sum()),
        "missed": [int((scores[same] <= threshold).sum()) for threshold in thresholds],
    }


def measure_angles(engine: Engine, faces: Path) -> dict:
    dice = np.random.default_rng(0)

    def found(poses: list[tuple[int, int]]) -> list[int]:
        stills = [
            pose(person, series, *at) for person in faces.glob("pointing04/*") for series in (1, 2) for at in poses
        ]
        return [sum(bool(engine.scan(_live(still, dice))) for still in stills), len(stills)]

    turned = {f"Turned {pan}°": found([(0, side) for side in sorted({pan, -pan})]) for pan in PANS}
    return turned | {f"{'Up' if tilt > 0 else 'Down'} {abs(tilt)}°": found([(tilt, 0)]) for tilt in TILTS}
