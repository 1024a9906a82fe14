"""The load test at the target, past it, and for half an hour."""

import os
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psycopg2

from sameface.loadtest.footage import takes_in
from sameface.loadtest.hall import Hall, hall
from sameface.loadtest.measuring import measure

INCIDENTS = "SELECT kind, count(*) FROM attempts_incident GROUP BY kind"
DATABASE_BYTES = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname LIKE 'attempts%'"


def hundred(faces: Path) -> dict[str, Any]:
    return _run(faces, 100, 60)


def ladder(faces: Path) -> list[dict[str, Any]]:
    return [_run(faces, students, 20) for students in (200, 300, 600)]


def soak(faces: Path) -> dict[str, Any]:
    return _run(faces, int(os.environ.get("SOAK_STUDENTS", 100)), 1800)


def _run(faces: Path, students: int, seconds: int) -> dict[str, Any]:
    with hall(takes_in(faces / "nuaa"), students) as running:
        [[empty]] = _query(running, DATABASE_BYTES)
        figures = asdict(measure(running, running.seat_everyone(), seconds))
        [[full]] = _query(running, DATABASE_BYTES)
        return figures | {"incidents": dict(_query(running, INCIDENTS)), "database_growth_bytes": int(full - empty)}


def _query(running: Hall, sql: str) -> list[Any]:
    with closing(psycopg2.connect(running.databases.database_url)) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()
