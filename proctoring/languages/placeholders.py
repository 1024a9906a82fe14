"""Whether a translation can stand in for its English. Templates trust a translation as they do their own text."""

import re
from collections import Counter
from typing import Any

from babel.messages import Message

_NAMED = re.compile(r"%\(\w+\)[.\d]*[sdf]|\{\w+\}")
_IN_ORDER = re.compile(r"%%|%[sd]?")
_MARKUP = re.compile(r"</?\w[^<>]*>|[<>{}\"]")
_TYPED = re.compile(r"%\((?:by|course|exam|number|person|platform|title)\)s")


def fault_in(message: Message, plurals: int) -> str:
    """Empty if there is none."""
    english = [message.id] if isinstance(message.id, str) else list(message.id)
    forms = [message.string or ""] if isinstance(message.string, str | None) else list(message.string)
    if len(forms) != (plurals if message.pluralizable else 1):
        return f"“{english[0]}” needs {plurals} plural forms."
    named = {name for text in english for name in _NAMED.findall(text)}
    for number, form in enumerate(forms, 1):
        # A form for one number, such as Arabic's for two, may say it in words. The last is for any number.
        kept, may_lack = set(_NAMED.findall(form)), number < len(forms)
        if kept - named or len(named - kept) > may_lack or _rest(form) != _rest(english[-1]):
            return f"“{form}” must keep the placeholders, tags and straight quotes of “{english[0]}”, and add none."
    return ""


def _rest(text: str) -> tuple[list[str], Counter[str]]:
    unnamed = _NAMED.sub("", text)
    return _IN_ORDER.findall(unnamed), Counter(_MARKUP.findall(unnamed))


def with_names_isolated(translation: Any) -> str | tuple[str, ...]:
    """For a language that runs right to left, which would set "C++" as "++C", and the number "24-001" as "001-24"."""
    if isinstance(translation, str):
        return _TYPED.sub("\N{FIRST STRONG ISOLATE}\\g<0>\N{POP DIRECTIONAL ISOLATE}", translation)
    return tuple(str(with_names_isolated(form)) for form in translation)
