from proctoring.attempts.models.exams import Accommodation, Allowance, Exam
from proctoring.attempts.models.incidents import Evidence, Incident
from proctoring.attempts.models.messages import Announcement, Message
from proctoring.attempts.models.second_looks import SecondLook
from proctoring.attempts.models.sittings import (
    Attempt,
    Basis,
    Browser,
    Cause,
    Check,
    Confirmation,
    Result,
    Sitting,
    Snapshot,
)
from proctoring.attempts.models.timelines import Chunk, Heard, Heartbeat, Outage, Watch

__all__ = [
    "Accommodation",
    "Allowance",
    "Announcement",
    "Attempt",
    "Basis",
    "Browser",
    "Cause",
    "Check",
    "Chunk",
    "Confirmation",
    "Evidence",
    "Exam",
    "Heard",
    "Heartbeat",
    "Incident",
    "Message",
    "Outage",
    "Result",
    "SecondLook",
    "Sitting",
    "Snapshot",
    "Watch",
]
