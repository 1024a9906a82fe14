"""The OpenAPI schema, and a page made from it that needs no script."""

import json
from functools import cache
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from proctoring.languages.readers import Reader

Schema = dict[str, Any]


@cache
def openapi() -> Schema:
    """In English, as the API is, whoever asks first."""
    with Reader().reading():
        schema: Schema = json.loads(json.dumps(SchemaGenerator().get_schema(public=True), cls=DjangoJSONEncoder))
    return schema


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    operations = [
        {
            "method": method.upper(),
            "path": path,
            "description": operation.get("description", ""),
            "takes": [
                _field(it["name"], it["schema"] | it, it.get("required")) for it in operation.get("parameters", [])
            ]
            + _fields(_body(operation.get("requestBody", {}))),
            "gives": _fields(_body(next(iter(operation["responses"].values())))),
            "refusals": [(code, it["description"]) for code, it in operation["responses"].items() if code >= "400"],
        }
        for path, methods in openapi()["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "review/api.html", {"info": openapi()["info"], "operations": operations})


def _body(message: Schema) -> Schema:
    return _resolved(message.get("content", {}).get("application/json", {}).get("schema", {}))


def _resolved(schema: Schema) -> Schema:
    if "$ref" in schema:
        return dict(openapi()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    parts = schema.get("allOf") or schema.get("oneOf")
    return _resolved(parts[0]) | schema if parts else schema


def _fields(schema: Schema, prefix: str = "") -> list[Schema]:
    fields = []
    for name, unresolved in schema.get("properties", {}).items():
        field = _resolved(unresolved)
        inner = _fields(_resolved(field.get("items", field)), f"{prefix}{name}{'[]' if 'items' in field else ''}.")
        fields += inner or [_field(prefix + name, field, name in schema.get("required", []))]
    return fields


def _field(name: str, schema: Schema, required: object) -> Schema:
    kind = " | ".join(map(str, schema.get("enum", []))) or schema.get("format") or schema.get("type", "")
    kind += " | null" if schema.get("nullable") else ""
    return {"name": name, "type": kind, "required": required, "description": schema.get("description", "")}
