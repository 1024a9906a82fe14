"""Identification without a database: a gallery in a folder, and a photo or a video in a file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.judging.gallery import Gallery, View
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.pipeline.identify import Named
from proctoring.recognition.pipeline.looking import recognise
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES, BadImage, encode_jpeg, read_photo

VIDEO_SUFFIXES = {".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".webm", ".wmv"}
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
USUAL_FRAME_RATE = 25

Warn = Callable[[str], None]


def read_gallery(engine: Engine, policy: Policy, folder: Path, warn: Warn) -> dict[str, Gallery]:
    """A subfolder of photos for each person, named after them."""
    galleries = {}
    for person in filter(_is_shown, sorted(folder.iterdir())):
        if not person.is_dir():
            warn(f"{person}: left out, because it is not in a person's subfolder")
            continue
        photos = [path for path in sorted(person.rglob("*")) if path.is_file() and _is_shown(path)]
        if views := tuple(view for path in photos if (view := _view(engine, policy, path, warn))):
            galleries[person.name] = Gallery(engine.name, views)
        else:
            warn(f"{person}: no usable photo, so this person cannot be named")
    return galleries


def _is_shown(path: Path) -> bool:
    return not path.name.startswith(".") and path.name.lower() not in SYSTEM_FILES


def _view(engine: Engine, policy: Policy, path: Path, warn: Warn) -> View | None:
    try:
        image = photo_at(path)
    except (BadImage, OSError) as error:
        warn(f"{path}: left out. {error}")
        return None
    faces = engine.detect(image)
    if not faces:
        warn(f"{path}: no face was found, so it is left out")
        return None
    if len(faces) > 1:
        clear = faces[1].box.size <= faces[0].box.size * policy.challenge.second_face_size_share
        warn(f"{path}: several faces were found, so {'the largest is used' if clear else 'it is left out'}")
        if not clear:
            return None
    return recognise(engine, image, faces[0]).view()


def photo_at(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        return read_photo(file.read(min(path.stat().st_size, MAX_PHOTO_BYTES + 1)))


@dataclass(frozen=True)
class Shot:
    at: float
    image: np.ndarray
    due: bool
    """False for a frame between two that are looked at."""


class Footage:
    """A video, or a photo as a video of one frame."""

    def __init__(self, path: Path) -> None:
        self.is_video = path.suffix.lower() in VIDEO_SUFFIXES
        if not self.is_video:
            self._photo = photo_at(path)
            return
        # An absolute path, so that FFmpeg cannot take it for an address.
        self._video = cv2.VideoCapture(str(path.resolve(strict=True)), cv2.CAP_FFMPEG)
        self._video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if not self._video.grab():
            raise BadImage("The video is damaged, or in a format that cannot be read.")
        rate = self._video.get(cv2.CAP_PROP_FPS)
        # A browser's recording states no rate, and then its time base passes for one.
        self.frame_rate = rate if 0 < rate <= 240 else USUAL_FRAME_RATE

    def shots(self, every_seconds: float, between: bool) -> Iterator[Shot]:
        if not self.is_video:
            yield Shot(0, self._photo, True)
            return
        last, start = None, self._video.get(cv2.CAP_PROP_POS_MSEC)
        while True:
            at = round((self._video.get(cv2.CAP_PROP_POS_MSEC) - start) / 1000, 3)
            period = int(at / every_seconds + 1e-6) if every_seconds else None
            due = last is None or (period or 0) > last
            if due:
                last = period
            if due or between:
                yield Shot(at, self._video.retrieve()[1], due)
            if not self._video.grab():
                return


class NoNewcomer(ValueError):
    """There is not exactly one person to add. The message says what to do."""


class Newcomer:
    """Picks the face to add to a gallery: the one asked for, or else the clearest of the only unknown person."""

    def __init__(self, policy: Policy, number: int | None) -> None:
        self._policy, self._number, self._counted = policy, number, 0
        self._best: tuple[Recognition, np.ndarray] | None = None
        self._several = False

    def consider(self, image: np.ndarray, faces: Sequence[Named[str]]) -> None:
        numbered = enumerate(faces, self._counted + 1)
        self._counted += len(faces)
        chosen = [
            face.seen for n, face in numbered if (face.name is None if self._number is None else n == self._number)
        ]
        self._several |= len(chosen) > 1
        for seen in chosen:
            if self._best:
                likeness = self._policy.score(seen.engine, float(seen.template @ self._best[0].template))
                self._several |= likeness < self._policy.challenge.photo_score
            if self._best is None or seen.clarity > self._best[0].clarity:
                others = [face.seen.face.box for face in faces if face.seen is not seen]
                self._best = seen, _cut_out(image, seen.face.box, others)

    def picture(self) -> np.ndarray:
        if self._several:
            raise NoNewcomer("More than one person may be unknown. Choose a face with --face.")
        if self._best is None:
            raise NoNewcomer("No face is unknown." if self._number is None else f"There is no face {self._number}.")
        return self._best[1]


def _cut_out(image: np.ndarray, box: Box, others: Sequence[Box]) -> np.ndarray:
    """A face with some room round it, and with its neighbours' faces blanked."""
    blanked = image.copy()
    for other in others:
        blanked[_around(other, 0.5)] = 128
    blanked[_around(box, 0.5)] = image[_around(box, 0.5)]
    return blanked[_around(box, 1)].copy()


def _around(box: Box, reach: float) -> tuple[slice, ...]:
    sides = (box.y, box.height * reach), (box.x, box.width * reach)
    return tuple(slice(max(round(centre - half), 0), round(centre + half)) for centre, half in sides)


def add_to_gallery(folder: Path, name: str, face: np.ndarray) -> Path:
    (folder / name).mkdir(exist_ok=True)
    path = next(path for number in count(1) if not (path := folder / name / f"added-{number}.jpg").exists())
    path.write_bytes(encode_jpeg(face, 1024, 95))
    return path
