"""One web process's figures, in Prometheus's default registry."""

from prometheus_client import Counter, Gauge, Histogram

STUDENTS = Gauge("sameface_students", "Sockets with a watched sitting")
CHECK_QUEUE = Gauge("sameface_check_queue", "Students waiting to begin a check")
VERDICT_DELAY = Histogram(
    "sameface_verdict_delay_seconds", "From a frame's arrival to its verdict", buckets=(0.25, 0.5, 1, 2, 4, 10)
)
SKIPPED = Counter("sameface_skipped_seconds", "Frames that a newer one replaced while the workers were busy")
FRAME_SECONDS = Gauge("sameface_frame_seconds", "How often browsers are asked for a frame: over 1 under overload")
ERRORS = Counter("sameface_frame_errors", "Frames that were sent to a worker and got no verdict")
