import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import ImageFile

from proctoring.recognition.vision.depth import SIDE, flash_response
from proctoring.recognition.vision.loading import load_engine
from proctoring.recognition.vision.sface import SFace
from proctoring.recognition.vision.weights import SFACE
from sameface.demo.portraits import COLLINS, photo_of
from tests import needs

PORTRAIT = np.ascontiguousarray(photo_of(COLLINS)[:256, 96:352])


def test_importing_the_pipeline_loads_no_engine_and_no_django():
    code = (
        "import sys, proctoring.recognition.pipeline.capture, proctoring.recognition.pipeline.replay;"
        "print({'openvino', 'dlib', 'django'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=needs.ROOT, text=True).strip() == "set()"


def test_openvino_is_loaded_without_its_telemetry(engine):
    assert not [name for name, module in sys.modules.items() if module and name.startswith("openvino_telemetry")]


def test_an_unknown_engine_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match="sface or dlib"):
        load_engine("haar", tmp_path)


def test_dlib_needs_no_weights_and_knows_a_face_again(tmp_path):
    dlib = load_engine("dlib", tmp_path)
    first, second = (dlib.embed(image, dlib.scan(image)[0]) for image in (PORTRAIT, PORTRAIT // 2))
    assert first @ second > 0.97
    assert not ImageFile.LOAD_TRUNCATED_IMAGES


def test_each_face_in_a_large_picture_is_found_once_whatever_its_size(engine):
    room = np.full((900, 1500, 3), 128, np.uint8)
    room[:, :900] = cv2.resize(PORTRAIT, (900, 900))
    room[:, 900:] = np.tile(cv2.resize(PORTRAIT, (150, 150)), (6, 4, 1))
    largest, *others = engine.detect(room)
    assert len(others) == 24
    assert engine.embed(room, largest) @ engine.embed(room, others[-1]) > 0.7


@pytest.mark.parametrize("shape", [(1, 1), (1, 1920), (1080, 2), (240, 320)])
def test_a_picture_of_any_shape_may_hold_no_face(engine, shape):
    blank = np.zeros((*shape, 3), np.uint8)
    assert engine.scan(blank) == engine.detect(blank) == []


def test_eight_bit_arithmetic_leaves_the_template_as_it_was(engine):
    face = engine.detect(PORTRAIT)[0]
    exact, _ = SFace(needs.model_folder() / SFACE.name, quantised=False).read(face.chip(PORTRAIT))
    assert engine.embed(PORTRAIT, face) @ exact / np.linalg.norm(exact) > 0.985


def test_a_monochrome_camera_gets_no_print_test(engine):
    grey = PORTRAIT[..., :1].repeat(3, axis=2)
    assert engine.liveness(grey, engine.scan(grey)[0]) is None


def test_a_flash_lights_a_flat_picture_evenly_and_a_round_face_unevenly():
    unlit = cv2.resize(PORTRAIT[..., 1], (SIDE, SIDE)) // 2 + 20.0
    y, x = np.ogrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    facing_the_screen = np.clip(1 - 3 * x**2 - y**2, 0, 1)
    flat, solid = (
        flash_response(unlit.astype(np.uint8).tobytes(), (unlit * gain).astype(np.uint8).tobytes())
        for gain in (1.3, 1 + 0.5 * facing_the_screen)
    )
    assert min(flat[0], solid[0]) > 0.15
    assert flat[1] < 0.05 < 0.15 < solid[1]
