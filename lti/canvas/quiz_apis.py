"""Canvas has two quiz engines. Each one's API is put into the same few words here."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q
from django.utils import timezone
from django.utils.dateparse import parse_duration

from lti.access_codes.lms import AttemptList, ListedAttempt, ListedQuiz, QuizSource
from lti.canvas.class_list import persons_for
from lti.canvas.client import Client, reading
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Kind, Quiz, Site
from proctoring.attempts.models import Sitting

REPORT_GAP_PER_STUDENT, LONGEST_REPORT_GAP = timedelta(seconds=10), timedelta(minutes=15)
"""Each report is a new file of students' answers in Canvas, so the larger it is, the less often one is made."""
UNPROMPTED_REPORT_GAP = timedelta(hours=1)
"""While students sit, in case a submission never reaches the gradebook."""
REPORT_LIFE = timedelta(hours=6)
WORTH_RETRYING = {Failure.SCOPES, Failure.THROTTLED, Failure.UNREACHABLE}
"""After these the same report is fetched again, and no other is made."""
DEADLINE_SLACK = timedelta(seconds=2)
EXTENDABLE_FOR = timedelta(hours=1)
"""After its deadline, for a Classic attempt that nobody has closed."""
DOWNLOAD_SCOPE = "url:GET|/files/:file_id/download"
UNGRADED_SCOPE = "url:GET|/api/v1/courses/:course_id/quizzes/:id/submission_users"
OPTIONAL_SCOPES = (DOWNLOAD_SCOPE, UNGRADED_SCOPE)
"""Older sites do not know the first, and Canvas's form for a key does not offer the second."""


def quiz_key(kind: str, canvas_id: int) -> str:
    """The exam's `lms_id`. The two engines number their quizzes apart."""
    return f"{kind}-{canvas_id}"


class QuizApi(QuizSource):
    kind: Kind
    root: str
    scopes: tuple[str, ...]

    def __init__(self, client: Client) -> None:
        self.client = client
        self.path = f"{self.root}/courses/{client.connection.canvas_id}/quizzes"

    def quizzes(self) -> list[ListedQuiz]:
        with reading():
            return [self._quiz(said) for said in self.client.every(self.path)]

    def quiz(self, quiz_id: int) -> ListedQuiz:
        with reading():
            return self._quiz(self.client.ask("GET", f"{self.path}/{quiz_id}"))

    def attempts(self, quiz: Quiz, found: ListedQuiz) -> AttemptList | None:
        """The submitted ones, or None if there is nothing to read yet. The caller saves `quiz`."""
        raise NotImplementedError

    def with_times(self, quiz_id: int, listed: ListedAttempt) -> ListedAttempt:
        return listed

    def quiz_to_switch(self, quiz_id: int) -> ListedQuiz:
        return self.quiz(quiz_id)

    def require_readable(self, found: ListedQuiz) -> None:
        """Fails now, and not during the exam, if the quiz's attempts cannot be read."""
        next(self._submissions(found), None)

    def persons(self, active: Mapping[int, datetime]) -> dict[int, int]:
        return persons_for(self.client.connection, active)

    @staticmethod
    def student_path(quiz: Quiz) -> str:
        raise NotImplementedError

    def _quiz(self, said: Mapping[str, Any]) -> ListedQuiz:
        raise NotImplementedError

    def _submissions(self, found: ListedQuiz, **parameters: str) -> Iterator[Mapping[str, Any]]:
        """The gradebook's row for each student."""
        course = f"/api/v1/courses/{self.client.connection.canvas_id}"
        return self.client.every(f"{course}/assignments/{found.assignment_id}/submissions", **parameters)

    def _identity(self, said: Mapping[str, Any]) -> tuple[int, str]:
        return int(said["id"]), quiz_key(self.kind, int(said["id"]))

    def _moment(self, text: str) -> datetime:
        return datetime.fromisoformat(text).astimezone() + self.client.clock_offset


class ClassicQuizzes(QuizApi):
    """Reads attempts from the gradebook, or from the list of those who took the quiz, and then by id.

    Never list a quiz's own submissions: Canvas then grades every attempt that is past its deadline, which loses the
    final answers that it would still have taken, and the teacher's chance to extend.
    """

    kind, root = Kind.CLASSIC, "/api/v1"
    scopes = (
        "url:GET|/api/v1/courses/:course_id/quizzes",
        "url:GET|/api/v1/courses/:course_id/quizzes/:id",
        "url:PUT|/api/v1/courses/:course_id/quizzes/:id",
        "url:GET|/api/v1/courses/:course_id/quizzes/:quiz_id/submissions/:id",
    )

    def change(self, quiz_id: int, code: str, instructions: str) -> None:
        changes = {"access_code": code or None, "description": instructions, "notify_of_update": False}
        self.client.ask("PUT", f"{self.path}/{quiz_id}", json={"quiz": changes})

    def attempts(self, quiz: Quiz, found: ListedQuiz) -> AttemptList:
        now = timezone.now()
        attempts_in = self._history if found.in_gradebook else self._latest
        with reading():
            return AttemptList([attempt for row in self._submissions(found) for attempt in attempts_in(row)], now)

    def with_times(self, quiz_id: int, listed: ListedAttempt) -> ListedAttempt:
        if listed.started_at:
            return listed
        path = f"{self.path}/{quiz_id}/submissions/{listed.submission_id}"
        try:
            answer = self.client.ask("GET", path, params={"attempt": listed.number})
        except CanvasError as error:
            if error.status not in {400, 404}:
                raise
            return listed
        with reading():
            said = answer["quiz_submissions"][0]
            if (int(said["user_id"]), int(said["attempt"])) != (listed.user_id, listed.number) or not said[
                "started_at"
            ]:
                return listed
            if listed.skipped and said["finished_at"]:
                return self._ended(said, said["finished_at"])
            return listed if listed.skipped else replace(listed, started_at=self._moment(said["started_at"]))

    def quiz_to_switch(self, quiz_id: int) -> ListedQuiz:
        """Only the list, which Canvas caches, says whether a quiz comes from a blueprint."""
        found = self.quiz(quiz_id)
        return replace(found, from_blueprint=any(each.from_blueprint for each in self.quizzes() if each.id == quiz_id))

    @staticmethod
    def student_path(quiz: Quiz) -> str:
        query = urlencode({"access_code": quiz.current_code})
        return f"/courses/{quiz.connection.canvas_id}/quizzes/{quiz.canvas_id}?{query}"

    def _quiz(self, said: Mapping[str, Any]) -> ListedQuiz:
        texts = _texts(said["title"], said["access_code"], said["description"])
        return ListedQuiz(
            *self._identity(said),
            *texts,
            bool(said["published"]),
            timedelta(minutes=said["time_limit"]) if said.get("time_limit") else None,
            _date(said, "lock_at"),
            opens_at=_date(said, "unlock_at"),
            assignment_id=said["assignment_id"],
            in_gradebook=said["quiz_type"] in {"assignment", "graded_survey"} and not said.get("anonymous_submissions"),
            from_blueprint=bool(said.get("is_master_course_child_content")),
        )

    def _submissions(self, found: ListedQuiz, **parameters: str) -> Iterator[Mapping[str, Any]]:
        if not found.in_gradebook:
            yield from self._ungraded_submissions(found)
        # An imported quiz may get its assignment only when it is published.
        elif found.published or found.assignment_id:
            for row in super()._submissions(found, **{"include[]": "submission_history"}):
                if "submission_history" not in row:
                    raise CanvasError(Failure.INCLUDES)
                yield row

    def _ungraded_submissions(self, found: ListedQuiz) -> Iterator[Mapping[str, Any]]:
        """Each student's latest attempt, whether or not it is submitted."""
        wanted = {"submitted": "true", "include[]": "quiz_submissions"}
        try:
            with reading():
                for page in self.client.pages(f"{self.path}/{found.id}/submission_users", **wanted):
                    if page["users"] and not page.get("quiz_submissions"):
                        raise CanvasError(Failure.INCLUDES)
                    yield from page.get("quiz_submissions", [])
        except CanvasError as error:
            raise CanvasError(Failure.UNGRADED) if error.failure is Failure.SCOPES else error from None

    def _latest(self, said: Mapping[str, Any]) -> Iterator[ListedAttempt]:
        """The student's last attempt that has ended."""
        if said["workflow_state"] in {"complete", "pending_review"}:
            yield self._ended(said, said["finished_at"])
        elif said["workflow_state"] == "untaken":
            # This list never says when an attempt was closed, so one that is closed days later would pass for old.
            if said["overdue_and_needs_submission"] and self._moment(said["end_at"]) < timezone.now() - EXTENDABLE_FOR:
                yield self._ended(said, said["end_at"])
            elif int(said["attempt"]) > 1:
                yield self._ended(said, said["started_at"]).before()

    def _ended(self, said: Mapping[str, Any], end: str) -> ListedAttempt:
        times = self._moment(said["started_at"]), self._moment(end)
        return ListedAttempt(int(said["user_id"]), int(said["attempt"]), *times, end == said["end_at"], int(said["id"]))

    def _history(self, row: Mapping[str, Any]) -> Iterator[ListedAttempt]:
        """The answers, which come with it, are dropped here. A regraded attempt appears more than once."""
        # Canvas's own grading has a negative id. A teacher's says nothing of when an attempt was closed.
        closed = row.get("graded_at") if int(row.get("grader_id") or 0) <= 0 else None
        for said in row["submission_history"]:
            if said and said["submitted_at"]:
                # Here `graded_at` is the deadline, and an overdue attempt counts as submitted at that very moment.
                timed_out = said["submitted_at"] == said["graded_at"]
                yield ListedAttempt(
                    user_id=int(row["user_id"]),
                    number=int(said["attempt"]),
                    started_at=None,
                    ended_at=self._moment(said["submitted_at"]),
                    timed_out=timed_out,
                    submission_id=int(said["id"]),
                    closed_at=self._moment(closed) if timed_out and closed else None,
                )


class NewQuizzes(QuizApi):
    kind, root = Kind.NEW, "/api/quiz/v1"
    scopes = (
        "url:GET|/api/quiz/v1/courses/:course_id/quizzes",
        "url:GET|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id",
        "url:PATCH|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id",
        "url:POST|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id/reports",
        "url:GET|/api/v1/progress/:id",
        DOWNLOAD_SCOPE,
    )

    def change(self, quiz_id: int, code: str, instructions: str) -> None:
        settings = {"require_student_access_code": bool(code), "student_access_code": code or None}
        changes = {"instructions": instructions, "quiz_settings": settings}
        self.client.ask("PATCH", f"{self.path}/{quiz_id}", json={"quiz": changes})

    def attempts(self, quiz: Quiz, found: ListedQuiz) -> AttemptList | None:
        """From the student analysis report. One that is not ready is collected by a later run."""
        if quiz.report_id is None and not self._ask_if_due(quiz, found):
            return None
        report_id, quiz.report_id = quiz.report_id, None
        try:
            with reading():
                progress = self.client.ask("GET", f"/api/v1/progress/{report_id}")
                url = (progress.get("results") or {}).get("url")
                if progress["workflow_state"] == "completed" and url:
                    return AttemptList(self._read_report(url, found), quiz.report_asked_at)
        except CanvasError as error:
            if error.failure in WORTH_RETRYING and timezone.now() < quiz.report_asked_at + REPORT_LIFE:
                quiz.report_id = report_id
            raise (
                CanvasError(Failure.REPORT) if error.failure in {Failure.DELETED, Failure.FORBIDDEN} else error
            ) from None
        if progress["workflow_state"] == "failed" or timezone.now() > quiz.report_asked_at + REPORT_LIFE:
            raise CanvasError(Failure.REPORT)
        quiz.report_id = report_id
        return None

    @staticmethod
    def student_path(quiz: Quiz) -> str:
        return f"/courses/{quiz.connection.canvas_id}/assignments/{quiz.canvas_id}"

    def _quiz(self, said: Mapping[str, Any]) -> ListedQuiz:
        settings = said["quiz_settings"] or {}
        code = settings.get("require_student_access_code") and settings["student_access_code"]
        limit = settings.get("has_time_limit") and settings["session_time_limit_in_seconds"]
        return ListedQuiz(
            *self._identity(said),
            *_texts(said["title"], code, said["instructions"]),
            bool(said["published"]),
            timedelta(seconds=limit) if limit else None,
            _date(said, "lock_at"),
            opens_at=_date(said, "unlock_at"),
            assignment_id=int(said["id"]),
        )

    def _ask_if_due(self, quiz: Quiz, found: ListedQuiz) -> bool:
        now = timezone.now()
        with reading():
            rows = self._submissions(found)
            submitted = sorted(
                (row["user_id"], row["attempt"], row["submitted_at"]) for row in rows if row["submitted_at"]
            )
        basis = hashlib.sha256(repr(submitted).encode()).hexdigest() if submitted else ""
        waited = now - quiz.report_asked_at
        if quiz.reconciled_at is None or quiz.reconciled_at < quiz.report_asked_at:  # the last one was never read
            if waited < LONGEST_REPORT_GAP:
                raise CanvasError(Failure.REPORT)
        elif basis != quiz.report_basis:
            if waited < min(LONGEST_REPORT_GAP, REPORT_GAP_PER_STUDENT * len(submitted)):
                return False
        elif not _was_sat_since(quiz, quiz.report_asked_at):
            quiz.reconciled_at = now  # the last report still holds
            return False
        elif waited < UNPROMPTED_REPORT_GAP:
            return False
        quiz.report_asked_at, quiz.report_basis = timezone.now(), basis
        quiz.report_id = self._ask_for_report(quiz)
        return True

    def _ask_for_report(self, quiz: Quiz) -> int:
        wanted = {"quiz_report": {"report_type": "student_analysis", "format": "json"}}
        try:
            answer = self.client.ask("POST", f"{self.path}/{quiz.canvas_id}/reports", json=wanted)
        except CanvasError as error:
            # 409: somebody else's report is being made.
            raise CanvasError(Failure.REPORT) if error.status in {400, 409} else error from None
        with reading():
            # The docs show a bare progress object. Published clients find it wrapped.
            return int(answer.get("progress", answer)["id"])

    def _read_report(self, url: str, found: ListedQuiz) -> list[ListedAttempt]:
        # Each row is cut down as it is parsed, so the students' answers are dropped at once.
        rows = self.client.download(url).json(object_hook=lambda row: row.get("student_data", row))
        if not isinstance(rows, list):
            raise CanvasError(Failure.GARBLED)
        return [self._attempt(row, found) for row in rows if row["submitted_at"]]

    def _attempt(self, said: Mapping[str, Any], found: ListedQuiz) -> ListedAttempt:
        ended_at, elapsed = self._moment(said["submitted_at"]), parse_duration(str(said.get("elapsed_time") or "?"))
        out_of_time = elapsed and found.time_limit and abs(elapsed - found.time_limit) <= DEADLINE_SLACK
        locked = found.locks_at and abs(ended_at - self.client.clock_offset - found.locks_at) <= DEADLINE_SLACK
        started_at = ended_at - elapsed if elapsed is not None and elapsed >= timedelta() else None
        return ListedAttempt(int(said["id"]), int(said["attempt"]), started_at, ended_at, bool(out_of_time or locked))


APIS: Mapping[str, type[QuizApi]] = {Kind.CLASSIC: ClassicQuizzes, Kind.NEW: NewQuizzes}


def apis_of(site: Site) -> list[type[QuizApi]]:
    return [ClassicQuizzes, NewQuizzes] if site.has_new_quizzes else [ClassicQuizzes]


def scopes_of(site: Site) -> list[str]:
    of_quizzes = [scope for api in apis_of(site) for scope in api.scopes]
    return [
        "url:GET|/api/v1/courses/:course_id/enrollments",
        "url:GET|/api/v1/courses/:course_id/assignments/:assignment_id/submissions",
        *of_quizzes,
        UNGRADED_SCOPE,
    ]


def _texts(title: object, code: object, instructions: object) -> tuple[str, str, str]:
    return str(title or ""), str(code or ""), str(instructions or "")


def _date(said: Mapping[str, Any], name: str) -> datetime | None:
    """A date in the timetable, which is not corrected for Canvas's clock."""
    return datetime.fromisoformat(said[name]).astimezone() if said.get(name) else None


def _was_sat_since(quiz: Quiz, moment: datetime) -> bool:
    return Sitting.objects.filter(Q(closed_at=None) | Q(closed_at__gt=moment), attempt__exam=quiz.exam).exists()
