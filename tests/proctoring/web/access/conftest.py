import logging

import pytest


@pytest.fixture(autouse=True)
def _refusals_are_expected(caplog):
    caplog.set_level(logging.ERROR, "django.request")
