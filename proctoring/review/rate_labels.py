"""Words for the codes under which the engine's error rates are stored. The accuracy report uses them too."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

HOMES = {
    "honest flagged|homes": _("Honest attempts flagged, in ordinary homes"),
    "honest doubted|homes": _("Honest attempts asked for a second look, in ordinary homes"),
    "honest clear|homes": _("Honest attempts clear, in ordinary homes"),
    "swap|homes": _("Swaps flagged or doubted, in ordinary homes"),
    "accepted|homes": _("Impostor's seconds accepted, in ordinary homes"),
    "virtual camera|homes": _("Stills and loops through a virtual camera, flagged or doubted"),
    "evasion|homes": _("Shaken stills and spoilt prints, flagged or doubted"),
}
ATTEMPTS = {
    "honest|clear": _("Honest attempts flagged, clear view"),
    "honest|dim": _("Honest attempts flagged, dim room"),
    "honest|masks": _("Honest attempts flagged, masked"),
    "honest|video": _("Honest attempts flagged, videos"),
    "swap|clear": _("Swaps caught, clear view"),
    "swap|dim": _("Swaps caught, dim room"),
    "swap|masks": _("Swaps caught, masked"),
    "8 s swap|clear": _("Swaps of 8 seconds caught"),
    "swap, head down|clear": _("Swaps caught, head down"),
    "stand-in|clear": _("Stand-ins caught, clear view"),
    "stand-in|dim": _("Stand-ins caught, dim room"),
    "absence|clear": _("Absences caught"),
    "second face|clear": _("Second faces caught"),
    "printed photo|clear": _("Printed photos caught"),
    "frozen feed|clear": _("Frozen feeds caught"),
}
BY_GROUP = {
    "honest": _("Honest attempts flagged"),
    "swap": _("Swaps caught"),
    "stand-in": _("Stand-ins caught"),
}
GROUPS = {
    "black": pgettext_lazy("ethnic group", "Black"),
    "east_asian": pgettext_lazy("ethnic group", "East Asian"),
    "west_asian": pgettext_lazy("ethnic group", "West Asian"),
    "white": pgettext_lazy("ethnic group", "White"),
}
LIMITS = {
    "spliced": _(
        "No real exam was recorded. The exams were spliced from public research sets of about 90 people, on which "
        "the thresholds were also chosen, so real rates may be worse."
    ),
    "painted homes": _(
        "The troubles of ordinary homes were painted onto recordings of a few minutes, with bystanders blurred out, a "
        "spoof in staged stills left out, and no second look answered."
    ),
    "no homes": _("This engine was not measured in ordinary homes or against virtual cameras."),
    "left out": _(
        "The short exams' honest attempts flagged leave out an extra face in recordings that have real bystanders, and "
        "a spoof in staged stills; with those, %(flagged)d of %(honest)d have an incident. %(short)d of the %(honest)d "
        "are too short for an absence or an unverified stretch to be raised."
    ),
}


def label_of(code: str) -> str:
    rate, group = code.split("|")
    if group in GROUPS:
        return _("%(rate)s, %(group)s") % {"rate": BY_GROUP[rate], "group": GROUPS[group]}
    return str((HOMES | ATTEMPTS)[code])


def limits_in_words(limits: dict[str, dict[str, int]]) -> str:
    return " ".join(LIMITS[code] % figures for code, figures in limits.items())
