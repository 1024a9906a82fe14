"""Admitting a student by their picture."""

import re

import pytest
from django.urls import reverse

from proctoring.attempts.models import Exam, Snapshot
from proctoring.audit.models import Action, Entry
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Role
from proctoring.recognition.vision.images import as_live_frame, read_photo
from proctoring.vault import files
from proctoring.workflows.snapshots import sweep_snapshots
from tests.kit.pages import Page
from tests.kit.rows import signed_in
from tests.kit.sitter import STAND_IN, STUDENT, portrait_of


@pytest.fixture
def jpeg():
    return as_live_frame(read_photo(portrait_of(STAND_IN)))


@pytest.fixture
def page(sitter):
    Exam.objects.update(waits_for_staff=True)
    return Page(sitter.attempt)


def test_staff_see_the_picture_beside_those_on_file_and_it_goes_once_they_admit(
    sitter, page, jpeg, django_capture_on_commit_callbacks
):
    sitter.answers().enrols()
    photos = sitter.person.platform.official_photos
    photos.create(student_number=sitter.person.student_number, image=files.save(portrait_of(STUDENT)))
    page.polls()
    assert page.sends(jpeg).json() == {"kept": True}
    name, officer, board = Snapshot.objects.get().image, signed_in(sitter.officer), reverse("teaching:boards")
    assert "See picture" not in signed_in(sitter.instructor, sitter.exam.course, Role.INSTRUCTOR).get(board).text

    look = officer.get(re.search(r'href="([^"]+)">See picture', officer.get(board).text)[1])
    sources = re.findall(r'<img src="(/boards/[^"]+)"', look.text)
    shown = [officer.get(source).content for source in sources]
    assert shown == [jpeg, portrait_of(STUDENT), files.read(Enrolment.objects.get().portrait)]
    assert Entry.objects.filter(action=Action.VIEWED_FACE, actor=sitter.officer, subject=sitter.person).count() == 3

    with django_capture_on_commit_callbacks(execute=True):
        officer.post(board, {"one": str(look.context["row"].offer)})
    assert (sitter.sitting.device, Snapshot.objects.count()) == (page.device, 0)
    with pytest.raises(FileNotFoundError):
        files.read(name)
    assert [officer.get(source).status_code for source in sources] == [404] * 3


def test_one_picture_is_kept_from_a_student_who_declined_and_only_while_they_wait(sitter, page, jpeg):
    sitter.answers(False)
    assert page.sends(jpeg).json() == {"kept": False}
    page.polls()
    assert [page.sends(bad).status_code for bad in (b"", jpeg[:900], jpeg[:-2] + bytes(600_000))] == [400] * 3
    assert [page.sends(jpeg).json()["kept"] for _ in range(2)] == [True, False]
    sitter.waits(3)
    assert page.sends(jpeg).json() == {"kept": True}
    sweep_snapshots()
    assert (Snapshot.objects.count(), Enrolment.objects.count(), sitter.attempt.checks.count()) == (1, 0, 0)
    sitter.waits(30)
    sweep_snapshots()
    assert not Snapshot.objects.exists()

    Exam.objects.update(waits_for_staff=False)
    page.polls()
    assert page.sends(jpeg).json() == {"kept": False}
