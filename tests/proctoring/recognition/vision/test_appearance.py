"""The shares of strangers that the policy states, and on which its carrying rests."""

from itertools import combinations

import cv2
import numpy as np
import pytest

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.vision.appearance import appearance, resemblance
from proctoring.recognition.vision.images import as_live_frame, decode_frame
from tests import needs


@pytest.mark.parametrize(("pose", "most_steady"), [("neutral_front", 0.05), ("neutral_left_3quarter", 0.12)])
def test_few_strangers_who_are_posed_and_lit_alike_pass_for_a_steady_face(engine, pose, most_steady):
    paths = sorted(needs.shared_faces().glob(f"london/*/{pose}.jpg"))
    frames = [decode_frame(as_live_frame(cv2.imread(str(path)))) for path in paths]
    faces = [appearance(frame, engine.scan(frame)[0].alignment) for frame in frames]
    alike = np.array([resemblance(*pair) for pair in combinations(faces, 2)])
    still, steady = (np.mean(alike >= each.least_resemblance) for each in DEFAULT_POLICY.tracking.carries[:2])
    assert len(alike) > 1000
    assert still < 0.01
    assert steady < most_steady
