import hypothesis
import pytest

from proctoring.recognition.vision.loading import load_engine
from tests import needs
from tests.kit.sitter import Sitter, stopped_clock

pytest_plugins = ["tests.kit.servers", "tests.kit.browser"]

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck)
)
hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Spreads the groups over the first half of a run. They wait on real time, and the rest keep the cores busy."""
    groups = {item: mark.args[0] for item in items if (mark := item.get_closest_marker("xdist_group"))}
    names = list(dict.fromkeys(groups.values()))
    place = {item: index / len(items) for index, item in enumerate(items)}
    items.sort(key=lambda item: names.index(groups[item]) / len(names) / 2 if item in groups else place[item])


@pytest.fixture(scope="session")
def engine():
    return load_engine("sface", needs.model_folder())


@pytest.fixture(autouse=True)
def _own_storage(settings, tmp_path):
    settings.STORAGES = settings.STORAGES | {
        "default": {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "evidence"}}
    }


@pytest.fixture
def clock(settings):
    settings.SAMEFACE_MODELS = needs.model_folder()
    with stopped_clock() as clock:
        yield clock


@pytest.fixture
def sitter(db, clock):
    return Sitter(clock)
