"""Reads what a platform says of groups, as `docs/gate-protocol.md` describes it."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from lti.claims import Refused
from proctoring.people.groups import GroupLimit

GROUPS = "urn:sameface:groups"


def ids_in(value: object) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(each, str) and "\0" not in each for each in value)):
        raise Refused(_("A list of groups or members is not a list of ids."))
    return value


def entries_in(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or any("\0" in key for key in value):
        raise Refused(_("A claim about groups is missing, or is not an object."))
    return value


def limit_in(claim: object) -> GroupLimit:
    """Only an explicit null stands for the whole course."""
    said = entries_in(claim)
    exams = {exam: _seen(groups) for exam, groups in entries_in(said.get("sees_in", {})).items()}
    return GroupLimit(_seen(said.get("sees", [])), exams)


def _seen(value: object) -> list[str] | None:
    return None if value is None else ids_in(value)
