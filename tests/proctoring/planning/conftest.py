import pytest

from tests.proctoring.planning.office import ExamOffice


@pytest.fixture
def office(db, settings):
    settings.SAMEFACE_SENDS_EMAIL = True
    return ExamOffice()
