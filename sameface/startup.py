"""What a web process and a worker both check before they take any work."""

from django.conf import settings
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from proctoring.languages.catalogues import BadCatalogue, verify_own_catalogues
from proctoring.recognition.vision.weights import WeightsMissing, verify_weights
from proctoring.vault.proofs import verify_keys
from proctoring.vault.sealing import WrongKey


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def refuse_to_start_if_unready() -> None:
    """By `SystemExit`, so that the reason is printed without a traceback."""
    if settings.DEBUG and not settings.SAMEFACE_EMBEDDED:
        raise SystemExit("DEBUG is on, and its error pages would show secrets and personal data. Switch it off.")
    try:
        verify_weights(settings.SAMEFACE_ENGINE, settings.SAMEFACE_MODELS)
        if not is_migrated():
            raise SystemExit("The database's tables are older than this version of Sameface. Run `sameface migrate`.")
        verify_keys()
        verify_own_catalogues()
    except (BadCatalogue, WeightsMissing, WrongKey) as error:
        raise SystemExit(str(error)) from error
    except OperationalError as error:
        raise SystemExit(f"The database in SAMEFACE_DATABASE_URL does not answer: {error}") from error
