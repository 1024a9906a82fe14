from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as api

from proctoring.attempts.models import Attempt, Cause, Exam, Incident, Result
from proctoring.attempts.timeline import moment_of
from proctoring.people.models import Course, Person
from proctoring.review.cases import case_of, is_under_review, version_of
from proctoring.review.models import TEXT_LIMIT, CaseState, Decision, Reply
from proctoring.review.queue import Tray
from proctoring.web.review.api.paging import Paging
from proctoring.web.review.forms import ACTIONS

INCIDENT_KINDS = list(Incident.KINDS.items())
RULINGS = list(ACTIONS.items())


class UnixTime(api.DateTimeField):
    def to_representation(self, value: Any) -> Any:
        return super().to_representation(value if isinstance(value, datetime) else moment_of(value))


class ProblemSerializer(api.Serializer[Any]):
    detail = api.CharField()


class CourseSerializer(api.ModelSerializer[Course]):
    class Meta:
        model = Course
        fields = read_only_fields = ["id", "lms_id", "title"]


class ExamSerializer(api.ModelSerializer[Exam]):
    course = CourseSerializer(read_only=True)

    class Meta:
        model = Exam
        fields = read_only_fields = ["id", "lms_id", "title", "course", "enabled", *Exam.SETTINGS]


class StudentSerializer(api.ModelSerializer[Person]):
    class Meta:
        model = Person
        fields = read_only_fields = ["id", "subject", "name", "student_number"]


class AttemptSerializer(api.ModelSerializer[Attempt]):
    student = StudentSerializer(source="person", read_only=True)
    qualification = api.CharField(read_only=True, help_text="Show this wherever the result is shown.")
    cause = api.SerializerMethodField(help_text="Why Sameface could not confirm the attempt, if it could not.")
    case = api.SerializerMethodField(help_text="Null where there is nothing to review.")
    version = api.SerializerMethodField(help_text="Send this with a decision.")

    class Meta:
        model = Attempt
        fields = read_only_fields = [
            *("id", "exam", "student", "number", "lms_id", "started_at", "ended_at", "abandoned", "staged"),
            *("result", "qualification", "cause", "severity", "case", "version"),
        ]

    @extend_schema_field(api.ChoiceField(CaseState.choices, allow_null=True))
    def get_case(self, attempt: Attempt) -> str | None:
        state = case_of(attempt).state
        return state if state != CaseState.NEW or is_under_review(attempt) else None

    @extend_schema_field(api.ChoiceField(Cause.choices, allow_null=True))
    def get_cause(self, attempt: Attempt) -> str | None:
        return attempt.cause or None

    def get_version(self, attempt: Attempt) -> str:
        return version_of(attempt)


class IncidentSerializer(api.ModelSerializer[Incident]):
    start = UnixTime(read_only=True)
    end = UnixTime(read_only=True)
    seconds = api.IntegerField(read_only=True)
    sentence = api.CharField(read_only=True)

    class Meta:
        model = Incident
        fields = read_only_fields = ["id", "attempt", "kind", "start", "end", "seconds", "standing", "late", "sentence"]


class DecisionSerializer(api.ModelSerializer[Decision]):
    attempt = api.UUIDField(source="case_id", read_only=True)
    by = api.CharField(read_only=True, allow_null=True, help_text="Null for Sameface itself, or once erased.")

    class Meta:
        model = Decision
        fields = read_only_fields = ["id", "attempt", "kind", "reason", "by", "at"]


class ReplySerializer(api.ModelSerializer[Reply]):
    attempt = api.UUIDField(source="case_id", read_only=True)

    class Meta:
        model = Reply
        fields = read_only_fields = ["id", "attempt", "kind", "incident", "text", "by_link", "at"]


class Text(api.CharField):
    def to_internal_value(self, data: Any) -> str:
        """A number is not a reason."""
        return super().to_internal_value(data) if isinstance(data, str) else self.fail("invalid")


class NewDecisionSerializer(api.Serializer[Any]):
    attempt = api.UUIDField()
    kind = api.ChoiceField(RULINGS)
    reason = Text(max_length=TEXT_LIMIT, help_text="The student and the instructor can read this.")
    version = Text(max_length=64, help_text="The attempt's version when you read it.")


class Query(api.Serializer[Any]):
    """A field's `source` is the lookup that it filters by."""

    limit = api.IntegerField(required=False, min_value=1, max_value=Paging.max_page_size, help_text="Rows per page.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A misspelt filter must not quietly return everything."""
        if unknown := set(self.initial_data) - {*self.fields, Paging.cursor_query_param}:
            raise api.ValidationError({name: ["There is no such filter."] for name in unknown})
        return {lookup: value for lookup, value in attrs.items() if lookup != "limit"}


def _id(**options: Any) -> api.IntegerField:
    return api.IntegerField(required=False, min_value=1, max_value=2**63 - 1, **options)


class ExamQuery(Query):
    course = _id()


class AttemptQuery(Query):
    exam = _id()
    student_number = api.CharField(required=False, max_length=255, source="person__student_number")
    result = api.ChoiceField(Result.choices, required=False)
    queue = api.ChoiceField(Tray.choices, required=False, help_text="One of the officer's lists.")


class IncidentQuery(Query):
    attempt = api.UUIDField(required=False)
    exam = _id(source="attempt__exam")
    kind = api.ChoiceField(INCIDENT_KINDS, required=False)


class HistoryQuery(Query):
    attempt = api.UUIDField(required=False, source="case")
    exam = _id(source="case__attempt__exam")
    since = api.DateTimeField(required=False, source="at__gte")
