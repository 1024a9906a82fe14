import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.models import Exam
from proctoring.people.models import Membership, Person
from proctoring.planning.load import Peak, Turnout, most_during, turnout_at
from proctoring.planning.models import WorkerCount
from tests.kit.rows import a_course, an_exam
from tests.proctoring.planning.office import HOUR

NINE = datetime(2030, 6, 3, 9, tzinfo=UTC)


def at(hours):
    return None if hours is None else NINE + hours * HOUR


def fill(course, students):
    people = Person.objects.bulk_create(
        Person(platform=course.platform, subject=f"{course.pk} {n}") for n in range(students)
    )
    Membership.objects.bulk_create(Membership(course=course, person=person, role="student") for person in people)


@pytest.mark.parametrize(
    ("opens", "closes", "limit", "turnout"),
    [
        (0, 3, HOUR, Turnout(at(0), at(3), 600)),
        (0, 12, HOUR, Turnout(at(0), at(12), 150)),
        (0, 168, HOUR, Turnout(at(0), at(168), 60)),
        (0, 12, None, Turnout(at(0), at(12), 300)),
        (0, None, HOUR, Turnout(at(0), at(1), 600)),
        (None, 168, HOUR, Turnout(at(0), at(168), 60)),
        (None, None, HOUR, None),
        (3, 3, HOUR, None),
    ],
)
def test_a_long_window_is_not_everybody_at_once(opens, closes, limit, turnout):
    assert turnout_at(Exam(opens_at=at(opens), closes_at=at(closes), time_limit=limit), 600) == turnout


TURNOUTS = st.lists(st.tuples(st.integers(0, 9), st.integers(1, 5), st.integers(0, 99)), max_size=6)


@given(TURNOUTS, TURNOUTS)
def test_the_peak_is_what_counting_hour_by_hour_finds(some, others):
    def turnouts(drawn):
        return [Turnout(at(start), at(start + hours), students) for start, hours, students in drawn]

    def sitting(hour):
        return sum(students for start, hours, students in others if start <= hour < start + hours)

    counted = [max(map(sitting, range(start, start + hours))) for start, hours, _ in some]
    assert most_during(turnouts(some), turnouts(others)) == counted


def test_the_workers_needed_are_those_of_the_sizing_table():
    sizing = (Path(__file__).parents[3] / "docs/evidence/performance.md").read_text().split("## Sizing")[1]
    rows = [[*map(int, row)] for row in re.findall(r"^\| (\d+) \| (\d+) \| (\d+) ", sizing.replace(",", ""), re.M)]
    assert len(rows) == 3
    assert [[n, Peak(0, "frames", n, 1).needed, Peak(0, "checks", n, 1).needed] for n, *_ in rows] == rows


def test_another_platforms_exam_adds_to_the_peak_and_is_not_named(office, settings):
    settings.SAMEFACE_EMBEDDED = False
    fill(office.course, 40)
    an_exam(office.course)
    assert "not known whether they are enough" in office.page().text
    WorkerCount.objects.create(frames=1, checks=1)
    abroad = a_course(title="Secret")
    fill(abroad, 50)
    office.exam_in(9, abroad), office.exam_in(9, abroad)
    assert office.page().context["peak"] == Peak(office.exam.pk, "frames", 40, 1)
    assert "more than the workers" not in office.page().text

    theirs = office.exam_in(3, abroad, title="Secret")
    text = office.page().text
    for words in (
        "more than the workers",
        "90 students may sit",
        "sized for 68",
        "run 2 workers",
        "has no date",
    ):
        assert words in text
    assert "Secret" not in text
    Exam.objects.filter(pk=theirs.pk).update(start_only=True)
    assert not office.page().context["peak"].is_too_high
    WorkerCount.objects.update(checks=0)
    assert "“checks” queue" in office.page().text
    WorkerCount.objects.update(at=office.exam.opens_at - timedelta(days=4))
    assert office.page().context["peak"].workers is None
