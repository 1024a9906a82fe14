"""The outline of an ID card, found round its portrait. Fingers and glare may hide parts of every side."""

import math
from itertools import product

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Face, window_on

CARD_SHAPE = 85.6 / 54  # ISO/IEC 7810 ID-1. A passport's page is 1.42.
MOST_SHAPE_ERROR = 0.24  # as a logarithm: a card turned by some 35°
SIDES_IN_FACES = 3, 8  # the shorter side, in face sizes
FACE_SIZE, WINDOW = 22, 480  # the search is made with the face upright, at this size, in the middle of a square
MOST_SLANT_DEGREES = 22
MOST_OVERHANG = 0.08  # of the picture; a box that lies farther outside it is the room's, round the student's own face
LINES_A_SIDE = 8
SAMPLES = 48
LEAST_EDGE = 10  # Sobel's response to a step of some four levels
LEAST_SIDE_SEEN, LEAST_SEEN = 0.45, 0.68


def outline_round(image: np.ndarray, face: Face) -> np.ndarray | None:
    """The corners, clockwise from the top left as the face stands, or None if no card is round this face."""
    matrix = window_on(face.box, face.roll, FACE_SIZE, WINDOW)
    smooth = cv2.GaussianBlur(image, (0, 0), max(face.box.size / FACE_SIZE / 2.5, 0.3))
    window = cv2.warpAffine(smooth, matrix, (WINDOW, WINDOW), borderMode=cv2.BORDER_REPLICATE)
    # A pale card differs from a wall more in colour than in brightness.
    lab = cv2.cvtColor(window, cv2.COLOR_BGR2LAB)
    window = cv2.transform(lab, np.array([[1, 0, 0, 0], [0, 2.5, 0, -192], [0, 0, 2.5, -192]]))
    sides = _lines_by_side(window)
    if not all(sides):
        return None
    lines = np.array(list(product(*sides)))
    meetings = np.cross(np.roll(lines, 1, axis=1), lines)
    quads = meetings[..., :2] / meetings[..., 2:]
    lengths = np.linalg.norm(np.roll(quads, -1, axis=1) - quads, axis=2)
    across, down = lengths[:, ::2].mean(1), lengths[:, 1::2].mean(1)
    error = abs(abs(np.log(across / down)) - math.log(CARD_SHAPE))
    taper = abs(np.log(lengths[:, :2] / lengths[:, 2:])).max(1)
    short = np.minimum(across, down) / FACE_SIZE
    fits = (error < MOST_SHAPE_ERROR) & (taper < 0.3) & (short > SIDES_IN_FACES[0]) & (short < SIDES_IN_FACES[1])
    corners = cv2.transform(quads, cv2.invertAffineTransform(matrix))
    fits &= (abs(corners / image.shape[1::-1] - 0.5) < 0.5 + MOST_OVERHANG).all((1, 2))
    if not fits.any():
        return None
    seen = _seen(window, quads[fits], lines[fits])
    whole = (seen.min(1) >= LEAST_SIDE_SEEN) & (seen.mean(1) >= LEAST_SEEN)
    whole &= (across > down)[fits] | (seen.min(1) >= LEAST_SEEN)  # or half a card might pass for an upright one
    # A band of colour or the portrait's own frame makes a smaller box, with as good an edge.
    merit = whole * seen.mean(1) ** 2 * (1 - error[fits]) * (across + down)[fits]
    return corners[fits][merit.argmax()].astype(np.float32) if whole.any() else None


def is_printed_on(corners: np.ndarray, face: Face) -> bool:
    """False for the face of whoever holds the card, which may be half hidden behind it."""
    shortest = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1).min()
    depth = cv2.pointPolygonTest(corners, face.box[:2], True)
    return bool(depth >= face.box.width / 2 and face.box.size * SIDES_IN_FACES[0] <= shortest)


def _lines_by_side(window: np.ndarray) -> list[list[np.ndarray]]:
    """The likeliest straight edges above, right of, below and left of the face, as (a, b, c) of ax + by + c = 0."""
    finder = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, quant=1.0)
    found = (finder.detect(channel)[0] for channel in cv2.split(window))
    segments = np.concatenate([np.empty((0, 4)), *(each[:, 0] for each in found if each is not None)])
    starts, stops = segments[:, :2] - WINDOW / 2, segments[:, 2:] - WINDOW / 2
    lengths = np.linalg.norm(stops - starts, axis=1)
    # A card's side passes by its portrait. What counts is the length that a segment has near there.
    along = np.sort([(end * (stops - starts)).sum(1) / lengths for end in (starts, stops)], axis=0)
    near = np.diff(np.tanh(along / (3 * FACE_SIZE)), axis=0)[0]
    sides: list[list[np.ndarray]] = [[], [], [], []]
    for index in np.argsort(-near)[: np.count_nonzero(near > 0.15)]:
        ends = np.column_stack([segments[index].reshape(2, 2), (1, 1)])
        line = np.cross(*ends) / lengths[index]
        line *= -np.sign(away := line @ (WINDOW / 2, WINDOW / 2, 1))  # so that (a, b) points outwards
        turn = (math.degrees(math.atan2(line[1], line[0])) + 135) % 360
        side = sides[int(turn // 90) % 4]
        is_due = abs(turn % 90 - 45) < MOST_SLANT_DEGREES and abs(away) > FACE_SIZE * 0.6 and len(side) < LINES_A_SIDE
        if is_due and all(abs(ends @ other).max() > 2.5 for other in side):
            side.append(line)
    return sides


def _seen(window: np.ndarray, quads: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """For each side of each box, the share of it that has an edge running the same way."""
    steps = np.linspace(0.06, 0.94, SAMPLES)[:, None]
    points = quads[:, :, None] + (np.roll(quads, -1, axis=1) - quads)[:, :, None] * steps
    normals = lines[:, :, None, :2]
    slopes = np.stack([cv2.Sobel(window, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))], axis=-1)
    hit = np.zeros(points.shape[:3], bool)
    for shift in (-1, 0, 1):
        x, y = np.moveaxis(np.clip(np.rint(points + shift * normals), 0, WINDOW - 1).astype(int), -1, 0)
        slope = slopes[y, x]
        square = abs((slope * normals[..., None, :]).sum(-1))
        hit |= ((square > LEAST_EDGE) & (square > 0.95 * np.linalg.norm(slope, axis=-1))).any(-1)
    share: np.ndarray = hit.mean(2)
    return share


def flattened(image: np.ndarray, corners: np.ndarray, longest: int, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """The card seen squarely, with a margin as a share of its length, and the 3×3 matrix that makes it so."""
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    length = min(longest, 1.5 * max(top, right, bottom, left))
    size = np.array([length, length / CARD_SHAPE] if top + bottom > left + right else [length / CARD_SHAPE, length])
    target = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size + margin * length
    matrix = cv2.getPerspectiveTransform(corners, target.astype(np.float32))
    width, height = np.rint(size + 2 * margin * length).astype(int).tolist()
    flat = cv2.warpPerspective(image, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return flat, matrix
