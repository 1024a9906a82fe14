"""Who the practice LMS and its users are."""

import re
from dataclasses import dataclass

from lti.claims import MEMBERSHIP

CLIENT_ID = "practice-lms"
DEPLOYMENT_ID = "1"
COURSE = {"id": "practice-course", "title": "Practice course"}


@dataclass(frozen=True)
class User:
    subject: str
    """`instructor`, `officer` or `student-N`."""

    @classmethod
    def named(cls, subject: str) -> "User | None":
        return cls(subject) if re.fullmatch(r"instructor|officer|student-[0-9]{1,9}", subject) else None

    @property
    def role(self) -> str:
        return self.subject.partition("-")[0]

    @property
    def name(self) -> str:
        return f"Demo {self.subject.replace('-', ' ')}"

    @property
    def lti_roles(self) -> list[str]:
        """An officer has no role in the course. Sameface knows them by a grant."""
        return {"student": [f"{MEMBERSHIP}#Learner"], "instructor": [f"{MEMBERSHIP}#Instructor"]}.get(self.role, [])
