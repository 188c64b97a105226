"""Makes the tables and plots of docs/experiments.md from the recorded results."""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from experiments.grid import TRAIN_IMAGES
from experiments.meta_training import DATASETS
from experiments.records import NAMES, PUBLISHED_REGRESSION, mean, mean_curve, record, recorded
from experiments.runner import Result
from experiments.tables import markdown
from experiments.training_episodes import IMAGES
from glyphmill import GlyphmillError

PAGE = Path(__file__).parent.parent / "docs" / "experiments.md"


def with_fresh_tables(page: str) -> str:
    """A table stands under a comment that names it."""
    return re.sub(r"(<!-- table: (\w+) -->\n)(\|.*\n)*", lambda found: found[1] + markdown(found[2]), page)


def _plot(panel: Any, cells: Mapping[Any, list[Result]], figure: str, label: str) -> None:
    if points := {place: mean(own, figure) for place, own in cells.items() if own}:
        panel.plot(list(points), list(points.values()), "o-", label=label)


def few_shot(panel: Any) -> None:
    for method in ("protonet", "maml", "naive"):
        cells = {name: recorded("few_shot", dataset=name, method=method, ways=5, shots=1) for name in DATASETS}
        _plot(panel, cells, "accuracy", NAMES[method])
    panel.set(ylabel="5-way 1-shot accuracy, %", ylim=(20, 102))


def training_episodes(panel: Any) -> None:
    for method in ("protonet", "maml"):
        for images, style in zip(IMAGES, ("s:", "o-", "x--"), strict=True):
            if cells := recorded("training_episodes", method=method, images=images, ways=5, shots=1):
                panel.plot(*mean_curve(cells).T, style, label=f"{NAMES[method]}, {images} images a class")
    panel.set(xlabel="Training episodes", ylabel="5-way 1-shot accuracy, %", xscale="log")


def regression(panel: Any) -> None:
    for dataset, network in PUBLISHED_REGRESSION:
        cells = {n: recorded("regression", dataset=dataset, network=network, train_images=n) for n in TRAIN_IMAGES}
        _plot(panel, cells, "r2", f"{dataset}, {NAMES[network]}")
    panel.set(xlabel="Training images", ylabel="R²", xscale="log")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m experiments.report", description=__doc__)
    parser.add_argument("--record", type=Path, metavar="OUTPUT_DIR", help="first add this folder's finished cells")
    if folder := parser.parse_args(arguments).record:
        try:
            record(folder)
        except GlyphmillError as error:
            parser.error(str(error))
    PAGE.write_text(with_fresh_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    for plot in (few_shot, training_episodes, regression):
        figure = Figure(figsize=(7, 3), layout="constrained")
        plot(panel := figure.subplots())
        panel.grid(alpha=0.3)
        figure.legend(loc="outside right center", frameon=False)
        figure.savefig(PAGE.parent / "pictures" / "experiments" / f"{plot.__name__}.png", dpi=90)


if __name__ == "__main__":
    main()
