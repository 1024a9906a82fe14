"""The thresholds that turn a record into a result. Those that judge a frame are in `judging.policy`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    clear_matched_share: float = 0.7
    """Leaves room for a student who looks down to write."""
    clear_gap_share: float = 0.1
    """Short gaps add up: past this, a swap could have hidden in them."""
    slack_seconds: int = 5
    """The LMS's clock and ours differ, and the last frames are still on their way when it reports the end."""
    unmonitored_seconds: int = 60
    """Longer than a reload or a router's hiccup."""

    tries_before_going_on: int = 3
    most_tries: int = 10
    """Past this only the way on is left, so that a stand-in cannot wait for a lucky challenge."""
    kept_waiting_seconds: int = 60
    """In the queue and for the workers' answers, in one try. After it the way on is offered."""
    second_look_seconds: int = 120
    """The student chooses their moment within this."""
    second_look_tries: int = 3
    """A reload may cut one short, but walking away from each until the turns suit a recording is not on."""
    camera_lost_seconds: int = 60
    lease_silence_seconds: int = 30
    """A sitting that has sent no frame for this long gets no lease."""
    abandoned_seconds: int = 600
    """After this much silence, coming back takes a new check."""
    sitting_limit_seconds: int = 12 * 3600

    spaced_evidence_seconds: int = 600
    """A few routine frames let a student show who sat, long after a clear attempt."""
    outage_seconds: int = 15
    """Three missed heartbeats."""
    reconnect_seconds: int = 8
    """How long a browser may take to find that Sameface is back, and to send its next frame."""
    gone_seconds: int = 20
    """A browser whose web process has not vouched for it for this long is taken to have gone."""
    unstarted_seconds: int = 24 * 3600
    """Longer than a session, after which the row of a launch that led to nothing is deleted."""

    alert_seconds: int = 600
    """Between two emails to an exam's staff."""
    unanswered_seconds: int = 60
    """A request for help that is this old has not been seen on a board, and so is emailed about."""


RULES = Rules()
