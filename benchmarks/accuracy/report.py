"""The measurements as a page, a plot, and the figures that case files quote."""

import json
from collections.abc import Iterable
from pathlib import Path
from string import Template

import numpy as np
from django.conf import settings
from matplotlib.figure import Figure
from scipy.stats import beta

from benchmarks.accuracy.homes import ENDINGS
from benchmarks.accuracy.pairs import FALSE_MATCH_RATES
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline import error_rates
from proctoring.review.rate_labels import ATTEMPTS, BY_GROUP, GROUPS, LIMITS, label_of

PAGE = Path(__file__).with_name("page.md")
OUTPUTS = {error_rates.FILE.name, PAGE.name, Path(__file__).name}  # which change no measurement
SECONDS = {
    "confirmed|clear": "Student's seconds confirmed, clear view",
    "confirmed|dim": "Student's seconds confirmed, dim room",
    "confirmed|masks": "Student's seconds confirmed, masked",
    "confirmed|video": "Student's seconds confirmed, videos",
    "accepted|clear": "Impostor's seconds accepted, clear view",
    "accepted|dim": "Impostor's seconds accepted, dim room",
    "accepted|masks": "Impostor's seconds accepted, masked",
}


def share(hits: int, out_of: int) -> str:
    return f"{100 * hits / out_of:.1f}% of {out_of:,}"


def interval(hits: int, out_of: int) -> str:
    """With the exact (Clopper–Pearson) 95% interval."""
    low = beta.ppf(0.025, hits, out_of - hits + 1) if hits else 0
    high = beta.ppf(0.975, hits + 1, out_of - hits) if hits < out_of else 1
    return f"{hits} of {out_of:,} ({100 * low:.1f}–{100 * high:.1f}%)"


def table(heads: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    heads = list(heads)
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (heads, ["---"] * len(heads), *rows))


def home_rates(homes: dict) -> dict[str, tuple[int, int]]:
    def ending(side: str, word: str, *endings: str) -> tuple[int, int]:
        stories = [tally for story, tally in homes[side].items() if word in story]
        return sum(each.get(name, 0) for each in stories for name in endings), sum(
            sum(each.values()) for each in stories
        )

    caught = "flagged", "doubted"
    return {
        "honest flagged|homes": ending("honest", "", "flagged"),
        "honest doubted|homes": ending("honest", "", "doubted"),
        "honest clear|homes": ending("honest", "", "clear"),
        "swap|homes": ending("cheats", "swap", *caught),
        "accepted|homes": tuple(homes["accepted"]),
        "virtual camera|homes": ending("cheats", "virtual", *caught),
        "evasion|homes": ending("evasions", "", *caught),
    }


def left_out(counts: dict) -> dict[str, int]:
    """What the short exams' count of honest attempts flagged does not show."""
    (short, honest), (flagged, _) = counts["honest|too short"], counts["honest|any kind"]
    return {"flagged": flagged, "honest": honest, "short": short}


def write(results: dict, docs: Path) -> None:
    if not settings.configured:
        settings.configure(USE_I18N=False)  # the labels are marked for translation
    engines = ["", *(f"`{name}`" for name in results)]
    counts = {name: result["exams"]["counts"] for name, result in results.items()}
    at = int(np.abs(FALSE_MATCH_RATES - 1e-4).argmin())

    def part(name: str) -> list:
        return [result[name] for result in results.values()]

    def by_group(engine: str) -> str:
        def row(key: str, label: str, form=interval) -> list[str]:
            return [label, *(form(*counts[engine][f"{key}|{group}"]) for group in GROUPS)]

        rows = [row(*each) for each in BY_GROUP.items()]
        return table(["", *GROUPS.values()], [*rows, row("confirmed", "Student's seconds confirmed", share)])

    def by_label(name: str, form="{} of {}".format) -> str:
        rows = ([label, *(form(*each[label]) for each in part(name))] for label in part(name)[0])
        return table(engines, rows)

    def by_story(*sides: str) -> str:
        stories = (each for side in sides for each in results["sface"]["homes"][side].items())
        rows = ([story[0].upper() + story[1:], *(tally.get(name, 0) for name in ENDINGS)] for story, tally in stories)
        return table(["", *map(str.capitalize, ENDINGS)], rows)

    delays = ["Seconds to flag a clear swap: median, 95th percentile"]
    delays += ["{:.0f}, {:.0f}".format(*np.percentile(each["delays"], [50, 95])) for each in part("exams")]
    page = Template(PAGE.read_text(encoding="utf-8")).substitute(
        policy=DEFAULT_POLICY.version,
        homes=table(
            ["", "`sface`"],
            ([label_of(code), interval(*rate)] for code, rate in home_rates(results["sface"]["homes"]).items()),
        ),
        honest_stories=by_story("honest"),
        cheat_stories=by_story("cheats"),
        evasions=by_story("evasions"),
        left_out=LIMITS["left out"] % left_out(counts["sface"]),
        doubted="{} of {}".format(*counts["sface"]["honest|doubted"]),
        attempts=table(
            engines, ([label, *(interval(*each[key]) for each in counts.values())] for key, label in ATTEMPTS.items())
        ),
        seconds=table(
            engines,
            [*([label, *(share(*each[key]) for each in counts.values())] for key, label in SECONDS.items()), delays],
        ),
        sface_groups=by_group("sface"),
        dlib_groups=by_group("dlib"),
        called_spoof=", ".join(
            "{} of {} {}".format(*counts["sface"][f"called spoof|{key}"], name) for key, name in GROUPS.items()
        ),
        hours=table(
            ["Person", "Incidents", "Doubt", "Seconds confirmed", "Seconds called a mismatch"],
            (
                [
                    hour["name"],
                    len(hour["incidents"]),
                    hour["doubt"] or "none",
                    share(*hour["confirmed"]),
                    hour["mismatched"],
                ]
                for hour in results["sface"]["hours"]
            ),
        ),
        challenge=by_label("challenge"),
        unseen=by_label("unseen", interval),
        angles=by_label("angles"),
        pairs=table(
            [*engines, "Pairs of different people"],
            (
                [
                    name,
                    *(interval(each[name]["missed"][at], each[name]["genuine"]) for each in part("pairs")),
                    f"{curve['impostor']:,}",
                ]
                for name, curve in part("pairs")[0].items()
            ),
        ),
    )
    (docs / "accuracy.md").write_text(page, encoding="utf-8")
    plot(results, docs / "accuracy-det.png")
    error_rates.FILE.write_text(
        json.dumps({name: quoted(each) for name, each in results.items()}) + "\n", encoding="utf-8"
    )


def quoted(result: dict) -> dict:
    counts, in_homes = result["exams"]["counts"], home_rates(result["homes"]) if "homes" in result else {}
    overall = in_homes | {code: counts[code] for code in ATTEMPTS}
    return {
        "policy": DEFAULT_POLICY.version,
        "overall": [[code, *rate] for code, rate in overall.items()],
        "by_group": [[f"{rate}|{group}", *counts[f"{rate}|{group}"]] for rate in BY_GROUP for group in GROUPS],
        "limits": {"spliced": {}, "painted homes" if in_homes else "no homes": {}, "left out": left_out(counts)},
    }


def plot(results: dict, file: Path) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for (engine, result), colour in zip(results.items(), ("#1d5fa8", "#b4530a"), strict=True):
        for (name, curve), line in zip(result["pairs"].items(), ("-", "--"), strict=True):
            missed = np.array(curve["missed"]) / curve["genuine"]
            known = (FALSE_MATCH_RATES * curve["impostor"] >= 3) & (missed > 0)
            axes.loglog(FALSE_MATCH_RATES[known], missed[known], line, color=colour, label=f"{engine}, {name}")
    axes.axvline(1e-4, color="grey", linewidth=0.8)
    axes.set(xlabel="False match rate", ylabel="False non-match rate", title="Errors on one pair of pictures")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(file, dpi=110)
