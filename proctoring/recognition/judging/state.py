"""All that judging remembers from one frame of a sitting to the next."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from proctoring.recognition.judging.packing import pack, unpack
from proctoring.recognition.vision.faces import Box

FORMAT = 1


class Episode(NamedTuple):
    """Evidence for one kind of incident, which may not be enough yet."""

    start: int
    end: int
    raised: int | None
    weight: float
    looks: int
    totals: dict[str, float]  # of the figures that the incident reports, over those looks


class Companion(NamedTuple):
    """A face other than the sitter's, as it was first seen."""

    box: Box
    thumbnail: bytes
    last_seen: int
    counts_until: int  # it has arrived or moved, so until then it is not taken for a picture on the wall


@dataclass
class State:
    last_look: int | None = None
    # The sitter's face, when last seen
    seen: int | None = None
    box: Box | None = None
    thumbnail: bytes = b""
    # Identity
    matched: int | None = None  # the last recognition that matched, while the track from it is unbroken
    may_carry: bool = False
    carried: tuple[int, ...] = ()  # seconds called a match that the next recognition must confirm
    tracked: tuple[int, ...] = ()  # seconds called unclear that the next match may confirm
    level: float = 0  # how well this sitter scores for the clarity of their face, once learnt
    best_level: float = 0
    own_faces: tuple[bytes, ...] = ()
    # The room
    sketch: bytes = b""
    sketch_sitter: Box | None = None
    companions: tuple[Companion, ...] = ()
    # Liveness
    tested_live: int | None = None
    fingerprint: bytes = b""
    fingerprints: bytes = b""
    frames: int = 0
    # By rule, and by kind of incident
    episodes: dict[str, Episode] = field(default_factory=dict)
    incidents: dict[str, Episode] = field(default_factory=dict)

    def copy(self) -> Self:
        return replace(self, episodes=dict(self.episodes), incidents=dict(self.incidents))

    def to_bytes(self) -> bytes:
        return pack(FORMAT, tuple(vars(self).values()))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        state = cls(*unpack(FORMAT, data))
        state.box, state.sketch_sitter = (box and Box(*box) for box in (state.box, state.sketch_sitter))
        state.companions = tuple(Companion(Box(*each[0]), *each[1:]) for each in state.companions)
        state.episodes, state.incidents = (
            {name: Episode(*episode) for name, episode in table.items()} for table in (state.episodes, state.incidents)
        )
        return state
