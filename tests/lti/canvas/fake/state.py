"""What the fake knows, and what a test does to it behind Sameface's back."""

import itertools
import threading
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import ThreadingHTTPServer

from tests.kit.platform import signer_for
from tests.lti.canvas.fake.http import Request

_ids = itertools.count(101)


def _id():
    return field(default_factory=lambda: next(_ids))


@dataclass(eq=False)
class User:
    name: str
    id: int = _id()
    subject: str = field(default_factory=lambda: str(uuid.uuid4()))
    locale: str = "en"
    zone: str = "Etc/UTC"


@dataclass(eq=False)
class Attempt:
    number: int
    started_at: datetime | None
    finished_at: datetime | None = None
    end_at: datetime | None = None
    graded_at: datetime | None = None
    answer: str = "A private answer"

    def is_overdue(self, now):
        return bool(not self.finished_at and self.end_at and self.end_at < now)

    def grade_if_overdue(self, now):
        """app/models/quizzes/outstanding_quiz_submission_manager.rb, and finished_at_fallback in quiz_submission.rb"""
        if self.is_overdue(now):
            self.finished_at, self.graded_at = self.end_at, now

    def submit(self, now, answer):
        """`create` in quiz_submissions_controller.rb, and `overdue?`: a graded attempt ignores its final answers."""
        if self.end_at and now > self.end_at + timedelta(minutes=5):
            self.grade_if_overdue(now)
        elif not self.finished_at:
            self.answer, self.finished_at, self.graded_at = answer, min(now, self.end_at or now), now

    def is_extendable(self, now):
        """`extendable?` in app/models/quizzes/quiz_submission.rb"""
        return not self.finished_at and now < self.end_at + timedelta(hours=1)


@dataclass(eq=False)
class Quiz:
    course: "Course"
    kind: str
    title: str
    code: str | None = None
    instructions: str | None = "<p>Answer every question.</p>"
    published: bool = True
    time_limit: timedelta | None = None
    unlock_at: datetime | None = None
    lock_at: datetime | None = None
    id: int = _id()
    attempts: dict = field(default_factory=dict)
    """Lists, by user."""
    ignores_changes: bool = False
    notified: bool = False
    graded: bool = True
    from_blueprint: bool = False
    locked: set = field(default_factory=set)
    changed_downstream: set = field(default_factory=set)
    """The blueprint's categories, "content" and "settings", that later syncs skip."""

    @property
    def assignment_id(self):
        """A New Quiz is its assignment. A practice quiz has none."""
        return self.id if self.kind == "new" else self.id + 10**6 if self.graded else None

    def under_way(self, user):
        return next((attempt for attempt in self.attempts.get(user, []) if not attempt.finished_at), None)

    def add_attempt(self, user, started_at, finished_at=None):
        own = self.attempts.setdefault(user, [])
        deadline = started_at + self.time_limit if self.time_limit else None
        own.append(Attempt(len(own) + 1, started_at, finished_at, deadline))
        return own[-1]


@dataclass(eq=False)
class Course:
    title: str
    id: int = _id()
    context_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    enrolments: dict = field(default_factory=dict)
    """The type of each user's."""
    also_assisting: set = field(default_factory=set)
    """Users with a second enrolment, as a teaching assistant."""
    sections: dict = field(default_factory=dict)
    """The ids of each user's, if not just section 1."""
    limited_to_section: set = field(default_factory=set)
    quizzes: dict = field(default_factory=dict)

    def add_quiz(self, kind, title="Midterm", **fields):
        quiz = Quiz(self, kind, title, **fields)
        self.quizzes[quiz.id] = quiz
        return quiz


class FakeCanvas:
    """Self-hosted, with the issuer that config/security.yml has by default."""

    issuer = "https://canvas.instructure.com"

    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Request)
        self._server.canvas = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.issuer_s_url = f"http://localhost:{self._server.server_port}"
        """Stands for the host that all schools share, and for the one that serves files."""
        self.signer = signer_for("canvas")
        self.lti_client_id, self.api_client_id, self.api_secret = f"1{next(_ids):013}", f"1{next(_ids):013}", "hush"
        self.tool = None
        """The LTI key's configuration."""
        self.allowed_scopes = None
        """The API key's. None allows whatever is asked for."""
        self.allows_includes, self.sends_null, self.has_verifiers = True, False, False
        self.users, self.courses, self.requests = {}, {}, []
        self.grants, self.access_tokens, self.reports, self.hints = {}, {}, {}, {}
        self.clock_error = timedelta()
        self.report_polls, self.reports_every_attempt = 0, True
        self.faults = []
        """Pairs of a part of a path, and the `Reply` that its next request gets."""

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def now(self):
        return datetime.now(UTC) + self.clock_error

    def interfere(self, request):
        fault = next((fault for fault in self.faults if fault[0] in request.path), None)
        if fault:
            self.faults.remove(fault)
        return fault and fault[1]

    def add_course(self, title="Statistics"):
        course = Course(title)
        self.courses[course.id] = course
        return course

    def enrol(self, course, kind="Student", user=None):
        if user is None:
            user = User("")
            user.name = f"{kind} {user.id}"
        self.users[user.id], course.enrolments[user] = user, f"{kind}Enrollment"
        return user

    def copy_course(self, course):
        """A copy keeps each quiz's access code and instructions, and points links at the new course."""
        new = self.add_course(f"{course.title} (copy)")
        for quiz in course.quizzes.values():
            instructions = quiz.instructions.replace(f"/courses/{course.id}/", f"/courses/{new.id}/")
            new.add_quiz(quiz.kind, quiz.title, code=quiz.code, instructions=instructions)
        return new

    def revoke_tokens(self):
        self.grants.clear()
        self.access_tokens.clear()
