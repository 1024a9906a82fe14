"""Finds every marked string, and says whether students meet it."""

import ast
import io
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.conf import settings
from django.utils.translation import templatize

import sameface
from proctoring.languages.catalogues import AUDIENCES, STAFF, STUDENT

KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}
KEYWORDS["gettext_noop"] = None


def marked_strings() -> dict[str, Catalog]:
    """By audience. A string that both meet is in the students' alone."""
    found = {audience: Catalog() for audience in AUDIENCES}
    staff_only = Path(__file__).with_name("staff_only.txt").read_text().splitlines()
    for name, source in _sources():
        is_staffs = any(fnmatch(name, it) for it in staff_only) and f"!{name}" not in staff_only
        marked = extract("python", io.BytesIO(source.encode()), KEYWORDS, ["Students"])
        for _line, text, comments, context in marked:
            found[STAFF if is_staffs and not comments else STUDENT].add(text, None, [(name, 0)], context=context)
    for message in found[STUDENT]:
        found[STAFF].delete(message.id, message.context)
    return found


def _sources() -> Iterator[tuple[str, str]]:
    root, templates = Path(sameface.__file__).parent.parent, settings.TEMPLATES[0]["DIRS"][0]
    for file in sorted(templates.rglob("*.*")):
        as_python = "\n".join(map(str.strip, templatize(file.read_text("utf-8")).splitlines()))
        yield file.relative_to(templates.parent).as_posix(), as_python
    for package in ("proctoring", "lti", "sameface"):
        for file in sorted((root / package).rglob("*.py")):
            if "migrations" not in file.parts:
                source = file.read_text("utf-8")
                yield file.relative_to(root).as_posix(), "\n".join([source, *_inside_f_strings(source)])


def _inside_f_strings(source: str) -> Iterator[str]:
    """Babel sees into them only as far as their first call, or not at all, depending on the Python."""
    return (ast.unparse(it.value) for it in ast.walk(ast.parse(source)) if isinstance(it, ast.FormattedValue))
