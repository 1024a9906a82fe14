import pytest
from django.urls import reverse
from django.utils import timezone

from proctoring.audit.changes import Change, changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in
from tests.stored_data.lives import an_officer, days_later

pytestmark = pytest.mark.django_db


def test_the_log_is_searched_by_person_action_attempt_and_day():
    course, client = a_course(), administrator_client()
    officer, student = an_officer(course, name="Olga"), a_person(course, name="<b>Sam</b>", student_number="007")
    attempt = an_attempt(an_exam(course), person=student)
    record(officer, Action.VIEWED_FACE, attempt, subject=student, detail="first")
    record(client.account, Action.GRANTED, subject=officer, detail="second")
    with days_later(-10):
        record(None, Action.ERASED, platform=course.platform, detail="third")

    def found(**query):
        return [entry.detail for entry in client.get(reverse("review:whole-audit"), query).context["page"]]

    today = timezone.localdate()
    assert found() == ["second", "first", "third"]
    assert found(by="olga") == found(about="007") == found(about=str(attempt.pk)) == ["first"]
    assert found(by=client.account.username) == found(action="granted") == ["second"]
    assert found(first=today, last=today) == ["second", "first"]
    assert found(first="never", by="olga") == found(about="\0", by="olga") == ["first"]
    assert "has been left out" in client.get(reverse("review:whole-audit"), {"first": "never"}).text
    assert "&lt;b&gt;Sam" in client.get(reverse("review:whole-audit")).text


def test_an_officer_sees_their_own_platform_and_an_erased_person_as_a_number(django_assert_max_num_queries):
    course = a_course()
    officer, student = an_officer(course), a_person(course)
    for _ in range(20):
        record(officer, Action.VIEWED_FACE, subject=student)
    record(None, Action.ERASED, platform=a_course().platform, detail="abroad")
    number, client = student.pk, signed_in(officer)
    student.delete()
    with django_assert_max_num_queries(10):
        page = client.get(reverse("review:audit")).text
    assert (page.count(f"Erased person {number}<"), "abroad" in page) == (20, False)


def test_an_entry_names_its_target_and_gives_old_and_new_values_in_words():
    course = a_course()
    exam, platform = an_exam(course, title="<i>Final</i>"), course.platform
    changes = [*changes_to(platform, presence_only=True, name=platform.name), Change("Origins", [], ["a", "b"])]
    record(None, Action.CHANGED_SETTINGS, exam, platform=platform, changes=changes)
    exam.delete()
    page = administrator_client().get(reverse("review:whole-audit")).text
    assert "Exam: &lt;i&gt;Final" in page
    assert "Presence only: from off to on" in page
    assert "Origins: from none to a, b" in page
    assert "Name:" not in page
