import pytest

from tests.proctoring.web.review.office import Office


@pytest.fixture
def office(db):
    return Office(name="Ada Student", student_number="007", email="ada@example.org")


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    """`with committed():` runs what would follow a commit."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
