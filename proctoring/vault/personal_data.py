from proctoring.vault.models import KeyProof
from proctoring.vault.rules import Impersonal

RULES = [Impersonal((KeyProof,))]
