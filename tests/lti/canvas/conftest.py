from datetime import timedelta

import pytest

from lti.canvas import client, quiz_apis
from tests.lti.canvas.fake import FakeCanvas
from tests.lti.canvas.school import School, Teacher


@pytest.fixture
def canvas():
    with FakeCanvas() as canvas:
        yield canvas


@pytest.fixture
def school(db, canvas, monkeypatch):
    monkeypatch.setattr(client, "BACK_OFF_SECONDS", (0.01, 0.02, 0.04))
    monkeypatch.setattr(quiz_apis, "LONGEST_REPORT_GAP", timedelta())
    return School.set_up(canvas)


@pytest.fixture
def teacher(school):
    teacher = Teacher(school)
    assert teacher.authorise() == ""
    return teacher


@pytest.fixture(params=["classic", "new"])
def kind(request):
    return request.param
