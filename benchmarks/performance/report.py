"""Writes `docs/evidence/performance.md` and its plot from the measured figures."""

import math
from pathlib import Path
from typing import Any

import matplotlib

matplotlib.use("svg")
from matplotlib import pyplot

DOCS = Path(__file__).resolve().parents[2] / "docs" / "evidence"
HEADROOM = 0.5
"""The share of a core that a sizing plans to use."""


def write(figures: dict[str, Any]) -> None:
    text = Path(__file__).with_name("performance.md").read_text()
    runs = [figures["load"], *figures["ladder"]]
    tables = {"targets": _targets(figures), "ladder": _ladder(runs), "sizing": _sizing(figures)}
    figures = figures | {"soak_kb": _kb_a_student_hour(figures["soak"])}
    (DOCS / "performance.md").write_text(text.format(**figures, **{f"{k}_table": v for k, v in tables.items()}))
    _plot(figures["peers"], runs)


def _table(header: list[str], rows: list[list[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def _kb_a_student_hour(soak: dict[str, Any]) -> float:
    return soak["database_growth_bytes"] / 1000 / (soak["students"] * soak["seconds"] / 3600)


def _targets(figures: dict[str, Any]) -> str:
    peers, load, soak, scaling = (figures[name] for name in ("peers", "load", "soak", "scaling"))
    cpu, replay, opencv = load["cpu_ms_per_student_second"], peers["replay_every_frame_ms"], peers["opencv_ms"]
    one, two = scaling["one_worker_frames_a_second"], scaling["two_workers_frames_a_second"]
    skipped, delay, upload = load["skipped_share"], load["p95_verdict_seconds"], load["upload_mbit_per_student"]
    memory, stored = soak["worker_mb"], figures["storage"]["row_bytes"] / 1000
    full, twice, most = figures["ladder"]
    judged, caught, swaps = most["judged_per_second"] / full["students"], twice["swaps_caught"], twice["swaps"]
    clear = twice["honest"].get("clear", 0) / sum(twice["honest"].values())
    rows = [
        (
            "CPU per student-second, all servers",
            f"{cpu:.2f} ms, 1/{opencv / cpu:.1f} of OpenCV's",
            "≤ 1/16",
            cpu <= opencv / 16,
        ),
        ("Students that take all of one core", f"{1000 / cpu:.0f}", "≥ 500", cpu <= 2),
        *(
            (
                f"CPU beside version 0.1.0, {footage} footage",
                f"{ms['now'] / ms['then']:.2f} ({ms['now']:.2f} against {ms['then']:.2f} ms)",
                "≤ 0.7",
                ms["now"] <= 0.7 * ms["then"],
            )
            for footage, ms in figures["release"].items()
        ),
        ("Frames judged at 2.5 times the capacity, as a share of it", f"{judged:.0%}", "≥ 70%", judged >= 0.7),
        ("Honest attempts clear at twice the capacity", f"{clear:.1%}", "≥ 95%", clear >= 0.95),
        ("Swaps of 20 s caught at that load", f"{caught} of {swaps}", "All", caught == swaps),
        (
            "`replay --every-frame`",
            f"{replay:.1f} ms a frame, {opencv / replay:.1f}× OpenCV's speed",
            "≥ 2×",
            opencv >= 2 * replay,
        ),
        ("Skipped, with 100 students on one core", f"{skipped:.2%}", "< 1%", skipped < 0.01),
        ("Frame to verdict at that load, 95th percentile", f"{delay:.2f} s", "< 1 s", delay < 1),
        (
            "A second worker core",
            f"{two / one:.2f}× ({one:.0f} to {two:.0f} recognitions a second)",
            "≥ 1.8×",
            two >= 1.8 * one,
        ),
        ("Upload per student", f"{upload:.3f} Mbit/s", "≤ 0.075", upload <= 0.075),
        (
            "A worker's memory, from the soak's start to its end",
            f"{memory[0]} to {memory[-1]} MB",
            "≤ 400",
            max(memory) <= 400,
        ),
        ("Database per hour with no incident, images aside", f"{stored:.0f} KB of rows", "≤ 50", stored <= 50),
    ]
    return _table(["", "Measured", "Target", ""], [[*row[:3], "met" if row[3] else "**short**"] for row in rows])


def _ladder(runs: list[dict[str, Any]]) -> str:
    header = [
        "Students",
        "Frames judged a second",
        "Of the worst-served student's seconds",
        "95th percentile",
        "Reconnections",
        "Worker",
        "Web",
    ]
    rows: list[list[object]] = [
        [
            run["students"],
            round(run["judged_per_second"]),
            f"{run['least_judged_share']:.0%}",
            f"{run['p95_verdict_seconds']:.2f} s",
            run["reconnections"],
            f"{max(run['worker_mb'])} MB",
            f"{max(run['web_mb'])} MB",
            *(_counts(run[name]) for name in ("honest", "incidents")),
        ]
        for run in runs
    ]
    return _table([*header, "Honest attempts", "Incidents"], rows)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items())) or "none"


def _sizing(figures: dict[str, Any]) -> str:
    load = figures["restless"]
    parts = load["cpu_ms_by_part"]

    def cores(students: int, *names: str) -> int:
        return math.ceil(students * sum(parts[name] for name in names) / 1000 / HEADROOM)

    rows: list[list[object]] = [
        [
            f"{students:,}",
            cores(students, "workers"),
            math.ceil(students / figures["rush"]["checks_a_core_minute"] / 5),
            cores(students, "web"),
            cores(students, "postgresql", "redis"),
            f"{students * figures['load']['upload_mbit_per_student']:,.0f} Mbit/s",
            f"{students * _kb_a_student_hour(figures['soak']) / 1000:,.0f} MB",
        ]
        for students in (500, 5_000, 50_000)
    ]
    header = ["Students at once", "Frame workers", "Check workers", "Web processes", "PostgreSQL and Redis cores"]
    return _table([*header, "Inbound", "Database an hour"], rows)


def _plot(peers: dict[str, Any], runs: list[dict[str, Any]]) -> None:
    pyplot.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "sameface", "axes.spines.top": False, "axes.spines.right": False}
    )
    figure, (cost, overload) = pyplot.subplots(1, 2, figsize=(10, 2.8), layout="constrained")
    costs = {
        "Sameface, all servers": runs[0]["cpu_ms_per_student_second"],
        "OpenCV, recognition alone": peers["opencv_ms"],
        "face_recognition, the same": peers["face_recognition_ms"],
    }
    cost.bar_label(cost.barh(list(costs), list(costs.values()), color=["#11605b", "#7b898c", "#7b898c"]), fmt=" %.1f")
    cost.set(xlabel="CPU ms per student-second")
    overload.plot(*zip(*((run["students"], run["judged_per_second"]) for run in runs), strict=True), "o-", c="#11605b")
    overload.set(xlabel="Students on one core", ylabel="Frames judged a second", ylim=(0, None), xlim=(0, None))
    figure.savefig(DOCS / "performance.svg", metadata={"Date": None})
