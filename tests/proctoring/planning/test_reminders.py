from datetime import timedelta
from smtplib import SMTPException

import pytest
from django.db.models import F
from django.urls import reverse

from lti.models import Registration
from proctoring.audit.models import Action, Entry
from proctoring.people import mail
from proctoring.people.models import Branding, Role
from proctoring.planning import reminders
from proctoring.planning.models import Reminder
from proctoring.planning.readiness import note_practice
from proctoring.planning.tasks import send_reminders
from proctoring.privacy.models import Request
from proctoring.workflows import erasure
from proctoring.workflows.roster import note_person, note_role
from tests.kit.rows import a_course, an_attempt, an_exam
from tests.stored_data.lives import days_later


@pytest.fixture
def sent(mailoutbox):
    """Runs the job, and gives everybody who has been written to so far."""

    def run():
        send_reminders()
        return sorted(message.to[0].partition("@")[0] for message in mailoutbox)

    return run


def set_days(office, days):
    return office.client.post(reverse("teaching:reminder-days"), {"days": days}, follow=True)


def test_only_those_with_something_to_do_are_reminded(office, sent):
    office.student("new")
    office.student("rusty", "consented", "confirmed")
    office.student("ready", "consented", "enrolled", "practised")
    office.student("exempt").accommodations.create(allowance="on_campus")
    office.student("twin", same_as=office.student("declined", "declined"))
    office.answer(office.student("withdrew", "consented"), False)
    an_attempt(office.exam, person=office.student("sat"))
    office.student("nowhere", email="")
    assert "Remind 2 students" in office.page().text
    assert "2 students will be reminded" in office.remind().text
    assert (office.listed(reminder="waiting"), office.listed(reminder="sent")) == (["new", "rusty"], [])
    assert sent() == office.listed(reminder="sent") == ["new", "rusty"]
    assert office.listed(reminder="no_address") == ["nowhere"]
    logged = Entry.objects.filter(action__in=[Action.ASKED_TO_REMIND, Action.REMINDED]).order_by("pk")
    assert [(it.detail, it.actor is not None) for it in logged] == [("2 students", True), ("2 emails", False)]


def test_nobody_is_reminded_twice_by_two_clicks_or_by_hand_and_then_automatically(office, sent):
    office.exam = office.exam_in(20)
    office.student("a")
    office.remind()
    assert "Nobody is left" in office.remind().text
    assert sent() == ["a"]
    office.remind()
    set_days(office, 30)
    with days_later(10):
        assert sent() == ["a"]


def test_a_second_worker_leaves_alone_what_the_first_is_sending(office, sent, monkeypatch):
    def send_slowly(*message):
        monkeypatch.undo()
        assert office.listed(reminder="unsure") == ["a"]
        office.remind()
        send_reminders()
        return mail.send(*message)

    office.student("a")
    office.remind()
    monkeypatch.setattr(reminders, "send", send_slowly)
    assert sent() == ["a"]


def test_linked_accounts_get_one_email_even_if_they_are_linked_later(office, sent):
    first, other = office.student("a"), office.student("a")
    office.student("b", same_as=office.student("b"))
    assert "3 students will be reminded" in office.remind().text
    other.same_as = first
    other.save()
    assert sent() == ["a", "b"]
    assert len(office.listed(reminder="sent")) == 4


def test_five_exams_in_a_week_make_one_email_and_a_far_one_gets_its_own(office, sent, mailoutbox):
    student = office.student("a")
    for days in (4, 5, 6, 7, 40):
        exam = office.exam_in(days, a_course(office.platform), title=f"Paper {days}")
        note_role(exam.course, student, Role.STUDENT)
    set_days(office, 3)
    for day in range(8):
        with days_later(day):
            assert sent() == ["a"]
    assert mailoutbox[0].body.count("- Paper") == 4
    with days_later(38):
        assert sent() == ["a", "a"]
    assert "Paper 40" in mailoutbox[1].subject


def test_an_exam_that_is_added_waits_for_a_quiet_week(office, sent):
    office.student("a")
    set_days(office, 14)
    sent()
    added = office.exam_in(10)
    assert sent() == office.listed(added, reminder="lately") == ["a"]
    with days_later(8):
        assert sent() == ["a", "a"]


def test_nothing_goes_by_itself_until_the_days_are_set_and_reached(office, sent):
    office.student("a")
    an_exam(office.course)
    assert sent() == []
    for days in ("0", "31", "soon"):
        assert set_days(office, days).context["form"].errors
    set_days(office, 2)
    assert sent() == []
    assert "reminded 3 days before" in set_days(office, 3).text
    assert sent() == ["a"]
    assert Entry.objects.filter(action=Action.CHANGED_SETTINGS).last().changes[0]["new"] == "3"
    assert "They are off" in set_days(office, "").text


def test_what_changes_before_the_email_goes_is_heeded(office, sent):
    no, exempt, left = (office.student(name) for name in ("no", "exempt", "left"))
    ready = office.student("ready", "consented", "enrolled")
    office.remind()
    office.answer(no, False)
    exempt.accommodations.create(allowance="no_biometrics")
    left.memberships.all().delete()
    note_practice(ready.pk)
    assert sent() == []
    assert not Reminder.objects.exists()


def test_a_failed_send_is_shown_as_that_holds_nobody_up_and_is_tried_again(office, sent, monkeypatch):
    def refuse_a(subject, body, sender, to, real=mail.send_mail):
        if to == ["a@example.org"]:
            raise SMTPException
        return real(subject, body, sender, to)

    office.student("a"), office.student("b")
    office.remind()
    monkeypatch.setattr(mail, "send_mail", refuse_a)
    assert sent() == office.listed(reminder="sent") == ["b"]
    assert office.listed(reminder="failed") == ["a"]
    monkeypatch.undo()
    assert sent() == ["b"]
    Reminder.objects.update(failed_at=F("failed_at") - timedelta(minutes=16))
    assert sent() == office.listed(reminder="sent") == ["a", "b"]


def test_without_a_mail_server_nothing_is_claimed(office, settings, sent):
    settings.SAMEFACE_SENDS_EMAIL = False
    office.student("a")
    set_days(office, 5)
    assert "Nothing was sent" in office.remind().text
    assert sent() == []
    assert not Reminder.objects.exists()


@pytest.mark.parametrize(
    ("product", "way"), [("moodle", "“Practise the identity check”"), ("canvas", "Open Sameface from the course")]
)
def test_the_email_says_when_and_how_in_the_students_own_lms(office, sent, mailoutbox, settings, product, way):
    settings.TIME_ZONE = "Asia/Tokyo"
    Registration.objects.create(platform=office.platform, product=product)
    Branding.objects.create(platform=office.platform, support="help@example.org")
    office.student("a")
    office.remind(office.exam_in(2, title="Q&A <1>\nBcc: x"))
    sent()
    [message] = mailoutbox
    assert message.subject.endswith("Q&A <1> Bcc: x")
    assert [
        words for words in (way, "Q&A <1>", "JST", "not enrolled", "help@example.org") if words not in message.body
    ] == []


def test_an_erasure_forgets_a_reminder_so_a_student_who_is_listed_again_can_get_another(office, sent):
    student = office.student("new")
    office.remind()
    assert sent() == ["new"]
    erasure.ask(student, Request.Kind.ERASURE, student)
    assert not Reminder.objects.exists()
    note_role(office.course, note_person(office.platform, student.subject, "new", student.email), Role.STUDENT)
    assert "unless their data is erased" in office.remind().text
    assert sent() == ["new", "new"]


def test_an_exam_that_closed_while_the_page_was_open_stops_no_other_reminder(office, sent):
    office.student("new")
    closed = office.exam_in(-1)
    page = office.client.post(reverse("teaching:remind"), {"exam": closed.pk, "alone": ""}, follow=True)
    assert "Nobody is left to remind." in page.text
    assert "1 student will be reminded." in office.remind(closed, office.exam).text
    assert (sent(), Reminder.objects.get().exam) == (["new"], office.exam)
