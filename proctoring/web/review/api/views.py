from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from proctoring import access
from proctoring.attempts.models import Attempt, Exam, Incident
from proctoring.people.visitors import Right
from proctoring.review import cases
from proctoring.review.models import Decision, Reply
from proctoring.review.queue import IN_TRAY, in_full
from proctoring.web.review.api import serializers as shapes
from proctoring.workflows import decisions

REFUSALS: dict[int, Any] = {
    400: OpenApiResponse({"type": "object", "additionalProperties": {}}, "What is wrong, by field."),
    401: OpenApiResponse(shapes.ProblemSerializer, "No live token."),
    403: OpenApiResponse(shapes.ProblemSerializer, "The token or its maker may not do this."),
    404: OpenApiResponse(shapes.ProblemSerializer, "It does not exist, or is not yours to see."),
    429: OpenApiResponse(shapes.ProblemSerializer, "Too many requests. See Retry-After."),
}


class Resource(ReadOnlyModelViewSet[Any]):
    right = Right.SEE_RESULTS
    ordering = ["id"]
    lookup_value_regex = "[^/]+"  # so that any wrong id is answered in JSON
    query: type[shapes.Query]
    request: Any

    def attempts(self, right: Right) -> QuerySet[Attempt]:
        return access.attempts_to_review(self.request.user, right)

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.action != "list":
            return queryset
        query = self.query(data=self.request.query_params.dict())
        query.is_valid(raise_exception=True)
        lookups = dict(query.validated_data)
        trays = [IN_TRAY[lookups.pop("queue")]] if "queue" in lookups else []
        return queryset.filter(*trays, **lookups)


def documented(view: type[Resource]) -> Any:
    one: Any = view.serializer_class
    return extend_schema_view(
        list=extend_schema(parameters=[view.query], responses={200: one(many=True), **REFUSALS}),
        retrieve=extend_schema(responses={200: one, **REFUSALS}),
    )(view)


@documented
class Exams(Resource):
    """LMS quizzes, with their proctoring settings."""

    queryset, serializer_class, query = Exam.objects.none(), shapes.ExamSerializer, shapes.ExamQuery

    def get_queryset(self) -> QuerySet[Exam]:
        return access.exams(self.request.user, self.right).select_related("course")


@documented
class Attempts(Resource):
    """Attempts, with their results. Your own are left out."""

    queryset, serializer_class, query = Attempt.objects.none(), shapes.AttemptSerializer, shapes.AttemptQuery
    ordering = ["created_at", "id"]

    def get_queryset(self) -> QuerySet[Attempt]:
        return in_full(self.attempts(self.right) & Attempt.objects.begun()).prefetch_related("incidents")


@documented
class Incidents(Resource):
    """Stretches worth a look. Only those whose standing is "counts" flag an attempt."""

    queryset, serializer_class, query = Incident.objects.none(), shapes.IncidentSerializer, shapes.IncidentQuery

    def get_queryset(self) -> QuerySet[Incident]:
        return Incident.objects.filter(attempt__in=self.attempts(self.right))


@documented
class Replies(Resource):
    """What students have said. For integrity officers only."""

    queryset, serializer_class, query = Reply.objects.none(), shapes.ReplySerializer, shapes.HistoryQuery
    right = Right.DECIDE

    def get_queryset(self) -> QuerySet[Reply]:
        return Reply.objects.filter(case__attempt__in=self.attempts(self.right))


@documented
class Decisions(Resource):
    """Rulings on attempts. None is ever changed or removed."""

    queryset, serializer_class, query = Decision.objects.none(), shapes.DecisionSerializer, shapes.HistoryQuery

    def get_queryset(self) -> QuerySet[Decision]:
        return Decision.objects.filter(case__attempt__in=self.attempts(self.right)).select_related("by")

    @extend_schema(
        request=shapes.NewDecisionSerializer,
        responses={
            201: shapes.DecisionSerializer,
            **REFUSALS,
            409: OpenApiResponse(shapes.ProblemSerializer, "The case has changed, or does not allow this decision."),
            415: OpenApiResponse(shapes.ProblemSerializer, "The body is not JSON."),
        },
    )
    def create(self, request: Any) -> Response:
        """Decide, as the officer who made the token. It needs the scope "Read and decide"."""
        body = shapes.NewDecisionSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        ruling = dict(body.validated_data)
        attempt = get_object_or_404(self.attempts(Right.DECIDE), pk=ruling.pop("attempt"))
        try:
            decision = decisions.decide(request.user, attempt.pk, **ruling)
        except cases.Conflict as conflict:
            return Response({"detail": str(conflict)}, 409)
        return Response(shapes.DecisionSerializer(decision).data, 201)
