"""A page's forms, as a browser with scripts off would send them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    attributes: dict
    inputs: list = field(default_factory=list)
    buttons: list = field(default_factory=list)
    """The attributes of each button that submits, with its `text`."""

    @property
    def hidden(self):
        return {each["name"]: each.get("value") or "" for each in self.inputs if each.get("type") == "hidden"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.controls, self._form, self._button = [], [], None, None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.forms.append(Form(attributes))
            self._form = self.forms[-1]
        elif tag in {"input", "button"}:
            control = {"type": "submit" if tag == "button" else "text", "text": "", **attributes}
            self.controls.append((self._form, control))
            self._button = control if tag == "button" else None

    def handle_data(self, data):
        if self._button:
            self._button["text"] += data

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag == "button":
            self._button = None


def forms_in(html):
    parser = _Parser()
    parser.feed(html)
    by_id = {form.attributes.get("id"): form for form in parser.forms}
    for around, control in parser.controls:
        form = by_id.get(control["form"]) if "form" in control else around
        if form and control["type"] not in {"button", "reset"}:
            (form.buttons if control["type"] in {"submit", "image"} else form.inputs).append(control)
    return parser.forms


def hidden_fields(page, button):
    """Of the form on this page, a response, that has a button with these words."""
    [form] = [form for form in forms_in(page.text) if any(button in each["text"] for each in form.buttons)]
    return form.hidden
