"""Study 4: five classifiers on embeddings, and a small CNN on pixels."""

from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from torch import nn

from benchmarks.studies.lab import OURS, Lab, owners, percent, table, unit
from tests.kit.halls import Sitter, lfw, pointing

CLASSIFIERS = {
    "k-nearest neighbours": KNeighborsClassifier(3, weights="distance"),
    "Linear SVM": SVC(kernel="linear", C=10),
    "Logistic regression": LogisticRegression(C=100, max_iter=1000),
    "Gaussian naive Bayes": GaussianNB(var_smoothing=0.1),  # with so few photos each, raw variances are noise
    "Decision tree": DecisionTreeClassifier(random_state=0),
}
CNN_STEPS, CNN_BATCH = 200, 16


def _sets(faces: Path) -> dict[str, tuple[list[Sitter], bool]]:
    """And whether there are enough photos a person to train the CNN."""
    orl = [(who.name, sorted(who.glob("*.png"))) for who in sorted(faces.glob("orl/*/"))]
    series = [
        Sitter(
            each.name, tuple(path.with_name(path.name.replace("series2", "series1")) for path in each.bare), each.bare
        )
        for each in pointing(faces)
    ]
    return {
        "ORL: 40 people, 5 + 5 photos": ([Sitter(name, (*own[:5],), (*own[5:],)) for name, own in orl], True),
        "Pointing'04: 8 people, 15 + 15": (series, True),
        "LFW: 150 people, 2 + 1": (lfw(faces)[:150], False),
    }


def run(lab: Lab) -> dict[str, str]:
    sets = _sets(lab.faces)
    rows = {name: [name] for name in [*CLASSIFIERS, "Small CNN on pixels", f"{OURS}: nearest mean template"]}
    for people, trainable in sets.values():
        train, test = ([path for each in people for path in getattr(each, part)] for part in ("enrolment", "bare"))
        names, known = np.unique(owners(train), return_inverse=True)
        truth, learnt, asked = np.searchsorted(names, owners(test)), lab.templates(train), lab.templates(test)
        means = unit(np.array([learnt[known == n].mean(0) for n in range(len(names))]))
        answers = [classifier.fit(learnt, known).predict(asked) for classifier in CLASSIFIERS.values()]
        answers += [_small_cnn(lab, train, known, test) if trainable else None, (asked @ means.T).argmax(1)]
        for row, answer in zip(rows.values(), answers, strict=True):
            row.append("not run" if answer is None else percent(np.mean(answer == truth)))
    return {"classifiers": table(["Method", *sets], rows.values())}


def _small_cnn(lab: Lab, train: list[Path], known: np.ndarray, test: list[Path]) -> np.ndarray:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    learnt, asked = (
        torch.tensor(np.array([lab.chip(path, 64) for path in paths])).permute(0, 3, 1, 2) / 64 - 2
        for paths in (train, test)
    )
    stages = [(nn.Conv2d(*channels, 5), nn.ReLU(), nn.MaxPool2d(2)) for channels in ((3, 64), (64, 128), (128, 64))]
    dense = nn.Flatten(), nn.Linear(64 * 4 * 4, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU()
    network = nn.Sequential(*sum(stages, ()), *dense, nn.Linear(128, int(known.max()) + 1))
    for layer in network:
        if hasattr(layer, "weight"):
            nn.init.xavier_uniform_(layer.weight)
    optimiser = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-3, total_steps=CNN_STEPS)
    for _ in range(CNN_STEPS):
        batch = torch.randint(len(train), (CNN_BATCH,))
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(_augmented(learnt[batch])), torch.tensor(known)[batch]).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        return network(asked).argmax(1).numpy()


def _augmented(faces: torch.Tensor) -> torch.Tensor:
    """Mirrored at random, slightly warped and relit."""
    warps = torch.eye(2, 3) + torch.randn(len(faces), 2, 3) * 0.04
    warps[:, 0] *= torch.randn(len(faces), 1).sign()
    grid = nn.functional.affine_grid(warps, list(faces.shape), align_corners=False)
    moved = nn.functional.grid_sample(faces, grid, padding_mode="border", align_corners=False)
    return moved + torch.randn(len(faces), 1, 1, 1) * 0.15
