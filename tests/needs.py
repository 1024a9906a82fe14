"""What some tests need from outside the project. Without it they skip, except in CI, where they fail."""

import os
import shutil
from pathlib import Path

import pytest

from proctoring.recognition.vision.weights import WeightsMissing, verify_weights

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"NOT RUN: needs {what}")


def shared_faces():
    folder = Path(os.environ.get("SAMEFACE_TEST_FACES", SHARED / "faces"))
    return folder if folder.is_dir() else missing("the public face sets, in SAMEFACE_TEST_FACES")


def model_folder():
    for folder in filter(None, [os.environ.get("SAMEFACE_MODELS"), SHARED / "models", ROOT / ".var/models"]):
        try:
            verify_weights("sface", Path(folder))
        except WeightsMissing:
            continue
        return Path(folder).resolve()
    return missing("the sface weights: run `manage.py models`")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} on the PATH")
