from proctoring.vault.models import Authenticator, KeyProof
from proctoring.vault.rules import Impersonal

RULES = [Impersonal((KeyProof, Authenticator))]
