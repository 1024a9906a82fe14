"""Reads an attempt's timeline from the record, in a fixed number of queries."""

from django.utils import timezone

from proctoring.attempts.models import Attempt, Chunk, Heard, Watch
from proctoring.attempts.outages import outages_between
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import Mark, Run, Timeline, flatten, read_marks, second_of


def timeline_of(attempt: Attempt) -> Timeline:
    """From the start to the end that the LMS confirmed, or as much of that as is known."""
    now, sittings = timezone.now(), list(attempt.sittings.all())
    own = {"sitting__attempt": attempt}
    # One statement, so that marks which move from the watch to a chunk meanwhile are still read once.
    stored = Chunk.objects.filter(**own).values_list("start", "marks")
    stored = stored.union(Watch.objects.filter(**own).values_list("start", "marks"), all=True)
    runs = [run for start, marks in stored for run in read_marks(start, marks)]
    judged, late = [run for run in runs if run.mark is not Mark.LATE], [run for run in runs if run.mark is Mark.LATE]
    ours = [Run(start, end, Mark.ERROR) for start, end in Heard.objects.filter(**own).values_list("start", "end")]

    start = second_of(attempt.started_at or (sittings[0].opened_at if sittings else attempt.ended_at or now))
    if attempt.ended_at:
        end = second_of(attempt.ended_at)
    elif attempt.lms_id:
        end = max((second_of(sitting.closed_at or now) for sitting in sittings), default=start)
    else:
        # This LMS may never report the end, so silence after the last frame is not known to be part of the attempt.
        end = max((run.end for run in runs + ours), default=start)
    if judged:
        # A sitting's seconds run on when the clock is put back, and are then ahead of the time at which it ends.
        last = max(run.end for run in judged)
        ahead = last - max(second_of(sitting.closed_at or now) for sitting in sittings)
        end = max(end, min(end + ahead, last)) if ahead > RULES.slack_seconds else end

    unwatched = [
        Run(second_of(sitting.opened_at), second_of(sitting.closed_at or now), Mark.UNWATCHED)
        for sitting in sittings
        if not sitting.watched
    ]
    ours += outages_between(attempt.person.platform_id, start, end)
    return flatten([judged, unwatched, ours, late], start, max(start, end))
