"""A Canvas course's quizzes, and the switch of each."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import transaction
from django.utils import timezone

from lti.access_codes import switching
from lti.access_codes.links import launch_url_of
from lti.access_codes.lms import ListedQuiz
from lti.access_codes.switching import Trouble, follows_blueprint, note_code, trouble_of
from lti.canvas.client import Client
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Connection, Kind, Quiz, Site
from lti.canvas.quiz_apis import APIS, QuizApi, apis_of, quiz_key
from proctoring.attempts.models import Exam
from proctoring.workflows.lms_events import note_exam


@dataclass(frozen=True)
class QuizRow:
    """One line of the instructor's page."""

    kind: Kind
    canvas_id: int
    title: str
    quiz: Quiz | None
    trouble: Trouble | None = None
    follows_blueprint: bool = False
    in_gradebook: bool = True

    @property
    def is_on(self) -> bool:
        return self.quiz is not None and self.quiz.exam.enabled

    @property
    def key(self) -> str:
        return quiz_key(self.kind, self.canvas_id)


def survey(connection: Connection) -> tuple[list[QuizRow], Failure | None]:
    """The course's quizzes. While Canvas fails, the proctored ones are still listed, with their codes."""
    known = {quiz.exam.lms_id: quiz for quiz in connection.quizzes.select_related("exam")}
    rows, failure, asked_at = [], None, timezone.now()
    try:
        with Client(connection) as client:
            for api in apis_of(client.site):
                for found in _listed(api(client)):
                    quiz = known.pop(found.key, None)
                    if quiz and quiz.exam.enabled:
                        note_code(quiz, found, asked_at)
                    state = trouble_of(quiz, found), follows_blueprint(quiz, found), found.in_gradebook
                    rows.append(QuizRow(api.kind, found.id, found.title, quiz, *state))
    except CanvasError as error:
        failure = error.failure
    for quiz in known.values():
        if quiz.exam.enabled:
            quiz.failure = quiz.failure if failure else Failure.DELETED
            rows.append(QuizRow(Kind(quiz.kind), quiz.canvas_id, quiz.exam.title, quiz))
    return sorted(rows, key=lambda row: (not row.trouble, not row.is_on, row.title.casefold())), failure


def switch(connection: Connection, kind: Kind, canvas_id: int, on: bool) -> Exam:
    with Client(connection) as client:
        api = APIS[kind](client)
        try:
            return _switch_on(api, canvas_id) if on else _switch_off(api, canvas_id)
        except switching.QuizInUse as error:
            raise CanvasError(Failure.SITTING) from error
        except switching.BlueprintLacksCode as error:
            raise CanvasError(Failure.BLUEPRINT) from error
        except switching.ChangeIgnored as error:
            raise CanvasError(Failure.NOT_KEPT) from error


def start_url(site: Site, connection: Connection, key: str) -> str:
    """Canvas launches Sameface from here, with no page of its own round it."""
    query = urlencode({"display": "borderless", "url": launch_url_of(key)})
    return f"{site.url}/courses/{connection.canvas_id}/external_tools/retrieve?{query}"


def _switch_on(api: QuizApi, canvas_id: int) -> Exam:
    api.client.require_whole_course()
    found = api.quiz_to_switch(canvas_id)
    api.require_readable(found)
    quiz = _row_for(api, found)
    if not quiz.exam.enabled:
        Quiz.objects.filter(pk=quiz.pk).update(failure="")
    return switching.switch_on(api, quiz, found, start_url(api.client.site, quiz.connection, found.key))


def _switch_off(api: QuizApi, canvas_id: int) -> Exam:
    try:
        found = api.quiz_to_switch(canvas_id)
    except CanvasError as error:
        quiz = api.client.connection.quizzes.filter(kind=api.kind, canvas_id=canvas_id).first()
        if quiz is None or error.failure is not Failure.DELETED:
            raise
        return switching.switch_off(api, quiz, None)
    return switching.switch_off(api, _row_for(api, found), found)


def _listed(api: QuizApi) -> list[ListedQuiz]:
    """Canvas answers 404 where a course has that engine switched off."""
    try:
        return api.quizzes()
    except CanvasError as error:
        if error.failure is Failure.DELETED:
            return []
        raise


@transaction.atomic
def _row_for(api: QuizApi, found: ListedQuiz) -> Quiz:
    connection = api.client.connection
    if (exam := connection.course.exams.filter(lms_id=found.key).first()) is None:
        exam = note_exam(connection.course, found.key, found.title)
        exam.enabled = False  # until Canvas has kept the code
        exam.save(update_fields=["enabled"])
    identity = {"connection": connection, "kind": api.kind, "canvas_id": found.id}
    quiz = Quiz.objects.get_or_create(exam=exam, defaults=identity)[0]
    note_code(quiz, found, timezone.now())
    return quiz
