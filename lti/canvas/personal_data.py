from django.utils.translation import gettext_lazy as _

from lti.canvas.models import Connection, Member, Quiz, Site, Token
from proctoring.vault.rules import Impersonal, Personal

RULES = [
    Impersonal((Site, Connection, Quiz)),
    Personal(Token, _("Permissions to use Canvas"), never_held=True, withheld=("access", "refresh")),
    Personal(Member, _("Canvas user ids")),
]
