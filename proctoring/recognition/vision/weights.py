"""The model files that an engine needs: where they come from, and proof that they are the right ones."""

import hashlib
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import requests

TIMEOUT_SECONDS = (5, 30)  # to connect, and between two reads


class WeightsMissing(Exception):
    def __str__(self) -> str:
        return (
            f"{self.args[0]} Run `sameface models` on a machine that can reach the internet, "
            "and point SAMEFACE_MODELS at the folder that it fills."
        )


@dataclass(frozen=True)
class WeightFile:
    name: str
    source: str
    size: int
    sha256: str

    def is_in(self, folder: Path) -> bool:
        path = folder / self.name
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


_MINIVISION = (
    "https://raw.githubusercontent.com/minivision-ai/Silent-Face-Anti-Spoofing/"
    "b6d5f04ad78778917853b25c778acef6d5626d15/resources/anti_spoof_models"
)
YUNET = WeightFile(
    "face_detection_yunet_2023mar_int8bq.onnx",
    "https://huggingface.co/opencv/face_detection_yunet/resolve/main",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = WeightFile(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "https://huggingface.co/opencv/face_recognition_sface/resolve/main",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MINIFASNET_NEAR = WeightFile(
    "2.7_80x80_MiniFASNetV2.pth",
    _MINIVISION,
    1_849_453,
    "a5eb02e1843f19b5386b953cc4c9f011c3f985d0ee2bb9819eea9a142099bec0",
)
MINIFASNET_WIDE = WeightFile(
    "4_0_0_80x80_MiniFASNetV1SE.pth",
    _MINIVISION,
    1_856_130,
    "84ee1d37d96894d5e82de5a57df044ef80a58be2b218b5ed7cdfd875ec2f5990",
)
# dlib's weights come inside a Python package.
WEIGHTS = {"sface": (YUNET, SFACE, MINIFASNET_NEAR, MINIFASNET_WIDE), "dlib": ()}
DLIB_RESNET = "face_recognition_models/models/dlib_face_recognition_resnet_model_v1.dat"
FIRST_WEIGHTS = {"sface": "fb143eea07838aa5", "dlib": "55533b28a95800a5"}
"""What made the templates that record no hash."""


@cache
def weights_hash(engine: str) -> str:
    """The start of the SHA-256 of the network that makes this engine's templates."""
    if engine == "sface":
        return SFACE.sha256[:16]  # which `verify_weights` holds the file to
    network = Path(str(distribution("face_recognition_models").locate_file(DLIB_RESNET)))
    return hashlib.sha256(network.read_bytes()).hexdigest()[:16]


def verify_weights(engine: str, folder: Path) -> None:
    wrong = [file.name for file in WEIGHTS[engine] if not file.is_in(folder)]
    if wrong:
        raise WeightsMissing(f"The {engine} engine's weights are missing or damaged in {folder}: {', '.join(wrong)}.")


def fetch_weights(folder: Path, files: Iterable[WeightFile] = WEIGHTS["sface"]) -> None:
    """Download whatever is missing or damaged. A file appears under its name only once it is whole and verified."""
    for file in files:
        if not file.is_in(folder):
            try:
                _download(file, folder)
            except OSError as error:  # which includes every error of `requests`
                cause = error.strerror or type(error).__name__
                raise WeightsMissing(
                    f"Could not fetch {file.name} from {file.source} into {folder}: {cause}."
                ) from error


def _download(file: WeightFile, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder) as scratch,
        requests.get(f"{file.source}/{file.name}", stream=True, timeout=TIMEOUT_SECONDS) as response,
    ):
        if not response.ok:
            raise WeightsMissing(f"{file.source} answered {response.status_code} for {file.name}.")
        partial = Path(scratch, file.name)
        with partial.open("wb") as output:
            for chunk in response.iter_content(1 << 16):
                output.write(chunk)
                if output.tell() > file.size:
                    break
        if not file.is_in(Path(scratch)):
            raise WeightsMissing(f"{file.source} sent a {file.name} with the wrong SHA-256.")
        partial.replace(folder / file.name)
