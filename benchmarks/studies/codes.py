"""Study 5: binary codes against exact search."""

from benchmarks.rooms.search import Trial, enrolled_twice
from benchmarks.studies.lab import OURS, Lab, percent, table
from proctoring.rooms.codes import BITS, SHORTLIST


def run(lab: Lab) -> dict[str, str]:
    trial = Trial(*enrolled_twice(lab.engine, lab.faces))
    rows = [["Exact search", trial.gallery[0].nbytes, "", "", f"{trial.exact_milliseconds:.2f} ms"]]
    for bits, shortlist in ((64, 1), (128, 1), (256, 1), (512, 1), (128, SHORTLIST), (BITS, SHORTLIST)):
        found, name = trial.by_codes(bits, shortlist), f"{bits}-bit codes"
        name += " alone" if shortlist == 1 else f", then the nearest {shortlist} exactly"
        name = f"{OURS}: {name}" if (bits, shortlist) == (BITS, SHORTLIST) else name
        rows.append([name, bits // 8, percent(found.recall), percent(found.first), f"{found.milliseconds:.2f} ms"])
    recall = f"Found, of exact search's {trial.pairs} pairs"
    return {"codes": table(["Method", "Bytes a face", recall, "Same best match", "CPU a search"], rows)}
