"""Every form on every page in the access table is safe twice and on Enter."""

from urllib.parse import urlsplit

import pytest

from sameface.submissions.fingerprints import TOKEN_FIELD
from tests.kit.forms import forms_in
from tests.proctoring.web.access.pages import pages_of
from tests.proctoring.web.access.table import tables

HAND_OVERS = {"/lti/launch/", "/lti/window/", "/check-in/continue/"}
"""These carry a token to a window that has none of our cookies, and file nothing."""


def faults(form):
    if form.attributes.get("method") != "post":
        return
    action = urlsplit(form.attributes.get("action", ""))
    goes_to_the_lms = action.netloc or "JWT" in form.hidden  # a gate's script gives its form the action
    if TOKEN_FIELD not in form.hidden and not goes_to_the_lms and action.path not in HAND_OVERS:
        yield "can be sent twice: it has no {% csrf_token %}"
    # Enter in any input, a tick box too, presses the first button.
    if all(each["type"] == "hidden" for each in form.inputs) or not form.buttons or "disabled" in form.buttons[0]:
        return
    first = form.buttons[0]
    if "danger" in first.get("class", "").split():
        yield f"Enter presses the destructive {first['text'].strip()!r}: include no_enter.html"
    elif len({(each.get("name"), each.get("value"), each.get("formaction")) for each in form.buttons}) > 1:
        yield f"Enter chooses {first['text'].strip()!r} among several actions: include no_enter.html"


@pytest.mark.django_db
@pytest.mark.parametrize("rows", [pytest.param(rows, id=name) for name, rows in tables().items()])
def test_no_form_can_be_filed_twice_or_does_harm_on_enter(rows):
    pages = pages_of(rows).items()
    found = [f"{name}: {fault}" for name, html in pages for form in forms_in(html.decode()) for fault in faults(form)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("controls", "fault"),
    [
        ("<button>Save</button>", "twice"),
        ("{token}<input name=a><button class='small danger'>Erase</button>", "destructive"),
        ("{token}<input type=checkbox><button>Record</button><button name=discard>Discard</button>", "several"),
        ("{token}<button disabled hidden></button><input name=a><button class=danger>Erase</button>", None),
        ("{token}<input name=a><button type=button>Tick all</button><button>Save</button>", None),
    ],
)
def test_the_walk_tells_a_safe_form_from_an_unsafe_one(controls, fault):
    [form] = forms_in(f"<form method=post>{controls}</form>".format(token=f"<input type=hidden name={TOKEN_FIELD}>"))
    assert [fault in each for each in faults(form)] == ([True] if fault else [])
