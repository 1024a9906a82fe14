"""Times each page over HTTP, against a real web process."""

import os
import statistics
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil
import requests
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.pages.coming import coming_pages
from benchmarks.pages.seeding import Seeded
from proctoring.people.visitors import Visitor, sign_in
from proctoring.review.tokens import make_token
from proctoring.vault.sessions import SessionStore

TARGET_MS = 300


def pages(seeded: Seeded) -> dict[str, tuple[str, bool]]:
    """Each page's address, and whether the target applies to it."""
    queue, exam = reverse("review:queue"), seeded.live_exam.pk
    return {
        "Queue": (queue, True),
        "Queue, last page": (f"{queue}?page=100000", True),
        "Queue, searched and filtered": (f"{queue}?q=student+01&kind=absent&assigned=free", True),
        "Queue, all attempts": (f"{queue}?show=all", True),
        "Live board, 500 students": (reverse("teaching:board", args=[exam]), True),
        "3-hour attempt": (reverse("review:attempt", args=[seeded.three_hours.pk]), True),
        "3-day attempt": (reverse("review:attempt", args=[seeded.three_days.pk]), False),
        "Next attempt": (reverse("review:next", args=[seeded.three_hours.pk]), False),
        "Flag rates": (reverse("review:rates"), False),
        **coming_pages(),
        "API, 100 attempts": (reverse("review:api-attempts-list"), False),
        "API, 100 incidents": (reverse("review:api-incidents-list"), False),
        "CSV, 500 students": (reverse("review:results", args=[exam, "csv"]), False),
        "XLSX, 500 students": (reverse("review:results", args=[exam, "xlsx"]), False),
    }


def report(seeded: Seeded, timed: dict[str, tuple[str, bool]], origin: str, pids: Sequence[int], repeats: int) -> bool:
    """Prints a table. True if every page that has the target met it."""
    session = SessionStore()
    sign_in(session, seeded.officer, None, None, False)
    session.save()
    headers = {
        "Cookie": f"{settings.SESSION_COOKIE_NAME}={session.session_key}",
        "Authorization": f"Bearer {make_token(seeded.officer, Visitor(seeded.officer), 'Benchmark', 'read', None, 1)}",
    }
    http, inside, met = requests.Session(), Client(headers={"Host": "localhost", **headers}), True
    http.trust_env = False
    print("| Page | Median ms | Slowest ms | CPU ms | Queries | KB |\n|---|---|---|---|---|---|")
    for name, (path, has_target) in timed.items():
        with CaptureQueriesContext(connection) as queries:
            inside.get(path, headers=headers)
        counted, times = len(queries), []
        for repeat in range(repeats + 1):
            if repeat == 1:  # the first only warms up
                times, spent = [], cpu_seconds(pids)
            began = time.perf_counter()
            response = http.get(origin + path, headers=headers, allow_redirects=False)
            times.append(1000 * (time.perf_counter() - began))
            response.raise_for_status()
        median, cpu = statistics.median(times), 1000 * (cpu_seconds(pids) - spent) / repeats
        met &= not has_target or median < TARGET_MS
        figures = (median, max(times), cpu, counted, len(response.content) / 1000)
        print(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in figures)} |", flush=True)
    print(
        f"\n{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}. CPU is the web process's and PostgreSQL's."
    )
    return met


def cpu_seconds(pids: Sequence[int]) -> float:
    """With their children, living and ended."""
    seconds = 0.0
    for parent in map(psutil.Process, pids):
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
    return seconds
