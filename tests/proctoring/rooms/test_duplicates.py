import pytest
from django.urls import reverse

from proctoring.attempts.models import Allowance
from proctoring.audit.models import Action, Entry
from proctoring.enrolment.consent import has_consented
from proctoring.people.models import Grant
from proctoring.rooms import tasks
from proctoring.rooms.models import LikelyPair, Search
from proctoring.workflows.consent import notice_in_force
from tests.kit.administrator import administrator_client
from tests.kit.forms import hidden_fields
from tests.kit.rows import a_course, a_person, signed_in
from tests.proctoring.rooms.scenes import a_searching_course, agree, an_enrolled_student, gallery, like, template

pytestmark = pytest.mark.django_db
FACE = template(1)


def two_accounts(course, other_course=None):
    return an_enrolled_student(course, gallery(FACE)), an_enrolled_student(
        other_course or course, gallery(like(FACE, 0.75))
    )


def found():
    tasks.sweep()
    return [(pair.older.person, pair.newer.person) for pair in LikelyPair.objects.all()]


def test_enrolling_finds_the_same_face_under_another_account(django_capture_on_commit_callbacks):
    course = a_searching_course()
    with django_capture_on_commit_callbacks(execute=True):
        an_enrolled_student(course, gallery(like(FACE, 0.45, seed=3)))
        first, second = two_accounts(course)
    assert LikelyPair.objects.get().score == pytest.approx(0.75, abs=0.01)
    assert found() == [(first, second)]


def test_nothing_is_searched_until_the_switch_is_on_and_both_students_have_agreed_to_a_notice_that_names_it():
    course = a_course()
    first, second = two_accounts(course)
    assert found() == []
    assert "other accounts" not in notice_in_force(course.platform).text

    administrator_client().post(
        reverse("administration:platform", args=[course.platform_id]), {"change": "searches", "duplicate_search": "on"}
    )
    text = notice_in_force(course.platform).text
    assert "other accounts" in text
    assert "photos of the room" not in text
    assert not has_consented(first)
    agree(second)
    assert found() == []
    assert not Search.objects.filter(enrolment__person=first).exists()
    agree(first)
    assert found() == [(first, second)]


@pytest.mark.parametrize("change", ["withdraws", "no biometrics", "joined accounts", "presence only"])
def test_a_face_leaves_the_index_that_already_holds_it(change):
    course = a_searching_course()
    first = an_enrolled_student(course, gallery(FACE))
    tasks.sweep()
    second = an_enrolled_student(course, gallery(FACE))
    if change == "withdraws":
        agree(first, given=False)
    elif change == "no biometrics":
        first.accommodations.create(allowance=Allowance.NO_BIOMETRICS)
    elif change == "joined accounts":
        first.same_as = second
        first.save()
    else:
        course.platform.presence_only = True
        course.platform.save()
    assert found() == []


def test_platforms_are_never_compared():
    two_accounts(a_searching_course(), a_searching_course())
    assert found() == []


def test_an_officer_sees_both_pictures_on_the_record_and_rules_with_a_reason():
    course = a_searching_course()
    first, second = two_accounts(course)
    found()
    pair, officer = LikelyPair.objects.get(), signed_in(a_person(course, None, Grant.Kind.OFFICER))
    assert first.name in officer.get(reverse("review:pairs")).text
    assert officer.get(reverse("review:pair-portrait", args=[pair.pk, pair.newer_id])).content == b"a portrait"
    assert Entry.objects.get(action=Action.VIEWED_FACE).subject == second

    url = reverse("review:pair", args=[pair.pk])
    assert "required" in officer.post(url, {"ruling": "different"}).text
    officer.post(url, {"ruling": "different", "reason": "Twins"})
    assert LikelyPair.objects.values_list("ruling", "reason").get() == ("different", "Twins")


def test_a_pair_is_hidden_from_an_officer_who_is_in_it_or_has_only_one_of_its_courses():
    course = a_searching_course()
    first, _ = two_accounts(course, a_course(course.platform))
    found()
    Grant.objects.create(person=first, kind=Grant.Kind.OFFICER)
    narrow = Grant.objects.create(person=a_person(course, None), kind=Grant.Kind.OFFICER, course=course).person
    for officer in (first, narrow):
        assert signed_in(officer).get(reverse("review:pair", args=[LikelyPair.objects.get().pk])).status_code == 404


@pytest.mark.parametrize("link", ["officer to student", "student to officer", "both to a third"])
def test_an_officer_cannot_rule_on_a_pair_that_holds_an_account_linked_to_their_own(link):
    course = a_searching_course()
    student, _ = two_accounts(course)
    found()
    officer, third = a_person(course, None, Grant.Kind.OFFICER), a_person(course, None)
    links = {"officer to student": {officer: student}, "student to officer": {student: officer}}
    for account, main in links.get(link, {officer: third, student: third}).items():
        account.same_as = main
        account.save()
    url = reverse("review:pair", args=[LikelyPair.objects.get().pk])
    assert signed_in(officer).post(url, {"ruling": "different", "reason": "Twins"}).status_code == 404


def test_a_stale_ruling_replaces_nothing_and_a_deliberate_one_keeps_the_referral_and_its_reason():
    course = a_searching_course()
    two_accounts(course)
    found()
    url = reverse("review:pair", args=[LikelyPair.objects.get().pk])
    quick, slow = (signed_in(a_person(course, None, Grant.Kind.OFFICER)) for _ in range(2))
    stale = hidden_fields(slow.get(url), "Record the ruling") | {"ruling": "different", "reason": "Twins"}
    quick.post(url, {"ruling": "referred", "reason": "The same scar"})

    refusal = slow.post(url, stale)
    assert LikelyPair.objects.values_list("ruling", "reason").get() == ("referred", "The same scar")
    assert all(words in refusal.text for words in ("Nothing was saved", "The same scar", "Twins</textarea>"))

    slow.post(url, stale | hidden_fields(refusal, "Record the ruling"))
    pair = LikelyPair.objects.get()
    assert (pair.ruling, pair.earlier_rulings.get().ruling) == ("different", "referred")
    assert "The same scar" in slow.get(url).text
    [change] = Entry.objects.filter(action=Action.RULED_ON_PAIR).latest("pk").changes
    assert (change["old"], change["new"]) == (LikelyPair.Ruling.REFERRED.label, "Different people")


def test_no_biometrics_on_a_second_account_keeps_the_shared_enrolment_out_of_every_search():
    course = a_searching_course()
    first, _ = two_accounts(course)
    a_person(course, same_as=first).accommodations.create(allowance=Allowance.NO_BIOMETRICS)
    assert found() == []


def test_a_stale_page_of_switches_switches_no_search_back_on():
    course, administrator = a_searching_course(), administrator_client()
    stale = hidden_fields(
        administrator.get(reverse("administration:platform", args=[course.platform_id])), "Save the searches"
    )
    url = reverse("administration:platform", args=[course.platform_id])
    administrator_client().post(url, {"change": "searches"})
    assert "Nothing was saved" in administrator.post(url, stale | {"change": "searches", "duplicate_search": "on"}).text
    assert "other accounts" not in notice_in_force(course.platform).text
