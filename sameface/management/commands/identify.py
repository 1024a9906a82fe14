import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.identify import Crowd, Named, TooManyFaces
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import BadImage
from proctoring.recognition.vision.loading import ENGINES, load_engine
from proctoring.recognition.vision.weights import WeightsMissing
from proctoring.rooms.drawing import LabelledCopy
from proctoring.rooms.folders import Footage, Newcomer, NoNewcomer, add_to_gallery, read_gallery


class Command(BaseCommand):
    help = "Name the faces in a photo or a video from a folder of people, and print one JSON line for each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gallery", type=Path, help="a folder with a subfolder of photos for each person")
        parser.add_argument("file", type=Path, nargs="?", help="a photo or a video")
        parser.add_argument(
            "--every", type=float, default=1, metavar="SECONDS", help="between looks at a video; 0 for every frame"
        )
        parser.add_argument("--labelled", type=Path, metavar="PATH", help="write a copy with the names drawn on it")
        parser.add_argument("--distances", action="store_true", help="print the distances between the gallery's people")
        parser.add_argument("--add", metavar="NAME", help="add the unknown face to the gallery under this name")
        parser.add_argument("--face", type=int, metavar="N", help="the face to add, counting printed faces from 1")
        parser.add_argument("--engine", choices=ENGINES, default=settings.SAMEFACE_ENGINE)

    def handle(self, gallery: Path, file: Path | None, **options: Any) -> None:
        gallery, file = Path(gallery), file and Path(file)
        _check(gallery, file, **options)
        try:
            footage = Footage(file) if file else None
            engine = load_engine(options["engine"], settings.SAMEFACE_MODELS)
            people = read_gallery(engine, DEFAULT_POLICY, gallery, self._warn)
            if not people and not options["add"]:
                raise CommandError(f"{gallery} has no subfolder with a usable photo of a person.")
            crowd = Crowd(DEFAULT_POLICY, people)
            if options["distances"]:
                self._print_distances(engine, crowd)
            if footage:
                newcomer = Newcomer(DEFAULT_POLICY, options["face"])
                for image, faces in self._identify(engine, crowd, footage, options["every"], options["labelled"]):
                    if options["add"]:
                        newcomer.consider(image, faces)
                if options["add"]:
                    self.stderr.write(f"Added {add_to_gallery(gallery, options['add'], newcomer.picture())}", str)
        except (BadImage, TooManyFaces, NoNewcomer) as error:
            raise CommandError(f"{file}: {error}") from error
        except (OSError, WeightsMissing) as error:
            raise CommandError(error) from error

    def _identify(
        self, engine: Engine, crowd: Crowd[str], footage: Footage, every: float, labelled: Path | None
    ) -> Iterator[tuple[np.ndarray, list[Named[str]]]]:
        with ExitStack() as stack:
            copy, faces = None, []
            if labelled:
                copy = stack.enter_context(closing(LabelledCopy(labelled, footage)))
            for shot in footage.shots(every, between=bool(copy)):
                if shot.due:
                    faces = crowd.identify(engine, shot.image)
                    for face in faces:
                        self._print(at=shot.at, box=face.box, name=face.name, score=round(face.score, 3))
                    yield shot.image, faces
                if copy:
                    copy.write(shot.image, faces)

    def _print_distances(self, engine: Engine, crowd: Crowd[str]) -> None:
        for name, template in zip(crowd.names, crowd.centroids, strict=True):
            apart = [abs(round(1 - DEFAULT_POLICY.score(engine.name, each), 3)) for each in crowd.centroids @ template]
            self._print(name=name, distances=dict(zip(crowd.names, apart, strict=True)))

    def _print(self, **fields: object) -> None:
        self.stdout.write(json.dumps(fields))
        self.stdout.flush()

    def _warn(self, text: str) -> None:
        self.stderr.write(f"Warning: {text}", self.style.WARNING)


def _check(gallery: Path, file: Path | None, *, add: str | None, labelled: Path | None, **options: Any) -> None:
    for wrong, message in (
        (not gallery.is_dir(), f"{gallery} is not a folder."),
        (not file and (add or labelled or not options["distances"]), "Name a photo or a video."),
        (not 0 <= options["every"] < float("inf"), "--every takes a number of seconds, 0 or more."),
        (options["face"] is not None and not add, "--face goes with --add."),
        (add is not None and (not add.strip() or add[0] == "." or Path(add).name != add), "--add takes a plain name."),
        (file and labelled and labelled.resolve() == file.resolve(), "The labelled copy would replace the original."),
    ):
        if wrong:
            raise CommandError(message)
