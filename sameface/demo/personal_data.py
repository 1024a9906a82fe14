from django.apps import apps

from proctoring.vault.rules import Impersonal

# These stand in for an LMS's own tables, which no erasure in Sameface reaches. Its users are made up.
RULES = [Impersonal(tuple(apps.get_app_config("practice").get_models()))]
