"""All that judging remembers from one frame of a sitting to the next."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from proctoring.recognition.judging.packing import pack, unpack
from proctoring.recognition.judging.verdicts import Doubt, IncidentKind, Rule
from proctoring.recognition.vision.faces import Box
from proctoring.recognition.vision.orientation import Orientation


class EvidenceRun(NamedTuple):
    """Evidence under one rule, which may not be enough yet."""

    start: int
    end: int
    raised: int | None = None
    weight: float = 0
    looks: int = 0
    totals: dict[str, float] = {}  # of the figures that the incident reports, over those looks


class Companion(NamedTuple):
    """A face other than the sitter's."""

    box: Box
    last_seen: int
    patch: bytes = b""  # as it was when it last changed
    counts_until: int = 0  # it has arrived or moved, so until then it is not taken for a picture on the wall
    differing: bool = False  # at the last look, from the patch
    changed: int = 0


@dataclass
class State:
    last_look: int | None = None
    orientation: Orientation = Orientation.UPRIGHT  # of the camera; every box is in the upright picture
    searched: int | None = None  # when other orientations were last tried
    # The sitter's face, when last seen
    seen: int | None = None
    box: Box | None = None
    appearance: bytes = b""
    alignment: tuple[float, ...] = ()
    scanned: int = 0  # when the whole frame was last searched for faces
    # Identity
    matched: int | None = None  # the last recognition that matched, while the track from it is unbroken
    may_carry: bool = False
    steadiness: float = 1  # the least resemblance of one look to the last, since that match
    carried: tuple[int, ...] = ()  # seconds called a match that the next recognition must confirm
    tracked: tuple[int, ...] = ()  # unclear or skipped seconds that the next match may confirm
    level: float = 0  # how well this sitter scores for the clarity of their face, once learnt
    best_level: float = 0
    usual_score: float = 0  # of late, when facing the camera
    own_faces: tuple[bytes, ...] = ()
    weights: str = ""  # the hash of those under which these four were learnt
    # The room
    sketch: bytes = b""
    sketch_sitter: Box | None = None
    companions: tuple[Companion, ...] = ()
    # Liveness
    tested_live: int | None = None
    fingerprint: bytes = b""
    signature: bytes = b""
    signatures: bytes = b""  # of earlier frames
    frames: int = 0
    repeated: bytes = b""  # the last few signatures that came twice
    recording: bytes = b""  # those that had come twice before a second look was passed
    # Second looks
    doubt: Doubt | None = None
    asked: tuple[int, ...] = ()  # when the last few were asked for
    # Evidence
    episodes: dict[Rule, EvidenceRun] = field(default_factory=dict)
    incidents: dict[IncidentKind, EvidenceRun] = field(default_factory=dict)

    def copy(self) -> Self:
        state = copy(self)
        state.episodes, state.incidents = dict(self.episodes), dict(self.incidents)
        return state

    def under(self, weights: str) -> Self:
        """What other weights learnt of the sitter is forgotten."""
        if weights == self.weights:
            return self
        return replace(self, weights=weights, level=0, best_level=0, usual_score=0, own_faces=())

    def has_raised(self, rule: Rule) -> bool:
        return rule in self.episodes and self.episodes[rule].raised is not None

    def turned(self, orientation: Orientation) -> Self:
        """A copy for a camera that now lies this way. If it has moved, nothing is where it was."""
        state = self.copy()
        if orientation != self.orientation:
            state.orientation, state.box, state.sketch, state.companions = orientation, None, b"", ()
        return state

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return unpack(cls, data)
