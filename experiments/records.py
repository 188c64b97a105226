"""The recorded results in results/, one cell a line, and the published figures that they stand beside."""

import argparse
import dataclasses
import json
import statistics
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from experiments.grid import STUDIES
from experiments.runner import Result
from glyphmill import GlyphmillError

FOLDER = Path(__file__).parent / "results"

NAMES = {
    "naive": "Naive",
    "maml": "MAML",
    "protonet": "ProtoNet",
    "source-only": "Source only",
    "adabn": "AdaBN",
    "dan": "DAN",
    "dann": "DANN",
    "deepcoral": "DeepCoral",
    "daan": "DAAN",
    "dsan": "DSAN",
    "small": "small",
    "resnet18": "ResNet18",
}
# Sun, Tu and Guyon, "OmniPrint: A Configurable Printed Character Synthesizer", 2021.
PAIRS = [(f"meta{one}-31", f"meta{other}-31") for one, other in ("34", "43", "35", "53", "45", "54")]
PAIRS += [("fake-mnist", "mnist")]
PUBLISHED_ADAPTATION = {
    "dan": (18.0, 3.2, 25.8, 3.5, 10.1, 10.7, 94.8),
    "dann": (72.2, 96.8, 65.6, 82.2, 79.8, 81.5, 98.0),
    "deepcoral": (22.9, 84.6, 28.6, 69.6, 57.0, 60.2, 92.4),
    "daan": (22.3, 84.5, 25.1, 59.9, 50.9, 53.3, 93.3),
    "dsan": (79.3, 96.9, 66.4, 93.5, 80.5, 82.8, 98.2),
}
PUBLISHED_REGRESSION = {
    ("shear", "small"): (0.3, 0.6, 0.8, 0.9),
    ("shear", "resnet18"): (-0.1, 0.6, 0.8, 0.9),
    ("rotation", "small"): (-25.3, -1.8, -0.8, 0.3),
    ("rotation", "resnet18"): (-1002, -0.9, 0.1, 0.5),
}


def every_cell(study: str) -> list[Result]:
    return list(map(json.loads, (FOLDER / f"{study}.jsonl").read_text(encoding="utf-8").splitlines()))


def recorded(study: str, **setting: Any) -> list[Result]:
    """The quick cells of a setting: one for each seed."""
    return [cell for cell in every_cell(study) if (setting | {"budget": "quick"}).items() <= cell.items()]


def mean(cells: list[Result], figure: str = "accuracy") -> float:
    return statistics.fmean(cell[figure] for cell in cells)


def mean_curve(cells: list[Result]) -> NDArray[np.float64]:
    """Rows of training episodes and accuracy."""
    return np.mean([cell["curve"] for cell in cells], 0)


def follows_its_budget(cell: Result) -> bool:
    """False for a cell that was run with --set, or before its budget changed."""
    return cell["protocol"] == dataclasses.asdict(STUDIES[cell["study"]].protocol(argparse.Namespace(**cell)))


def record(output_dir: Path) -> None:
    """Adds a folder's finished cells. Each replaces an older one of the same setting, budget and seed."""
    found = {
        study: sorted((output_dir / study).glob("*.json"), key=lambda path: path.stat().st_mtime) for study in STUDIES
    }
    if not any(found.values()):
        raise GlyphmillError(f"{output_dir} holds no finished cell.")
    for study, paths in found.items():
        cells = every_cell(study) + [json.loads(path.read_text(encoding="utf-8")) for path in paths]
        latest = {_place(cell): cell for cell in cells if follows_its_budget(cell)}
        lines = "".join(json.dumps(latest[place]) + "\n" for place in sorted(latest))
        (FOLDER / f"{study}.jsonl").write_text(lines, encoding="utf-8")


def _place(cell: Result) -> tuple[Any, ...]:
    """The fields up to the seed, which say what was run."""
    return tuple(cell.values())[: list(cell).index("seed") + 1]
