import pytest

from tests.review.desk import Desk


@pytest.fixture
def desk(db):
    return Desk(name="Ada Student", student_number="007", email="ada@example.org")


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    """`with committed():` runs what would follow a commit."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
