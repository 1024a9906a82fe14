import pytest

from lti.adapters.canvas import CanvasAdapter
from lti.adapters.moodle import MoodleAdapter
from lti.adapters.standard import StandardAdapter, adapter_of
from lti.models import Registration
from proctoring.attempts.arrivals import arrival_in
from proctoring.attempts.gates import gate_of
from proctoring.vault.sessions import SessionStore
from tests.kit.administrator import administrator_client
from tests.kit.rows import an_attempt

LAUNCH = {
    "issuer": "https://lms.example",
    "client_id": "tool",
    "start_url": "https://lms.example/",
    "shell_origin": "x",
}


@pytest.mark.parametrize(
    ("product", "adapter"),
    [("moodle", MoodleAdapter), ("canvas", CanvasAdapter), ("", StandardAdapter), ("sakai", StandardAdapter)],
)
def test_a_platform_gets_its_own_adapter_or_the_standard_one(product, adapter):
    assert type(adapter_of(Registration(product=product))) is adapter


@pytest.mark.parametrize(("gate", "leased"), [("standard", False), ("shell", True), ("canvas", False)])
def test_a_session_that_version_0_1_0_stored_keeps_its_gate(db, gate, leased):
    attempt, session = an_attempt(), SessionStore()
    stored = {"person_id": attempt.person_id, "device": "d", "attempt_id": None, "lms_session": "s", "launch": LAUNCH}
    session.update(
        {"person": attempt.person_id, "acting": False, "arrivals": [[str(attempt.pk), stored | {"gate": gate}]]}
    )
    arrival = arrival_in(session, attempt.pk)
    assert gate_of(arrival).gate_page(arrival).script == f"js/gates/{gate}.js"
    assert bool(gate_of(arrival).lease(attempt, arrival)) is leased


def test_an_adapter_brings_its_own_menu_entries(db, settings):
    admin_client = administrator_client()
    assert "/manage/canvas/" in admin_client.get("/manage/platforms/").text
    settings.SAMEFACE_ADAPTERS = {"standard": settings.SAMEFACE_ADAPTERS["standard"]}
    assert "/manage/canvas/" not in admin_client.get("/manage/platforms/").text
