from proctoring.vault.models import Authenticator, KeyProof, SpooledFile
from proctoring.vault.rules import Impersonal

# A spooled file is part of the store, and goes with the row that names it.
RULES = [Impersonal((KeyProof, Authenticator, SpooledFile))]
