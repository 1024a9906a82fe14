"""Apps add their pages to the menus here, from `AppConfig.ready`, so that no lower app has to know them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import Promise

from proctoring.people.models import Course
from proctoring.people.pages import is_administrator
from proctoring.people.visitors import Visitor, visitor_of


class Menu(Enum):
    MAIN = auto()
    """The header, for somebody who came from an LMS. The URL takes no argument."""
    MANAGE = auto()
    """The header, for an administrator. The URL takes no argument."""
    COURSE = auto()
    """The tabs of a course. The URL takes its id."""
    EXAM = auto()
    """The tabs of an exam. The URL takes its id."""


@dataclass(frozen=True)
class Entry:
    menu: Menu
    label: str | Promise
    url_name: str
    order: int
    shown: Callable[[Visitor, Any], bool] = lambda visitor, subject: True
    """Given the visitor, and the course or exam where the menu has one."""


@dataclass(frozen=True)
class Link:
    label: str | Promise
    url: str
    current: bool


_entries: list[Entry] = []


def add(*entries: Entry) -> None:
    _entries.extend(entries)
    _entries.sort(key=lambda entry: entry.order)


def links(request: HttpRequest, menu: Menu, subject: Course | Any = None) -> list[Link]:
    visitor = visitor_of(request)
    shown = [entry for entry in _entries if entry.menu is menu and entry.shown(visitor, subject)]
    urls = [reverse(entry.url_name, args=[subject.pk] if subject else []) for entry in shown]
    return [Link(entry.label, url, url == request.path) for entry, url in zip(shown, urls, strict=True)]


def header_links(request: HttpRequest) -> list[Link]:
    if is_administrator(request):
        return links(request, Menu.MANAGE)
    return links(request, Menu.MAIN) if visitor_of(request).person else []


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "visitor": lambda: visitor_of(request),
        "header_links": lambda: header_links(request),
        "demo_on_dlib": settings.SAMEFACE_EMBEDDED and settings.SAMEFACE_ENGINE == "dlib",
    }
