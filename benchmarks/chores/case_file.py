"""The PDF of a 12-hour attempt with 500 incidents, asked of a real web process."""

import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import requests
from django.conf import settings
from django.db import transaction
from django.urls import reverse

from proctoring.attempts.findings import keep_frame
from proctoring.attempts.models import Attempt, Evidence
from proctoring.recognition.vision.images import as_live_frame
from proctoring.review.models import Case, Reply
from sameface.demo.portraits import portraits
from sameface.throwaway.databases import Databases
from sameface.throwaway.site import ThrowawaySite
from tests.kit import rows

SECONDS, INCIDENTS, TARGET_MB = 12 * 3600, 500, 200
CHINESE = "".join(map(chr, range(0x4E00, 0x4E00 + 4000)))  # no character twice


@transaction.atomic
def seed() -> Attempt:
    chance, camera = random.Random(0), portraits()[0]
    marks = "".join("m" * chance.randint(2, 20) + chance.choice("unx") for _ in range(SECONDS // 3))[:SECONDS]
    incidents = [("absent", number * (SECONDS // INCIDENTS), 30) for number in range(INCIDENTS)]
    attempt = rows.an_attempt(marks=marks, incidents=incidents, engine="sface")
    for incident in attempt.incidents.all():
        for moment in (Evidence.Moment.BEFORE, Evidence.Moment.AT, Evidence.Moment.AFTER):
            keep_frame(attempt.pk, moment, incident.start, as_live_frame(camera()), incident.pk)
    for second in range(0, SECONDS, 600):
        keep_frame(attempt.pk, Evidence.Moment.SPACED, rows.START + second, as_live_frame(camera()))
    return attempt


def measure(site: ThrowawaySite, running: Databases) -> dict[str, Any]:
    attempt = seed()
    officer = rows.signed_in(rows.a_person(attempt.exam.course, None, "officer"))
    cookies = {settings.SESSION_COOKIE_NAME: officer.session.session_key}

    (web := site.web()).start()
    requests.get(site.url + reverse("review:queue"), cookies=cookies, timeout=600).raise_for_status()
    english = _download(site, web.pid, attempt, cookies)
    Reply.objects.create(case=Case.objects.get_or_create(attempt=attempt)[0], kind=Reply.Kind.EXPLANATION, text=CHINESE)
    chinese = _download(site, web.pid, attempt, cookies)
    return {"english": english, "with_a_chinese_reply": chinese, "met": english["met"] and chinese["met"]}


def _download(site: ThrowawaySite, web: int, attempt: Attempt, cookies: dict[str, Any]) -> dict[str, Any]:
    before, began, maker = _peak_mb(web), time.monotonic(), 0
    cpu_before = sum(psutil.Process(web).cpu_times()[2:4])
    children: list[psutil.Process] = []
    with ThreadPoolExecutor(1) as pool:
        url = site.url + reverse("review:case-file", args=[attempt.pk])
        asked = pool.submit(requests.get, url, cookies=cookies, timeout=600)
        while not wait([asked], 0.02).done:
            children = children if len(children) > 1 else psutil.Process(web).children()  # a tracker, and the maker
            maker = max([maker, *(_peak_mb(child.pid) for child in children)])
    pdf = asked.result().content
    assert pdf.count(b"/DCTDecode") == attempt.evidence.count()
    return {
        "pictures": attempt.evidence.count(),
        "pdf_mb": round(len(pdf) / 1e6),
        "seconds": round(time.monotonic() - began, 1),
        "maker_cpu_seconds": round(sum(psutil.Process(web).cpu_times()[2:4]) - cpu_before, 1),
        "maker_peak_mb": maker,
        "web_peak_mb_before": before,
        "web_peak_mb_after": _peak_mb(web),
        "met": 0 < maker < TARGET_MB,
    }


def _peak_mb(pid: int) -> int:
    """The kernel's own high-water mark of resident memory."""
    with suppress(OSError, IndexError):
        return round(int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
    return 0
