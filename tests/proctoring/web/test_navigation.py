import pytest
from django.urls import reverse

from proctoring.people.models import Grant
from proctoring.web import navigation
from tests.kit.administrator import administrator_client
from tests.kit.forms import forms_in
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("menu", [navigation.STUDENTS, navigation.STAFF, navigation.ADMINISTRATORS])
def test_no_header_can_have_more_than_five_entries(menu):
    assert len(menu) <= 5


@pytest.mark.parametrize(
    ("grant", "page"),
    [(None, "student:practise"), (Grant.Kind.INVIGILATOR, "teaching:boards"), (Grant.Kind.OFFICER, "review:queue")],
)
def test_a_visitor_lands_by_their_rights_on_a_page_that_their_header_marks(grant, page):
    landed = signed_in(a_person(a_course(), grant=grant)).get("/", follow=True)
    assert landed.request["PATH_INFO"] == reverse(page)
    assert [link.current for link in landed.context["header"]()["sections"]].count(True) == 1


def test_each_form_of_the_settings_page_is_one_that_the_view_takes():
    client, url = administrator_client(), reverse("administration:platform", args=[a_course().platform_id])
    names = [
        each["value"]
        for form in forms_in(client.get(url).text)
        for each in form.buttons
        if each.get("name") == "change"
    ]
    assert names == ["site", "look", "exams", "numbers", "identity", "privacy", "openings", "presence_only", "searches"]
    for name in {*names} - {"presence_only"}:
        assert "changed after you opened" in client.post(url, {"change": name, "stored_version": "old"}).text


def test_an_exams_results_are_searched_filtered_and_ordered():
    course = a_course()
    exam, client = an_exam(course), signed_in(a_person(course, grant=Grant.Kind.OFFICER))
    for name, incidents in [("Ada Lovelace", []), ("Bob Stone", [("absent", 10, 60)])]:
        an_attempt(exam, person=a_person(course, name=name), incidents=incidents)

    def found(**query):
        return [it.person.name[0] for it in client.get(reverse("teaching:exam", args=[exam.pk]), query).context["page"]]

    assert found() == found(q="ada, bob") == found(order="nonsense") == ["A", "B"]
    assert (found(q="stone BOB"), found(result="clear"), found(order="-created_at")) == (["B"], ["A"], ["B", "A"])
