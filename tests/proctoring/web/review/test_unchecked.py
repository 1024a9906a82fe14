"""An attempt with no check stays on somebody's list, and in their digest, until a person has dealt with it."""

from datetime import timedelta

import pytest
from django.db.models import F

from proctoring.attempts.models import Attempt, Basis
from proctoring.attempts.results import lock
from proctoring.people.groups import GroupLimit, set_groups
from proctoring.people.models import Role
from proctoring.review.models import Case, Digest
from proctoring.review.tasks import send_digests
from proctoring.workflows.roster import note_staff
from proctoring.workflows.vouching import confirm_sittings
from tests.kit.rows import a_course, a_person, an_attempt, an_exam


@pytest.fixture
def next_day(settings, mailoutbox):
    """Sends the digests of a day later, and returns them."""
    settings.SAMEFACE_SENDS_EMAIL = True

    def run():
        day = timedelta(hours=25)
        Digest.objects.update(sent_at=F("sent_at") - day)
        Case.objects.update(changed_at=F("changed_at") - day)
        Attempt.objects.update(ended_at=F("ended_at") - day)
        mailoutbox.clear()
        send_digests()
        send_digests()
        return list(mailoutbox)

    return run


def instructor(office, email, limit=None):
    person = a_person(office.course, Role.INSTRUCTOR, email=email)
    note_staff(office.course, person, Role.INSTRUCTOR, limit or GroupLimit())
    return person


def test_an_officer_hears_of_it_every_day_until_it_is_decided_or_confirmed(office, next_day):
    office.another_officer(email="officer@example.org")
    teacher = instructor(office, "teacher@example.org")
    declined, blind = (an_attempt(office.exam, basis=basis) for basis in (Basis.DECLINED, Basis.NO_CAMERA))
    seldom_seen = an_attempt(office.exam, "u" * 100)
    assert set(office.listed(show="unchecked")) == {declined, blind}
    assert set(office.listed(show="incomplete")) == {declined, blind, seldom_seen}
    for _ in range(2):
        [digest] = next_day()
        assert (digest.to, "Unchecked: 2" in digest.body) == (["officer@example.org"], True)
    office.decide("cleared", attempt=declined)
    assert "Unchecked: 1" in next_day()[0].body
    confirm_sittings(lock(blind.pk), teacher, "On a call")
    assert (next_day(), office.listed(show="unchecked")) == ([], [])


def test_with_no_officer_to_write_to_the_instructors_hear_of_their_own_students(office, next_day):
    instructor(office, "all@example.org")
    instructor(office, "other-group@example.org", GroupLimit(["b"]))
    attempt = an_attempt(office.exam, basis=Basis.DECLINED)
    set_groups(office.course, {attempt.person_id: ["a"]})
    for _ in range(2):
        [digest] = next_day()
        assert (digest.to, "A course, A quiz: 1" in digest.body) == (["all@example.org"], True)
        assert attempt.person.name not in digest.body


def test_a_flag_takes_no_attempt_off_the_list_or_out_of_the_digest(office, next_day):
    instructor(office, "teacher@example.org")
    flagged = an_attempt(office.exam, basis=Basis.CHECKS_FAILED, incidents=[("absent", 10, 70)])
    assert (flagged.result, office.listed(show="unchecked")) == ("flagged", [flagged])
    assert [digest.to for digest in next_day()] == [["teacher@example.org"]]
    office.another_officer(email="officer@example.org")
    for _ in range(2):
        assert [digest.to for digest in next_day()] == [["officer@example.org"]]


def test_an_officer_who_also_teaches_gets_one_mail_about_both(office, next_day):
    taught = an_exam(a_course(office.course.platform, title="Zoology"))
    both = a_person(taught.course, Role.INSTRUCTOR, email="both@example.org")
    both.grants.create(kind="officer", course=office.course)
    for exam in (office.exam, taught, taught):
        an_attempt(exam, basis=Basis.DECLINED)
    for _ in range(2):
        [digest] = next_day()
        assert ("Unchecked: 1" in digest.body, "Zoology, A quiz: 2" in digest.body) == (True, True)


def test_instructors_hear_of_an_unchecked_attempt_that_is_the_only_officers_own(office, next_day):
    officer = office.another_officer(email="officer@example.org")
    instructor(office, "teacher@example.org")
    an_attempt(office.exam, basis=Basis.DECLINED)
    an_attempt(office.exam, basis=Basis.DECLINED, person=officer.person)
    bodies = {mail.to[0]: mail.body for mail in next_day()}
    assert "Unchecked: 1" in bodies["officer@example.org"]
    assert f"{office.exam.title}: 1" in bodies["teacher@example.org"]
