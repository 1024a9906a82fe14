from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proctoring.review.cases import NEEDS_A_LOOK
from proctoring.review.models import ApiToken, Case, CaseState, Decision, Digest, Link, Reply
from proctoring.review.queue import UNREVIEWED
from proctoring.vault.rules import Keep, Personal, Strength

_OPEN = Q(case__state__in=[CaseState.OPENED, CaseState.REOPENED, CaseState.ASKED, CaseState.ANSWERED])
_AWAITING = _("The attempt is waiting for review.")

RULES = [
    Keep(
        Strength.HOLD, _("The case has been referred to a hearing."), lambda cutoffs: Q(case__state=CaseState.REFERRED)
    ),
    Keep(Strength.HOLD, _("The decision has been contested."), lambda cutoffs: Q(case__state=CaseState.CONTESTED)),
    # Once somebody has acted on a case, its time for review runs from then.
    Keep(Strength.HOLD, _AWAITING, lambda cutoffs: _OPEN & Q(case__changed_at__gte=cutoffs.unopened)),
    Keep(Strength.HOLD_UNTIL_WARNED, _AWAITING, lambda cutoffs: _OPEN | (UNREVIEWED & Q(result__in=NEEDS_A_LOOK))),
    Keep(
        Strength.OWN_REQUEST,
        _("A hearing upheld the case, and it may yet be appealed."),
        lambda cutoffs: Q(case__state=CaseState.UPHELD, case__closed_at__gte=cutoffs.closed),
    ),
    Keep(Strength.RETENTION, attempts=lambda cutoffs: Q(case__closed_at__gte=cutoffs.closed)),
    Personal(Reply, _("Replies"), person="case__attempt__person", attempt="case__attempt"),
    Personal(Decision, _("Decisions"), person="case__attempt__person", attempt="case__attempt"),
    Personal(Case, _("Cases"), person="attempt__person", attempt="attempt"),
    Personal(Link, _("Links to attempts"), person="attempt__person", attempt="attempt", withheld=("digest",)),
    Personal(Digest, _("Emails about new work"), never_held=True),
    Personal(ApiToken, _("API tokens"), never_held=True, withheld=("digest",)),
]
