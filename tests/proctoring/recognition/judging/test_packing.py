import msgpack
import pytest

from proctoring.recognition.judging.gallery import Gallery, View
from proctoring.recognition.judging.state import Companion, EvidenceRun, State
from proctoring.recognition.judging.verdicts import Doubt, DoubtKind, IncidentKind, Rule
from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.orientation import Orientation

# As release 0.1.0 wrote them
FIRST_STATE = (
    "01dc0014323294cca0785a6ec40030c292313290ca3f4000000090c400c0919494283c2d37c4036f6c643246c0c400c404616263640981a565"
    "6d70747996282cc005058081b0646966666572656e745f706572736f6e96050907030581a573636f7265ca3f000000"
)
FIRST_GALLERY = "0192a573666163659194c4027f010afb5a"
STATE = State(
    last_look=50,
    seen=50,
    box=Box(160, 120, 90, 110),
    matched=48,
    carried=(49, 50),
    level=0.75,
    companions=(Companion(Box(40, 60, 45, 55), last_seen=50, counts_until=70),),
    frames=9,
    episodes={Rule.EMPTY: EvidenceRun(40, 44, weight=5, looks=5)},
    incidents={IncidentKind.DIFFERENT_PERSON: EvidenceRun(5, 9, 7, 3, 5, {"score": 0.5})},
)
GALLERY = Gallery("sface", (View(b"\x7f\x01", 10, -5, 90),))


def test_a_state_and_a_gallery_of_the_first_release_open_whole():
    assert State.from_bytes(bytes.fromhex(FIRST_STATE)) == STATE
    assert Gallery.from_bytes(bytes.fromhex(FIRST_GALLERY)) == GALLERY


def test_kinds_come_back_as_kinds():
    state = State(orientation=Orientation.UPSIDE_DOWN, doubt=Doubt(DoubtKind.REPEATING, 3, 9))
    opened = State.from_bytes(state.to_bytes())
    assert opened == state
    assert (opened.orientation.name, opened.doubt.kind.name) == ("UPSIDE_DOWN", "REPEATING")


@pytest.mark.parametrize("stored", [STATE, GALLERY], ids=["state", "gallery"])
def test_the_order_of_fields_and_an_unknown_name_change_nothing(stored):
    def disturbed(fields):
        return fields if "score" in fields else dict(reversed(fields.items())) | {"from_a_later_release": {"end": 1}}

    data = stored.to_bytes()
    assert type(stored).from_bytes(data[:1] + msgpack.packb(msgpack.unpackb(data[1:], object_hook=disturbed))) == stored


def test_a_missing_field_takes_its_default():
    assert State.from_bytes(b"\x02" + msgpack.packb({"frames": 4})) == State(frames=4)
