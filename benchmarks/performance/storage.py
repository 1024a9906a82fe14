"""What an hour with no incident leaves in the database.

The sitter is one still, moved about. That earns a second look, which nobody answers, and whose rows are counted too.
"""

import math
from pathlib import Path
from typing import Any

from sameface.loadtest.hall import hall
from tests.kit.posing import Poser, take_of

SECONDS = 3600


def measure(faces: Path) -> dict[str, Any]:
    person = faces / "pointing04" / "01"
    with hall([take_of(person)], 1) as running:
        running.seat_everyone()
        running.beat.stop()
        code = f"from benchmarks.performance.storage import sit_an_hour; sit_an_hour({str(person)!r})"
        incidents, row_bytes = running.site.run("shell", "--no-imports", "-c", code).split()
    assert incidents == "0", incidents
    return {"row_bytes": int(row_bytes)}


def sit_an_hour(person: str) -> None:
    """Runs in the site's settings, through the workers' own code, as fast as it goes."""
    from django.db import connection

    from proctoring.attempts.models import Sitting
    from proctoring.attempts.timeline import moment_of, second_of
    from proctoring.live.frames import Frame, judge_batch
    from proctoring.live.recent_frames import RecentFrames
    from proctoring.workflows import lms_events

    sitting, recent_frames = Sitting.objects.get(), RecentFrames()
    start = second_of(sitting.opened_at)
    for second, jpeg in zip(range(start, start + SECONDS), Poser(Path(person), 0), strict=False):
        recent_frames.add(frame := Frame(sitting.pk, str(sitting.attempt_id), second, jpeg))
        [verdict] = judge_batch([frame], math.inf)
        for kept in recent_frames.frames_to_keep(frame, verdict):
            kept.frame.keep(kept.moment, verdict.orientation, kept.incident_id)
    attempt = lms_events.confirm(sitting.attempt, ended_at=moment_of(start + SECONDS))
    tables = [name for name in connection.introspection.table_names() if name.startswith("attempts_")]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT " + " + ".join(f"(SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM {name} t)" for name in tables)
        )
        print(attempt.incidents.count(), cursor.fetchone()[0])
