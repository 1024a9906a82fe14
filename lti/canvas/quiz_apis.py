"""Canvas has two quiz engines. Each one's API is put into the same few words here."""

import time
from collections.abc import Iterator, Mapping, Set
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode, urljoin

from django.utils import timezone
from django.utils.dateparse import parse_duration

from lti.access_codes.lms import ListedAttempt, ListedQuiz, Listing, QuizSource
from lti.canvas.class_list import persons_for
from lti.canvas.client import Client, reading
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Kind, Quiz, Site

REPORT_PAUSES_SECONDS = (0.5, 1.5, 3.0)
"""A report that takes longer is collected by a later run, so that no worker waits for it."""
REPORT_LIFE = timedelta(minutes=15)
DEADLINE_SLACK = timedelta(seconds=2)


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

    def attempts(self, quiz: Quiz, found: ListedQuiz) -> Listing | None:
        """At least the latest of each student. None while Canvas is still preparing them."""
        raise NotImplementedError

    def earlier(self, quiz_id: int, later: ListedAttempt) -> ListedAttempt:
        return _untimed_before(later)

    def under_way(self, quiz_id: int) -> list[ListedAttempt]:
        return []

    def persons(self, wanted: Set[int], newest: datetime) -> dict[int, int]:
        return persons_for(self.client.connection, wanted, newest)

    @staticmethod
    def student_path(quiz: Quiz) -> str:
        raise NotImplementedError

    def _quiz(self, said: Mapping[str, Any]) -> ListedQuiz:
        raise NotImplementedError

    def _identity(self, said: Mapping[str, Any]) -> tuple[int, str]:
        return int(said["id"]), quiz_key(self.kind, int(said["id"]))

    def _moment(self, text: str | None) -> datetime | None:
        return datetime.fromisoformat(text).astimezone() + self.client.clock_offset if text else None


class ClassicQuizzes(QuizApi):
    kind, root = Kind.CLASSIC, "/api/v1"
    scopes = (
        "url:GET|/api/v1/courses/:course_id/quizzes",
        "url:GET|/api/v1/courses/:course_id/quizzes/:id",
        "url:PUT|/api/v1/courses/:course_id/quizzes/:id",
        "url:GET|/api/v1/courses/:course_id/quizzes/:quiz_id/submissions",
        "url:GET|/api/v1/courses/:course_id/quizzes/:quiz_id/submissions/:id",
    )

    def change(self, quiz_id: int, code: str, instructions: str) -> None:
        changes = {"access_code": code or None, "description": instructions, "notify_of_update": False}
        self.client.ask("PUT", f"{self.path}/{quiz_id}", json={"quiz": changes})

    def attempts(self, quiz: Quiz, found: ListedQuiz) -> Listing:
        now = timezone.now()
        return Listing(list(self._latest(quiz.canvas_id)), now)

    def earlier(self, quiz_id: int, later: ListedAttempt) -> ListedAttempt:
        path = f"{self.path}/{quiz_id}/submissions/{later.submission_id}"
        try:
            answer = self.client.ask("GET", path, params={"attempt": later.number - 1})
        except CanvasError as error:
            if error.status not in {400, 404}:
                raise
            return _untimed_before(later)
        with reading():
            found = self._attempt(answer["quiz_submissions"][0])
        return found if found.number == later.number - 1 and found.ended_at else _untimed_before(later)

    def under_way(self, quiz_id: int) -> list[ListedAttempt]:
        return [attempt for attempt in self._latest(quiz_id) if not attempt.ended_at]

    @staticmethod
    def student_path(quiz: Quiz) -> str:
        query = urlencode({"access_code": quiz.current_code})
        return f"/courses/{quiz.connection.canvas_id}/quizzes/{quiz.canvas_id}?{query}"

    def _quiz(self, said: Mapping[str, Any]) -> ListedQuiz:
        texts = _texts(said["title"], said["access_code"], said["description"])
        return ListedQuiz(*self._identity(said), *texts, bool(said["published"]))

    def _latest(self, quiz_id: int) -> Iterator[ListedAttempt]:
        with reading():
            for said in self.client.every(f"{self.path}/{quiz_id}/submissions", "quiz_submissions"):
                if said["workflow_state"] not in {"settings_only", "preview"}:
                    yield self._attempt(said)

    def _attempt(self, said: Mapping[str, Any]) -> ListedAttempt:
        finished = None if said["workflow_state"] == "untaken" else said["finished_at"]
        # Canvas grades an overdue attempt as if it had been submitted at its very deadline.
        timed_out = bool(finished) and finished == said.get("end_at")
        times = self._moment(said["started_at"]), self._moment(finished)
        return ListedAttempt(int(said["user_id"]), int(said["attempt"]), *times, timed_out, int(said["id"]))


class NewQuizzes(QuizApi):
    kind, root = Kind.NEW, "/api/quiz/v1"
    scopes = (
        "url:GET|/api/quiz/v1/courses/:course_id/quizzes",
        "url:GET|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id",
        "url:PATCH|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id",
        "url:POST|/api/quiz/v1/courses/:course_id/quizzes/:assignment_id/reports",
        "url:GET|/api/v1/progress/:id",
    )

    def change(self, quiz_id: int, code: str, instructions: str) -> None:
        settings = {"require_student_access_code": bool(code), "student_access_code": code or None}
        changes = {"instructions": instructions, "quiz_settings": settings}
        self.client.ask("PATCH", f"{self.path}/{quiz_id}", json={"quiz": changes})

    def attempts(self, quiz: Quiz, found: ListedQuiz) -> Listing | None:
        """Only submitted ones, from the student analysis report. The caller saves `quiz`."""
        if quiz.report_id is None and not self._ask_for_report(quiz):
            return None
        # Whatever goes wrong from here on, the next run asks afresh.
        report_id, quiz.report_id = quiz.report_id, None
        for pause in REPORT_PAUSES_SECONDS:
            time.sleep(pause)
            with reading():
                progress = self._fetch_progress(report_id)
                url = (progress.get("results") or {}).get("url")
                if progress["workflow_state"] == "completed" and url:
                    return Listing(self._read_report(url, found), quiz.report_asked_at)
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
            self._moment(said.get("lock_at")),
        )

    def _ask_for_report(self, quiz: Quiz) -> bool:
        now, wanted = timezone.now(), {"quiz_report": {"report_type": "student_analysis", "format": "json"}}
        try:
            answer = self.client.ask("POST", f"{self.path}/{quiz.canvas_id}/reports", json=wanted)
        except CanvasError as error:
            # 409: somebody else's report is being made. That is a failure only if it never finishes.
            if error.status == 409 and quiz.reconciled_at and now < quiz.reconciled_at + REPORT_LIFE:
                return False
            raise CanvasError(Failure.REPORT) if error.status in {400, 409} else error from None
        with reading():
            # The docs show a bare progress object. Published clients find it wrapped.
            quiz.report_id, quiz.report_asked_at = int(answer.get("progress", answer)["id"]), now
        return True

    def _fetch_progress(self, report_id: int | None) -> Any:
        try:
            return self.client.ask("GET", f"/api/v1/progress/{report_id}")
        except CanvasError as error:
            raise CanvasError(Failure.REPORT) if error.status == 404 else error from None

    def _read_report(self, url: str, found: ListedQuiz) -> list[ListedAttempt]:
        try:
            response = self.client.download(urljoin(self.client.site.url, url))
        except CanvasError as error:
            raise CanvasError(Failure.REPORT) from error
        # Each row is cut down as it is parsed, so the students' answers are dropped at once.
        rows = response.json(object_hook=lambda row: row.get("student_data", row))
        if not isinstance(rows, list):
            raise CanvasError(Failure.GARBLED)
        return [self._attempt(row, found) for row in rows if row["submitted_at"]]

    def _attempt(self, said: Mapping[str, Any], found: ListedQuiz) -> ListedAttempt:
        ended_at, elapsed = self._moment(said["submitted_at"]), parse_duration(str(said.get("elapsed_time") or "?"))
        assert ended_at
        out_of_time = elapsed and found.time_limit and abs(elapsed - found.time_limit) <= DEADLINE_SLACK
        locked = found.locks_at and abs(ended_at - found.locks_at) <= DEADLINE_SLACK
        started_at = ended_at - elapsed if elapsed is not None and elapsed >= timedelta() else None
        return ListedAttempt(int(said["id"]), int(said["attempt"]), started_at, ended_at, bool(out_of_time or locked))


APIS: Mapping[str, type[QuizApi]] = {Kind.CLASSIC: ClassicQuizzes, Kind.NEW: NewQuizzes}


def apis_of(site: Site) -> list[type[QuizApi]]:
    return [ClassicQuizzes, NewQuizzes] if site.has_new_quizzes else [ClassicQuizzes]


def scopes_of(site: Site) -> list[str]:
    of_quizzes = [scope for api in apis_of(site) for scope in api.scopes]
    return ["url:GET|/api/v1/courses/:course_id/enrollments", *of_quizzes]


def _texts(title: object, code: object, instructions: object) -> tuple[str, str, str]:
    return str(title or ""), str(code or ""), str(instructions or "")


def _untimed_before(later: ListedAttempt) -> ListedAttempt:
    """All that is known of it is that it was over by the time the next one began."""
    over_by = later.started_at or later.ended_at
    return ListedAttempt(later.user_id, later.number - 1, None, over_by, submission_id=later.submission_id)
