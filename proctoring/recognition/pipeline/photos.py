"""Galleries from still pictures, and official photos compared with galleries."""

from collections.abc import Iterable

import numpy as np

from proctoring.recognition.judging.gallery import Gallery, require_engine
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.sight import fault
from proctoring.recognition.judging.verdicts import Advice
from proctoring.recognition.pipeline.looking import likeliest_orientation, recognise
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import upright
from proctoring.recognition.vision.orientation import Orientation
from proctoring.recognition.vision.quality import shades

LEAST_SHADES = 5  # a drawing's skin is one or two


class CannotEnrol(ValueError):
    """No gallery can be made from these pictures. The message says why."""


_FAULTS = {
    Advice.NO_FACE: "no face was found",
    Advice.SEVERAL_FACES: "there is more than one face",
    Advice.TOO_DARK: "the face is too dark",
    Advice.TOO_BRIGHT: "the face is washed out",
    Advice.TOO_FAR: "the face is too small",
    Advice.BLURRED: "the face is blurred",
    Advice.FACE_CAMERA: "the face is turned away",
    Advice.UNCOVER_FACE: "the face is covered",
}


def enrol_from_images(engine: Engine, policy: Policy, images: Iterable[np.ndarray]) -> Gallery:
    """A gallery of the usable pictures, which must all show one person."""
    looks = [_portrait(engine, policy, image) for image in images]
    usable = [look for look in looks if isinstance(look, Recognition)]
    if not usable:
        faults = sorted({_FAULTS[look] for look in looks if isinstance(look, Advice)}) or ["there are none"]
        raise CannotEnrol(f"No picture can be used: {'; '.join(faults)}.")
    gallery = Gallery.made_now(engine.name, [look.view() for look in usable])
    if not _one_person(policy, gallery):
        raise CannotEnrol("The pictures seem to show different people.")
    return gallery


def gallery_of_portrait(engine: Engine, policy: Policy, image: np.ndarray) -> Gallery | None:
    """From a picture that a check or an enrolment accepted, so its quality is not judged again."""
    look = _subject(engine, policy, image)
    return Gallery.made_now(engine.name, [look.view()]) if isinstance(look, Recognition) else None


def _portrait(engine: Engine, policy: Policy, image: np.ndarray) -> Recognition | Advice:
    look = _subject(engine, policy, upright(image, likeliest_orientation(engine, policy, image)))
    return (fault(policy.sight, look) or look) if isinstance(look, Recognition) else look


def _subject(engine: Engine, policy: Policy, image: np.ndarray) -> Recognition | Advice:
    faces = engine.scan(image) or engine.detect(image)  # a portrait's face is large, so the cheap search comes first
    if not faces:
        return Advice.NO_FACE
    if any(face.box.size > faces[0].box.size * policy.challenge.second_face_size_share for face in faces[1:]):
        return Advice.SEVERAL_FACES
    return recognise(engine, image, engine.refine(image, faces[0]))


def _one_person(policy: Policy, gallery: Gallery) -> bool:
    """Whether every view can be reached from the first by steps between views that are alike."""
    cosines = gallery.templates @ gallery.templates.T
    reached = [0]
    for view in reached:
        scores = (policy.score(gallery.engine, cosine) for cosine in cosines[view])
        reached += [
            n for n, score in enumerate(scores) if score >= policy.challenge.photos_agree_score and n not in reached
        ]
    return len(reached) == len(gallery.views)


def matches_photo(engine: Engine, policy: Policy, gallery: Gallery, image: np.ndarray) -> bool:
    """Whether the largest face in an official photo is the gallery's, whichever way up the photo is."""
    require_engine(engine.name, gallery)
    # All four are tried, since a face may be too small a part of a scanned page to show which way is up.
    return any(
        policy.score(engine.name, gallery.cosine(engine.embed(view, face), face.yaw)) >= policy.challenge.photo_score
        for view in (upright(image, orientation) for orientation in Orientation)
        for face in engine.detect(view)[:1]
    )


def is_photo_of_a_face(engine: Engine, policy: Policy, image: np.ndarray) -> bool:
    """False for a silhouette, initials or a flat drawing. A shaded drawing may pass, and then fails to match."""
    look = _subject(engine, policy, image)
    if not isinstance(look, Recognition) or look.face.confidence < policy.sight.least_confidence:
        return False
    return shades(image, look.face) >= LEAST_SHADES


def same_person(policy: Policy, older: Gallery, newer: Gallery) -> bool:
    """Whether a new enrolment is so like an older one that nobody need look."""
    front = newer.views[0]
    cosine = older.cosine(newer.templates[0], front.yaw, front.pitch)
    return policy.score(older.engine, cosine) >= policy.identity.highest_usual_need  # which look-alikes seldom reach
