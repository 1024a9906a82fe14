"""What every study uses: the faces, the engine, cached templates, error rates, tables and plots."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import cv2
import joblib
import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from benchmarks.rooms.bench import ROOT
from benchmarks.studies.classic import Boxes
from proctoring.recognition.pipeline.identify import corner_box
from proctoring.recognition.vision.loading import load_engine
from tests.kit.halls import portrait

DOCS = ROOT / "docs" / "evidence"
OURS = "Sameface"
COLOURS = "#11605b", "#c2571a", "#27508f"


class Lab:
    def __init__(self, faces: Path, models: Path) -> None:
        self.faces, self.models, self.engine = faces, models, load_engine("sface", models)
        sources = [*ROOT.glob("proctoring/recognition/vision/*.*"), Path(__file__).with_name("classic.py")]
        edition = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]
        self._memory = joblib.Memory(ROOT / ".var/studies" / edition, verbose=0)

    def each(self, paths: Sequence[Path], work: Callable[["Lab", Path], object]) -> list:
        """Kept on disk until the recognition code changes."""
        return self._memory.cache(_each, ignore=["lab"])(self, list(paths), work)

    def templates(self, paths: Sequence[Path]) -> np.ndarray:
        return np.array(self.each(paths, _template))

    def chip(self, path: Path, side: int = 112) -> np.ndarray:
        image, face = portrait(self.engine, path)
        return face.chip(image, side)

    def scan(self, image: np.ndarray) -> Boxes:
        return [corner_box(face.box) for face in self.engine.scan(image)]


def _each(lab: Lab, paths: list[Path], work: Callable) -> list:
    return [work(lab, path) for path in paths]


def _template(lab: Lab, path: Path) -> np.ndarray:
    return lab.engine.embed(*portrait(lab.engine, path))


@cache
def read(path: Path) -> np.ndarray:
    return cv2.imread(str(path))


def grey(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def owners(paths: Iterable[Path]) -> np.ndarray:
    return np.array([path.parent.name for path in paths])


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def equal_error_rate(genuine: np.ndarray, scores: np.ndarray) -> float:
    """A higher score means more likely genuine."""
    accepted, passed, _ = roc_curve(np.ravel(genuine), np.ravel(scores), drop_intermediate=False)
    return float(np.interp(0, accepted - (1 - passed), accepted))


def percent(share: float) -> str:
    return f"{share:.1%}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])


@contextmanager
def plot(name: str, height: float = 3.4) -> Iterator[Figure]:
    figure = Figure((8, height), dpi=100, layout="constrained")
    yield figure
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    (DOCS / "studies").mkdir(exist_ok=True)
    figure.savefig(DOCS / "studies" / f"{name}.png", metadata={"Software": None})
