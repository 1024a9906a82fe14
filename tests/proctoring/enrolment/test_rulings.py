import pytest
from django.urls import reverse

from proctoring.attempts.models import Cause, Result
from proctoring.audit.models import Action, Entry
from proctoring.enrolment.galleries import AlreadyEnrolled, usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Grant
from proctoring.recognition.judging.gallery import Gallery
from proctoring.vault import files
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.rulings import NotDone, link_accounts, state_of, unlink_account
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db
GALLERY = Gallery("sface", ())


class Scene:
    def __init__(self):
        self.course = a_course()
        self.student, self.officer = a_person(self.course), a_person(self.course, None, Grant.Kind.OFFICER)
        self.enrolment = enrol(self.student, GALLERY, b"portrait")
        self.attempt = an_attempt(an_exam(self.course), person=self.student, enrolment=self.enrolment)
        self.client = signed_in(self.officer)

    def rule(self, action, state=None):
        self.enrolment.refresh_from_db()
        form = {"action": action, "state": state or state_of(self.enrolment)}
        page = self.client.post(reverse("review:enrolment", args=[self.enrolment.pk]), form, follow=True)
        for row in (self.enrolment, self.attempt):
            row.refresh_from_db()
        return page.text

    def ask(self):
        return signed_in(self.student).post(reverse("student:enrolment"), follow=True).text


@pytest.fixture
def scene():
    return Scene()


def test_confirming_changes_what_past_attempts_read_and_is_on_the_record(scene):
    assert "not confirmed" in scene.attempt.qualification
    assert "No enrolment is waiting" in scene.rule("confirm")
    assert (scene.attempt.qualification, scene.enrolment.ruled_by) == ("Same person throughout", scene.officer)
    entry = Entry.objects.get(action=Action.RULED_ON_ENROLMENT)
    assert (entry.actor, entry.subject, entry.changes) == (
        scene.officer,
        scene.student,
        [{"label": "Status", "old": "Not confirmed", "new": "Confirmed"}],
    )


def test_rejecting_retires_the_enrolment_and_reopens_its_attempts_until_it_is_taken_back(scene):
    scene.rule("reject")
    assert (scene.attempt.result, scene.attempt.cause) == (Result.INCOMPLETE, Cause.ENROLMENT_REJECTED)
    newer = enrol(scene.student, GALLERY, b"portrait")
    assert newer.follows == Enrolment.Follows.REJECTION
    scene.rule("confirm")
    assert (scene.attempt.result, usable_enrolment(scene.student)) == (Result.CLEAR, newer)


def test_a_ruling_on_what_a_colleague_has_just_changed_is_not_saved(scene):
    seen = state_of(scene.enrolment)
    scene.rule("reject")
    assert "changed while you were looking" in scene.rule("confirm", seen)
    assert scene.enrolment.status == Enrolment.Status.REJECTED


def test_a_student_enrols_again_only_once_staff_agree_and_old_attempts_keep_the_old_reference(scene):
    assert "has not asked" in scene.rule("allow")
    assert "You have asked" in scene.ask()
    scene.rule("decline")
    assert "Staff declined" in signed_in(scene.student).get(reverse("student:enrolment")).text
    scene.ask()
    with pytest.raises(AlreadyEnrolled):
        enrol(scene.student, GALLERY, b"stand-in")
    scene.rule("allow")
    newer = enrol(scene.student, GALLERY, b"new looks")
    assert (newer.follows, newer.status) == (Enrolment.Follows.RENEWAL, Enrolment.Status.UNCONFIRMED)
    assert (scene.attempt.enrolment, scene.attempt.result) == (scene.enrolment, Result.CLEAR)
    assert scene.enrolment.gallery


def test_each_view_of_a_face_is_logged_and_never_cached(scene):
    for _ in range(2):
        response = scene.client.get(reverse("review:enrolment-picture", args=[scene.enrolment.pk]))
    assert (response.content, response["Cache-Control"]) == (b"portrait", "no-store, private")
    assert Entry.objects.filter(action=Action.VIEWED_FACE, actor=scene.officer, subject=scene.student).count() == 2


def test_a_face_is_for_our_pages_alone_and_is_not_found_once_its_file_is_gone(scene):
    url = reverse("review:enrolment-picture", args=[scene.enrolment.pk])
    assert scene.client.get(url)["Cross-Origin-Resource-Policy"] == "same-origin"
    files.delete(scene.enrolment.portrait)
    assert (scene.client.get(url).status_code, Entry.objects.filter(action=Action.VIEWED_FACE).count()) == (404, 1)


def test_nobody_rules_on_their_own_enrolment(scene):
    own = enrol(scene.officer, GALLERY, b"portrait")
    assert scene.client.get(reverse("review:enrolment", args=[own.pk])).status_code == 404


def test_a_linked_account_uses_the_main_ones_enrolment_until_it_is_unlinked(scene):
    second, third = a_person(scene.course), a_person(scene.course)
    with pytest.raises(NotDone, match="make that the main one"):
        link_accounts(scene.officer, second, scene.student)
    link_accounts(scene.officer, scene.student, second)
    for main, other in [(second, third), (third, second), (third, third), (third, scene.officer)]:
        with pytest.raises(NotDone):
            link_accounts(scene.officer, main, other)
    second.refresh_from_db()
    assert usable_enrolment(second) == scene.enrolment
    unlink_account(scene.officer, second)
    second.refresh_from_db()
    assert usable_enrolment(second) is None
    assert Entry.objects.filter(subject=second).count() == 2


def test_an_account_of_another_platform_cannot_be_linked(scene):
    stranger = a_person(a_course())
    scene.client.post(reverse("review:accounts"), {"main": scene.student.pk, "other": stranger.pk})
    assert not scene.student.other_accounts.exists()


def test_a_student_with_no_biometrics_is_not_asked_to_enrol():
    student = a_person(a_course())
    student.accommodations.create(allowance="no_biometrics")
    page = signed_in(student).get(reverse("student:enrolment")).text
    assert ("you need not enrol" in page, ">Enrol<" in page) == (True, False)
