import json

import cv2
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from sameface.demo.portraits import COLLINS, HOPPER, photo_of
from tests import needs
from tests.kit.webcam import expose, place

HONEST = {"id": "honest", "enrolment": ["a0.jpg"], "frames": [f"a{n}.jpg" for n in range(1, 7)]}


@pytest.fixture
def attempts(tmp_path, settings):
    """Writes lines beside a few frames of two portraits, a and b."""
    settings.SAMEFACE_MODELS = tmp_path
    dice = np.random.default_rng(0)
    for name, still in (("a", np.ascontiguousarray(photo_of(COLLINS)[:256, 96:352])), ("b", photo_of(HOPPER))):
        for number in range(7):
            cv2.imwrite(str(tmp_path / f"{name}{number}.jpg"), expose(place(still, dice), dice))

    def write(*lines):
        text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\r\n" for line in lines)
        (tmp_path / "attempts.jsonl").write_text(text, encoding="utf-8-sig")
        return str(tmp_path / "attempts.jsonl")

    return write


@pytest.mark.parametrize("name", ["sface", "dlib"])
def test_each_attempt_gets_a_line_in_order(attempts, settings, capsys, name):
    if name == "sface":
        settings.SAMEFACE_MODELS = needs.model_folder()
    swap = HONEST | {"id": "swap", "frames": ["a1.jpg", "a2.jpg", "b0.jpg", "b1.jpg", "b2.jpg", "b3.jpg"]}
    call_command("replay", attempts(HONEST, "", swap), "--engine", name, "--every-frame")
    output = capsys.readouterr()
    honest, swapped = map(json.loads, output.out.splitlines())
    assert (honest["outcomes"], honest["incidents"], honest["recognitions"]) == (["match"] * 6, [], 6)
    assert [each["kind"] for each in swapped["incidents"]] == ["different_person"]
    assert "2/2" in output.err


def test_bad_lines_and_images_are_reported_with_their_place_and_the_rest_still_run(attempts, capsys):
    lines = "{oops", {"id": "x", "frames": []}, HONEST | {"frames": ["a1.jpg", "gone.jpg"]}, HONEST | {"enrolment": []}
    with pytest.raises(CommandError, match="3 of 4 lines"):
        call_command("replay", attempts(*lines), "--engine", "dlib")
    output = capsys.readouterr()
    for place_and_cause in (
        "jsonl:1: not JSON",
        'jsonl:2: "enrolment"',
        "jsonl:3: frames[1]: ",
        "gone.jpg: No such file",
    ):
        assert place_and_cause in output.err
    gappy, unenrolled = map(json.loads, output.out.splitlines())
    assert gappy["outcomes"] == ["match", "error"]
    assert (unenrolled["enrolled"], unenrolled["outcomes"], bool(unenrolled["reason"])) == (False, [], True)


def test_a_black_frame_is_a_gap_and_a_still_with_noise_is_listed_for_a_second_look(attempts, tmp_path, capsys):
    still, dice = cv2.imread(str(tmp_path / "a1.jpg")), np.random.default_rng(0)
    for number, frame in enumerate([np.zeros_like(still)] + [still] * 50):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), expose(frame, dice))
    call_command("replay", attempts(HONEST | {"frames": [f"{n}.jpg" for n in range(51)]}), "--engine", "dlib")
    result = json.loads(capsys.readouterr().out)
    assert (result["outcomes"][:2], result["incidents"]) == (["gap", "match"], [])
    [asked], [doubt] = result["second_looks"], result["doubts"]
    assert (doubt["kind"], asked - doubt["since"]) == ("motionless", 44)


def test_missing_weights_name_the_command_that_fetches_them(attempts):
    with pytest.raises(CommandError, match="sameface models"):
        call_command("replay", attempts(HONEST), "--engine", "sface")
