"""Student cards made from a photo, and held to a webcam. No real card is among them."""

from pathlib import Path

import cv2
import numpy as np
import zxingcpp

from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import window_on
from tests.kit.halls import portrait
from tests.kit.webcam import Dice

PIXELS_A_MM = 12
WIDTH_MM, HEIGHT_MM = 85.6, 54
CAMERAS = {"640×480": (640, 480), "720p": (1280, 720)}
SYMBOLOGIES = "Code128", "Code39", "Codabar", "QRCode"
SCREEN = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16


def printed(engine: Engine, photo: Path, name: str, number: str, dice: Dice, symbology: str = "QRCode") -> np.ndarray:
    """The photo is 20 to 25 mm high, with a face of half that, in four levels of each ink at 300 dots an inch."""
    mm = PIXELS_A_MM
    card = np.full((round(HEIGHT_MM * mm), round(WIDTH_MM * mm), 3), dice.uniform(190, 245, 3), np.uint8)
    card[: 10 * mm] = dice.uniform(20, 160, 3)
    high = round(dice.uniform(20, 25) * mm)
    image, face = portrait(engine, photo)
    matrix = window_on(face.box, face.roll, high * 0.5 * face.box.size / face.box.height, high)
    picture = cv2.warpAffine(
        cv2.GaussianBlur(image, (0, 0), 0.6), matrix, (high, high), borderMode=cv2.BORDER_REPLICATE
    )
    picture = picture[:, high // 9 : -high // 9] * dice.uniform(0.75, 0.95, 3) + dice.uniform(5, 30)
    screen = np.tile(SCREEN, (high, high))[:high, : picture.shape[1], None]
    left, text = (4 * mm, 29 * mm) if dice.random() < 0.5 else (61 * mm, 4 * mm)
    card[13 * mm : 13 * mm + high, left : left + picture.shape[1]] = np.clip(np.floor(picture / 85 + screen), 0, 3) * 85
    for words, at, ink in (("STUDENT CARD", (4, 7), 255), (name, (text / mm, 19), 20), (number, (text / mm, 26), 20)):
        cv2.putText(card, words, (round(at[0] * mm), at[1] * mm), cv2.FONT_HERSHEY_DUPLEX, 1.35, (ink,) * 3, 2, 16)
    content = f"A{number}B" if symbology == "Codabar" else number
    code = np.array(zxingcpp.create_barcode(content, getattr(zxingcpp.BarcodeFormat, symbology)).to_image())
    # Modules of 0.67 mm and 0.33 mm
    code = code.repeat(8, 0).repeat(8, 1) if symbology == "QRCode" else code[:1].repeat(9 * mm, 0).repeat(4, 1)
    top, left = (30 * mm, text) if symbology == "QRCode" else (41 * mm, (card.shape[1] - code.shape[1]) // 2)
    card[top : top + code.shape[0], left : left + code.shape[1]] = np.clip(code, 25, 240)[..., None]
    return card


def held_up(card: np.ndarray, behind: np.ndarray, size: tuple[int, int], dice: Dice, fill: float = 0, blur: float = 0):
    """Turned by up to 25° and tipped by up to 20°, with two fingertips on it, a patch of glare, blur and noise."""
    width, height = size
    span = (fill or dice.uniform(0.65, 0.9)) * height  # the card's length, were it seen squarely
    turn = cv2.Rodrigues(np.radians(dice.uniform(-1, 1, 3) * (20, 25, 10)))[0]
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    solid = np.column_stack([(square - 0.5) * (span, span * HEIGHT_MM / WIDTH_MM), np.zeros(4)]) @ turn.T
    centre = np.array([width / 2 + dice.choice([-1, 1]) * (width - span) * 0.38, height * dice.uniform(0.5, 0.62)])
    corners = solid[:, :2] / (1 + solid[:, 2:] / width) + centre
    card = cv2.resize(card, None, fx=1.5 * span / card.shape[1], fy=1.5 * span / card.shape[1], interpolation=3)
    card = _with_glare(card, dice)
    matrix = cv2.getPerspectiveTransform(square * np.float32(card.shape[1::-1]), corners.astype(np.float32))
    scale = height / behind.shape[0] * 0.8
    place = [[scale, 0, width - centre[0] * 1.15 + width * 0.075 - behind.shape[1] * scale / 2], [0, scale, 0]]
    frame = cv2.warpAffine(behind, np.array(place), size, borderMode=cv2.BORDER_REPLICATE)
    cv2.warpPerspective(card, matrix, size, frame, borderMode=cv2.BORDER_TRANSPARENT)
    skin = np.array([0.55, 0.7, 1]) * dice.uniform(90, 220)
    for side in (0, 2):
        at = corners[side] + (corners[side + 1] - corners[side]) * dice.choice([0.04, 0.96])
        cv2.ellipse(frame, (at.tolist(), (span * 0.17, span * 0.22), dice.uniform(-40, 40)), skin.tolist(), -1, 16)
    frame = cv2.GaussianBlur(frame, (0, 0), (blur or dice.uniform(0.5, 1.1)) * height / 480)
    noise = dice.standard_normal((height, width, 1), np.float32) * 3
    return np.clip(frame * np.float32(dice.uniform(0.65, 1.05)) + noise, 0, 255).astype(np.uint8)


def _with_glare(card: np.ndarray, dice: Dice) -> np.ndarray:
    y, x = np.ogrid[: card.shape[0], : card.shape[1]]
    at, reach = dice.uniform(0, card.shape[1::-1]), dice.uniform(6, 16, 2) * card.shape[1] / WIDTH_MM
    glare = dice.uniform(60, 200) * np.exp(-(((x - at[0]) / reach[0]) ** 2)) * np.exp(-(((y - at[1]) / reach[1]) ** 2))
    return np.clip(card + glare[..., None].astype(np.float32), 0, 255).astype(np.uint8)
