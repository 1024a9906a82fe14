"""Photos of a room, composed from public portraits. Nobody is shown by a picture that they enrolled with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.pipeline.identify import Named
from proctoring.recognition.pipeline.looking import recognise
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Box, Face

SIZE = (4000, 3000)
ROWS, COLUMNS = 5, 8
FACE_WIDTHS = np.geomspace(50, 200, ROWS * COLUMNS)


@dataclass(frozen=True)
class Sitter:
    name: str
    enrolment: tuple[Path, ...]
    bare: tuple[Path, ...]
    masked: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Seat:
    name: str | None
    """None for a stranger."""
    masked: bool
    box: Box


@dataclass(frozen=True)
class Room:
    jpeg: bytes
    seats: list[Seat]
    roster: list[Sitter]


def london(faces: Path) -> list[Sitter]:
    views = "front", "left_3quarter", "right_3quarter"
    return [
        Sitter(_name(who), *(tuple(who / f"{mood}_{view}.jpg" for view in views) for mood in ("neutral", "smiling")))
        for who in sorted(faces.glob("london/*/"))
    ]


def mfr2(faces: Path) -> list[Sitter]:
    """Enrolled from one bare photo."""
    found = [(who, sorted(who.glob("bare*")), sorted(who.glob("masked*"))) for who in sorted(faces.glob("mfr2/*/"))]
    return [Sitter(_name(who), tuple(bare[:1]), tuple(bare[1:]), tuple(masked)) for who, bare, masked in found]


def pointing(faces: Path) -> list[Sitter]:
    def poses(who: Path, series: int, tilts: tuple[int, ...], pans: tuple[int, ...]) -> tuple[Path, ...]:
        return tuple(who / f"series{series}_tilt{tilt:+}_pan{pan:+}.jpg" for tilt in tilts for pan in pans)

    return [
        Sitter(_name(who), poses(who, 1, (0,), (0, -30, 30)), poses(who, 2, (-15, 0, 15), (-30, -15, 0, 15, 30)))
        for who in sorted(faces.glob("pointing04/*/"))
    ]


def lfw(faces: Path) -> list[Sitter]:
    people = sorted(faces.glob("lfw_grey/*/"))
    return [Sitter(_name(who), (who / "0.jpg", who / "1.jpg"), (who / "2.jpg",)) for who in people]


def _name(folder: Path) -> str:
    return f"{folder.parent.name}/{folder.name}"


@cache
def portrait(engine: Engine, path: Path) -> tuple[np.ndarray, Face]:
    """A picture and its subject, who is the face nearest to the middle."""
    image = cv2.copyMakeBorder(cv2.imread(str(path)), *[30] * 4, cv2.BORDER_REPLICATE)
    middle = Box(image.shape[1] / 2, image.shape[0] / 2, 1, 1)
    faces = engine.scan(image) or engine.detect(image)
    return image, engine.refine(image, min(faces, key=lambda face: face.box.shift_from(middle)))


@cache
def gallery_of(engine: Engine, photos: tuple[Path, ...]) -> Gallery:
    return Gallery(engine.name, tuple(recognise(engine, *portrait(engine, path)).view() for path in photos))


def compose(engine: Engine, people: list[Sitter], seed: int, *, masks: int, strangers: int, absent: int) -> Room:
    """Forty people. The strangers are among them, masked or not, and the absent are only on the roster."""
    dice = np.random.default_rng(seed)
    shuffled = [people[n] for n in dice.permutation(len(people))]
    masked = [each for each in shuffled if each.masked][:masks]
    others = [each for each in shuffled if each.bare and each not in masked]
    present = masked + others[: len(FACE_WIDTHS) - masks]
    unknown = [present[n] for n in dice.choice(len(present), strangers, replace=False)]
    roster = [each for each in present if each not in unknown] + others[len(FACE_WIDTHS) - masks :][:absent]

    hall = cv2.resize(dice.uniform(70, 190, (30, 40, 3)).astype(np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    seats = []
    for place, (n, width) in enumerate(zip(dice.permutation(len(present)), FACE_WIDTHS, strict=True)):
        sitter = present[n]
        photos = sitter.masked if sitter in masked else sitter.bare
        cell = np.array([place % COLUMNS, place // COLUMNS]) + 0.5 + dice.uniform(-0.08, 0.08, 2)
        image, face = portrait(engine, photos[dice.integers(len(photos))])
        box = _seat(hall, image, face.box, cell * SIZE / (COLUMNS, ROWS), width, dice)
        seats.append(Seat(None if sitter in unknown else sitter.name, sitter in masked, box))
    grain = np.tile(dice.normal(0, 3, (SIZE[1] // 10, SIZE[0] // 10, 3)).astype(np.int16), (10, 10, 1))
    photo = cv2.add(cv2.GaussianBlur(hall, (0, 0), 0.7), grain, dtype=cv2.CV_8U)
    return Room(cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes(), seats, roster)


def _seat(
    hall: np.ndarray, image: np.ndarray, box: Box, centre: np.ndarray, width: float, dice: np.random.Generator
) -> Box:
    """Blends a head into the hall, tilted and lit a little differently from its neighbours."""
    scale, reach = width / box.width, round(width * 1.04)
    image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    move = cv2.getRotationMatrix2D((box.x * scale, box.y * scale), dice.uniform(-8, 8), 1)
    move[:, 2] += reach - np.array(box[:2]) * scale
    head = cv2.warpAffine(image, move, (2 * reach,) * 2, borderMode=cv2.BORDER_REPLICATE) * dice.uniform(0.6, 1.05)
    outline = cv2.ellipse(
        np.zeros(head.shape[:2]), (reach, reach), (int(width * 0.8), int(width * 0.95)), 0, 0, 360, 1, -1
    )
    share = cv2.GaussianBlur(outline, (0, 0), width / 25)[..., None]
    x, y = centre.astype(int)
    patch = hall[y - reach : y + reach, x - reach : x + reach]
    patch[:] = np.clip(head * share + patch * (1 - share), 0, 255)
    return Box(x, y, width, box.height * scale)


def tally(room: Room, faces: Sequence[Named]) -> Counter:
    counts: Counter = Counter()
    for seat in room.seats:
        found = [face for face in faces if face.seen.face.box.shift_from(seat.box) < 0.4]
        kind = "strangers" if seat.name is None else "masked" if seat.masked else "bare"
        names = {face.name for face in found} - {None}
        counts.update({kind: 1, "found": bool(found)})
        counts[f"{kind} named"] += bool(names) if seat.name is None else seat.name in names
    counts["wrong"] = sum(face.name is not None for face in faces) - sum(
        counts[f"{kind} named"] for kind in ("bare", "masked", "strangers")
    )
    return counts
