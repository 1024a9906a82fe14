"""The REST API."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["proctoring.web.review.api.guards.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["proctoring.web.review.api.guards.WithinScope"],
    "DEFAULT_THROTTLE_CLASSES": ["proctoring.web.review.api.guards.TokenRate"],
    "DEFAULT_PAGINATION_CLASS": "proctoring.web.review.api.paging.Paging",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["proctoring.web.review.api.guards.SmallJSON"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Sameface",
    "DESCRIPTION": "Exams, attempts, incidents and decisions, under the same rules as the pages. It serves no face.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_NAME_OVERRIDES": {
        "DecisionKind": "proctoring.review.models.Decision.Kind",
        "ReplyKind": "proctoring.review.models.Reply.Kind",
        "IncidentKind": "proctoring.web.review.api.serializers.INCIDENT_KINDS",
        "Ruling": "proctoring.web.review.api.serializers.RULINGS",
    },
}
