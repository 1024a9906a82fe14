"""One run of the retention job over a year of 500,000 attempts, of whose pictures 44,000 are due."""

import os
from typing import Any

from django.conf import settings
from django.db import connection

from benchmarks.pages import seeding
from benchmarks.pages.timing import cpu_seconds
from proctoring.workflows.retention import apply_retention
from sameface.throwaway.databases import Databases
from sameface.throwaway.site import ThrowawaySite

ATTEMPTS, DUE, TARGET_SECONDS = 500_000, 44_000, 10

# Every attempt has a check and three frames. Earlier runs have taken the pictures of all but these.
PICTURES = f"""
SET session_replication_role = replica;
CREATE TEMPORARY TABLE pictured AS
    (SELECT id FROM attempts_attempt WHERE result = 'clear' AND ended_at < now() - interval '31 days'
        ORDER BY ended_at DESC LIMIT {DUE // 4})
    UNION SELECT id FROM attempts_attempt LEFT JOIN review_case ON attempt_id = id
        WHERE ended_at > now() - interval '29 days' OR result IN ('flagged', 'incomplete') AND closed_at IS NULL;
CREATE TEMPORARY VIEW shots AS
    SELECT attempt.id, created_at, shot,
        CASE WHEN pictured.id IS NULL THEN '' ELSE '00/' || md5(attempt.id::text || shot) END AS file
    FROM attempts_attempt attempt LEFT JOIN pictured USING (id), generate_series(0, 3) shot ORDER BY created_at;
INSERT INTO attempts_check (attempt_id, at, enrolling, passed, refusal, portrait)
    SELECT id, created_at, false, true, '', file FROM shots WHERE shot = 0;
INSERT INTO attempts_evidence (id, attempt_id, moment, second, image, sha256)
    SELECT gen_random_uuid(), id, 'spaced', shot, file, repeat('0', 64) FROM shots WHERE shot > 0;
RESET session_replication_role;
"""


def seed() -> None:
    seeding.seed(ATTEMPTS)
    with connection.cursor() as cursor:
        for statement in (PICTURES, "VACUUM ANALYZE", "CHECKPOINT"):
            cursor.execute(statement)


def measure(site: ThrowawaySite, running: Databases) -> dict[str, Any]:
    seed()
    settings.SAMEFACE_SPOOLS_FILES = True  # as with a bucket, which gives PostgreSQL more to do
    figures: dict[str, Any] = {}
    for run in ("first", "next"):
        before, own = cpu_seconds([running.postgres.pid]), os.times().user
        figures[run] = {"removed": dict(apply_retention())}
        figures[run]["postgresql_cpu_seconds"] = round(cpu_seconds([running.postgres.pid]) - before, 1)
        figures[run]["python_cpu_seconds"] = round(os.times().user - own, 1)
    first = figures["first"]
    return figures | {"met": first["removed"]["pictures"] == DUE and first["postgresql_cpu_seconds"] <= TARGET_SECONDS}
