from proctoring.attempts.models.exams import Accommodation, Allowance, Exam
from proctoring.attempts.models.incidents import Evidence, Incident
from proctoring.attempts.models.sittings import Attempt, Basis, Cause, Check, Result, Sitting
from proctoring.attempts.models.timelines import Chunk, Heard, Heartbeat, Outage, Watch

__all__ = [
    "Accommodation",
    "Allowance",
    "Attempt",
    "Basis",
    "Cause",
    "Check",
    "Chunk",
    "Evidence",
    "Exam",
    "Heard",
    "Heartbeat",
    "Incident",
    "Outage",
    "Result",
    "Sitting",
    "Watch",
]
