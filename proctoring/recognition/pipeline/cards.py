"""An ID card in a camera frame or a photo: whether it will do, and how like an enrolment its portrait is."""

from dataclasses import dataclass
from enum import StrEnum, auto

import cv2
import numpy as np

from proctoring.recognition.judging.gallery import Gallery, require_engine
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.vision.barcodes import read_codes
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Box, Face, largest_first, warp, window_on
from proctoring.recognition.vision.images import encode_jpeg, fit_inside, upright
from proctoring.recognition.vision.orientation import Orientation
from proctoring.recognition.vision.outline import CARD_SHAPE, flattened, is_printed_on, outline_round
from proctoring.recognition.vision.quality import focus, measure


@dataclass(frozen=True)
class CardRules:
    """Chosen on the first half of the benchmark's people. They judge no attempt, and so are not in `Policy`."""

    match_score: float = 0.38  # a miss only brings a card forward in the queue, and a match confirms nobody
    least_confidence: float = 0.8
    clear_confidence: float = 0.86
    least_size: float = 48  # the face's, in the camera's pixels
    least_fill: float = 0.1  # of the frame's shorter side, since more pixels behind the same lens add little detail
    least_light: int = 50
    most_glare: float = 0.08
    least_sharpness: float = 0.35
    least_focus: float = 0.52
    longest_side: int = 1920  # of a photo as it is searched
    kept_side: int = 1000
    kept_margin: float = 0.08  # so that an outline that is a little wrong cuts off no name


CARD_RULES = CardRules()


class CardAdvice(StrEnum):
    NO_CARD = auto()
    NO_EDGES = auto()
    TOO_FAR = auto()
    TOO_DARK = auto()
    GLARE = auto()
    BLURRED = auto()


@dataclass(frozen=True)
class CardReading:
    picture: bytes
    """A JPEG of the card alone, or with no outline of all that was shown."""
    portrait: Box
    """Where the face is in it."""
    outlined: bool
    codes: list[str]


def read_card(
    engine: Engine, image: np.ndarray, insist: bool, rules: CardRules = CARD_RULES
) -> CardReading | CardAdvice:
    """With `insist`, for a picture that the student chose, any with a portrait will do, whichever way up it is."""
    image = fit_inside(image, rules.longest_side, rules.longest_side)
    if insist:
        image = max((upright(image, each) for each in Orientation), key=lambda view: _plainness(engine, view))
    faces = [face for face in _faces(engine, image, insist) if face.confidence >= rules.least_confidence][:4]
    # The student's own face is usually in the picture too, and larger. A card's second, faint portrait is smaller.
    found = ((face, box) for face in faces[::-1] if (box := outline_round(image, face)) is not None)
    if framed := next(found, None):
        corners: np.ndarray | None = framed[1]
        face = next((it for it in faces if is_printed_on(framed[1], it)), framed[0])
    elif faces and insist:
        corners = _border(image, faces[0])
        face = faces[0] if corners is not None else faces[:2][-1]
    else:
        return CardAdvice.NO_EDGES if len(faces) > 1 else CardAdvice.NO_CARD
    if not insist and (advice := _fault(rules, image, face)):
        return advice
    if corners is None:
        kept = fit_inside(image, rules.kept_side, rules.kept_side)
        matrix = np.diag([scale := kept.shape[1] / image.shape[1], scale, 1])
    else:
        kept, matrix = flattened(image, corners, rules.kept_side, rules.kept_margin)
    x, y, width, height = face.box
    centre, side = cv2.perspectiveTransform(np.array([[(x, y), (x, y + height)]], np.float64), matrix)[0]
    portrait = Box(*centre.tolist(), *(np.array([width / height, 1]) * np.linalg.norm(side - centre)).tolist())
    codes = read_codes(kept) or (read_codes(image) if insist else [])
    return CardReading(encode_jpeg(kept, max(kept.shape), 90), portrait, corners is not None, codes)


def _faces(engine: Engine, image: np.ndarray, thorough: bool) -> list[Face]:
    """A portrait that is large enough to use is found in a frame at half its size."""
    view = image if thorough else fit_inside(image, 640, 640)
    back = np.eye(2, 3) * image.shape[1] / view.shape[1]
    return [face if view is image else engine.refine(image, face.moved(back)) for face in engine.detect(view)]


def _plainness(engine: Engine, image: np.ndarray) -> float:
    """A detector finds a face that is upside down too, but is less sure of it."""
    return max(
        (face.confidence - abs(face.roll) / 500 for face in engine.detect(fit_inside(image, 960, 960))), default=0
    )


def _border(image: np.ndarray, face: Face) -> np.ndarray | None:
    """A scan that is cropped to the card has no edges but its own."""
    height, width = image.shape[:2]
    is_card = (
        abs(max(width, height) / min(width, height) - CARD_SHAPE) < 0.06 and face.box.size < min(width, height) / 2
    )
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) if is_card else None


def _fault(rules: CardRules, image: np.ndarray, face: Face) -> CardAdvice | None:
    quality = measure(image, face)
    for advice, applies in (
        (CardAdvice.TOO_FAR, face.box.size < rules.least_size or quality.fill < rules.least_fill),
        (CardAdvice.TOO_DARK, quality.light < rules.least_light),
        (CardAdvice.GLARE, quality.glare > rules.most_glare),
        (CardAdvice.BLURRED, quality.sharpness < rules.least_sharpness or face.confidence < rules.clear_confidence),
        (CardAdvice.BLURRED, focus(image, face) < rules.least_focus),
    ):
        if applies:
            return advice
    return None


def portrait_template(engine: Engine, picture: np.ndarray, portrait: Box) -> tuple[np.ndarray, Face] | None:
    """From a kept picture. The mirror image is averaged in, which evens out some of the print's grain."""
    view = warp(picture, window_on(portrait, 0, 110, 240), 240)
    looks = [
        (engine.embed(each, face), face)
        for each in (view, cv2.flip(view, 1))
        for face in largest_first(engine.detect(each))[:1]
    ]
    total = sum(template for template, _ in looks)
    return (total / np.linalg.norm(total), looks[0][1]) if looks else None


def card_score(engine: Engine, policy: Policy, gallery: Gallery, picture: np.ndarray, portrait: Box) -> float:
    """Zero if the face is not found again."""
    require_engine(engine.name, gallery)
    found = portrait_template(engine, picture, portrait)
    return policy.score(engine.name, gallery.cosine(found[0], found[1].yaw)) if found else 0
