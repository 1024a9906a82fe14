"""Each feature through a running server, as its users reach it."""

import json
import re
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import psutil
import requests
from websockets.sync.client import connect

from sameface.throwaway.site import ThrowawaySite
from tests.kit.posing import Poser

PAUSE_SECONDS = 0.2  # as the page leaves between a prompt and its frame


def in_site(site: ThrowawaySite, function: str, *arguments: object) -> dict:
    """Calls a function of `seeding`, which needs the site's settings."""
    call = f"import json; from benchmarks.rooms.seeding import *; print(json.dumps({function}(*{arguments!r})))"
    return json.loads(site.run("shell", "-v0", "-c", call).splitlines()[-1])


def _cpu(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


def _browser(session: str) -> requests.Session:
    browser = requests.Session()
    browser.trust_env = False
    browser.cookies.update({"sameface_session": session, "sameface_csrf": "x" * 32})
    browser.headers["X-CSRFToken"] = "x" * 32
    return browser


def check_ins(site: ThrowawaySite, pid: int, faces: Path) -> None:
    """Everybody enrols from one series of photos at the first meeting, and is checked on the other at each."""
    people = sorted(faces.glob("pointing04/*/"))
    seeded, checks = in_site(site, "add_meetings", len(people), 2), []
    for meeting in seeded["meetings"]:
        for seed, (person, session) in enumerate(zip(people, seeded["students"], strict=True)):
            code = _browser(seeded["instructor"]).post(f"{site.url}/meetings/{meeting}/code/next/").json()
            page = json.loads(re.search('id="page"[^>]*>([^<]*)', _browser(session).get(code["url"]).text)[1])
            with connect(site.url.replace("http", "ws") + page["socket"], proxy=None) as socket:
                socket.send(json.dumps({"type": "hello", "token": page["token"]}))
                stage = json.loads(socket.recv())["stage"]
                if stage == "enrol":
                    stage = _capture(socket, Poser(person, seed, 1), pid).stage
                if stage == "check":
                    checks.append(_capture(socket, Poser(person, seed, 2), pid))
    passed = [check for check in checks if check.stage == "present"]
    print(f"{len(passed)} of {len(checks)} check-ins passed at the first try")
    for title, seconds in {
        "the server's CPU from the last frame to the verdict": [check.verdict_cpu for check in passed],
        "the same by the clock": [check.verdict_wait for check in passed],
        "the server's CPU for a whole check": [check.whole_cpu for check in passed],
    }.items():
        print(f"  {title}: median {median(seconds) * 1000:.0f} ms, most {max(seconds) * 1000:.0f} ms")


class _Try(NamedTuple):
    stage: str
    verdict_cpu: float
    verdict_wait: float
    whole_cpu: float


def _capture(socket, camera: Poser, pid: int) -> _Try:
    start = last = _cpu(pid)
    sent = time.perf_counter()
    socket.send(json.dumps({"type": "begin", "flash": False}))
    while (message := json.loads(socket.recv(60)))["type"] != "stage":
        if message["type"] == "prompt":
            frame = camera(message["prompt"])
            time.sleep(PAUSE_SECONDS)
            last, sent = _cpu(pid), time.perf_counter()
            socket.send(frame)
    return _Try(message["stage"], _cpu(pid) - last, time.perf_counter() - sent, _cpu(pid) - start)


def large_platform(site: ThrowawaySite, pid: int, templates: np.ndarray, photo: bytes) -> None:
    np.save(saved := site.folder / "templates.npy", templates)
    seeded = in_site(site, "add_platform", str(saved), 1000)
    print(f"A platform of {len(templates)} sealed enrolments, with 1000 students in one course. CPU for:")
    print(f"  a new enrolment's search task: {seeded['cold']:.2f} s building the index, {seeded['warm']:.2f} s after")
    staff, meeting = _browser(seeded["instructor"]), f"{site.url}/meetings/{seeded['meeting']}/"
    for title, request in {
        "a room photo, from upload to labelled page": lambda: staff.post(f"{meeting}photos/", files={"photos": photo}),
        "the register": lambda: staff.get(meeting),
        "its XLSX": lambda: staff.get(f"{meeting}register.xlsx"),
    }.items():
        seconds = []
        for _ in range(3):
            before = _cpu(pid)
            request().raise_for_status()
            seconds.append(_cpu(pid) - before)
        print(f"  {title}: median {median(seconds):.2f} s")
