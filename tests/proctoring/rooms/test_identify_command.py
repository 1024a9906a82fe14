import io
import json
import shutil

import cv2
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from sameface.management.commands import identify as command
from tests import needs


@pytest.fixture
def people():
    return sorted(needs.shared_faces().glob("london/*/"))[:4]


@pytest.fixture
def gallery(tmp_path, people, engine, monkeypatch):
    monkeypatch.setattr(command, "load_engine", lambda *_: engine)
    for name, person in zip(["first", "Zoë second"], people, strict=False):
        (tmp_path / "gallery" / name).mkdir(parents=True)
        shutil.copy(person / "neutral_front.jpg", tmp_path / "gallery" / name / "A.JPG")
    return tmp_path / "gallery"


def row_of(*people):
    return np.hstack([cv2.resize(cv2.imread(str(person / "smiling_front.jpg")), (240, 240)) for person in people])


def photo(path, *people):
    cv2.imwrite(str(path), row_of(*people))
    return path


def identify(*arguments):
    """No test here may use the database, so neither does the command."""
    out, err = io.StringIO(), io.StringIO()
    call_command("identify", *arguments, stdout=out, stderr=err)
    return [json.loads(line) for line in out.getvalue().splitlines()], err.getvalue()


def test_each_face_of_a_photo_gets_a_line_and_a_label(gallery, people, tmp_path):
    copy = tmp_path / "labelled.png"
    lines, warnings = identify(gallery, photo(tmp_path / "room.png", *people[:3]), "--labelled", copy)
    assert [(line["at"], line["name"]) for line in lines] == [(0, "first"), (0, "Zoë second"), (0, None)]
    assert list(lines[0]) == ["at", "box", "name", "score"]
    left, top, width, height = lines[1]["box"]
    assert 240 < left < 360 < left + width < 480
    assert cv2.imread(str(copy))[top + height // 2, left].tolist() == [168, 255, 93]
    assert not warnings


def test_a_video_is_looked_at_once_a_second_and_copied_whole(gallery, people, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "in.AVI"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (240, 240))
    for person in people[:3]:
        for _ in range(5):
            video.write(row_of(person))
    video.release()
    lines, _ = identify(gallery, tmp_path / "in.AVI", "--labelled", tmp_path / "out.mp4")
    assert [(line["at"], line["name"]) for line in lines] == [(0, "first"), (1, "Zoë second"), (2, None)]
    assert len(identify(gallery, tmp_path / "out.mp4", "--every", "0")[0]) == 15


def test_gallery_photos_with_no_face_or_several_are_warned_about_and_left_out(gallery, people, tmp_path):
    photo(gallery / "first" / "group.jpg", people[2], people[3])
    cv2.imwrite(str(gallery / "first" / "wall.jpg"), np.full((99, 99, 3), 128, np.uint8))
    for junk in ("notes.txt", ".DS_Store", "Thumbs.db"):
        (gallery / "first" / junk).write_text("x")
    lines, warnings = identify(gallery, photo(tmp_path / "room.png", *people))
    assert [line["name"] for line in lines] == ["first", "Zoë second", None, None]
    several, text, none = warnings.splitlines()
    assert "group.jpg: several faces" in several
    assert "notes.txt" in text
    assert "wall.jpg: no face" in none


def test_distances_are_nought_to_oneself_and_the_same_both_ways(gallery):
    second, first = (line["distances"] for line in identify(gallery, "--distances")[0])
    assert first["first"] == second["Zoë second"] == 0
    assert first["Zoë second"] == second["first"] > 0.5


def test_an_unknown_face_is_added_only_when_it_is_clear_which(gallery, people, tmp_path):
    room = photo(tmp_path / "room.png", *people)
    with pytest.raises(CommandError, match="--face"):
        identify(gallery, room, "--add", "new")
    identify(gallery, room, "--add", "fourth", "--face", "4")
    identify(gallery, room, "--add", "third")
    lines, warnings = identify(gallery, room)
    assert [line["name"] for line in lines] == ["first", "Zoë second", "third", "fourth"]
    assert not warnings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a photo"),
        (["missing.jpg"], "No such file"),
        (["text.jpg"], "not a JPEG"),
        (["text.mp4"], "video is damaged"),
        (["room.png", "--add", "../outside"], "plain name"),
        (["room.png", "--labelled", "room.png"], "replace the original"),
        (["room.png", "--labelled", "copy.mp4"], "must end in"),
        (["room.png", "--every", "-1"], "number of seconds"),
    ],
)
def test_bad_input_is_explained(gallery, people, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    photo(tmp_path / "room.png", people[0])
    for name in ("text.jpg", "text.mp4"):
        (tmp_path / name).write_text("text")
    with pytest.raises(CommandError, match=message):
        identify(gallery, *arguments)
