"""The tables of docs/experiments.md."""

from collections.abc import Callable, Sequence
from functools import partial

from experiments.adaptation import METHODS
from experiments.grid import STUDIES, TRAIN_IMAGES
from experiments.meta_training import DATASETS
from experiments.records import NAMES, PAIRS, PUBLISHED_ADAPTATION, PUBLISHED_REGRESSION, mean, mean_curve, recorded
from experiments.runner import Result
from experiments.scores import interval
from experiments.training_episodes import IMAGES

NOT_RUN = "-"
Rows = list[list[str]]


def _score(cells: list[Result], figure: str = "accuracy", digits: int = 1) -> str:
    """With the 95% interval over seeds, or for one seed over test episodes."""
    if not cells:
        return NOT_RUN
    half_width = interval([cell[figure] for cell in cells]) if len(cells) > 1 else cells[0].get("episode_interval")
    return f"{mean(cells, figure):.{digits}f}" + ("" if half_width is None else f" ± {half_width:.{digits}f}")


def _row_if_run(names: list[str], cells: Sequence[list[Result]]) -> Rows:
    return [[*names, *map(_score, cells)]] if any(cells) else []


def few_shot() -> Rows:
    rows = [["Task", "Method", *DATASETS]]
    for ways, shots in ((5, 1), (5, 5), (20, 1), (20, 5)):
        for method in ("protonet", "maml", "naive"):
            find = partial(recorded, "few_shot", method=method, ways=ways, shots=shots)
            rows += _row_if_run([f"{ways}-way {shots}-shot", NAMES[method]], [find(dataset=d) for d in DATASETS])
    return rows


def metadata_episodes() -> Rows:
    rows = [["Preset", "Method", "Plain", "Metadata-based"]]
    for dataset in DATASETS:
        for method in ("protonet", "maml"):
            find = partial(recorded, "metadata_episodes", dataset=dataset, method=method, ways=5, shots=1)
            rows += _row_if_run([dataset, NAMES[method]], [find(episodes=kind) for kind in ("plain", "metadata")])
    return rows


def training_episodes() -> Rows:
    """Of ProtoNet, by the number of episodes. Only the last point has an interval."""
    find = partial(recorded, "training_episodes", method="protonet", ways=5, shots=1)
    curves = {images: cells for images in IMAGES if (cells := find(images=images))}
    rows = [["Images a class", *(f"{episodes:,}" for episodes, _ in find()[0]["curve"])]]
    for images, cells in curves.items():
        rows.append([images, *(f"{accuracy:.1f}" for _, accuracy in mean_curve(cells)[:-1]), _score(cells)])
    return rows


def _adaptation(pairs: Sequence[tuple[str, str]], headings: Sequence[str]) -> Rows:
    rows = [["Method", *headings]]
    for method in METHODS:
        published = dict(zip(PAIRS, PUBLISHED_ADAPTATION.get(method, ()), strict=False))
        ours = {pair: _score(recorded("adaptation", method=method, source=pair[0], target=pair[1])) for pair in pairs}
        rows.append([NAMES[method], *(f"{ours[p]} *({published[p]})*" if p in published else ours[p] for p in pairs)])
    return rows


def meta_adaptation() -> Rows:
    return _adaptation(PAIRS[:-1], [f"{source[4]}→{target[4]}" for source, target in PAIRS[:-1]])


def mnist_adaptation() -> Rows:
    sources = list(dict.fromkeys(["fake-mnist", *(cell["source"] for cell in recorded("adaptation", target="mnist"))]))
    return _adaptation([(source, "mnist") for source in sources], [f"`{source}`" for source in sources])


def regression() -> Rows:
    rows = [["Factor", "Network", "R²", *(f"{count:,}" for count in TRAIN_IMAGES)]]
    for (dataset, network), published in PUBLISHED_REGRESSION.items():
        cells = [recorded("regression", dataset=dataset, network=network, train_images=n) for n in TRAIN_IMAGES]
        swapped = (_score(own, "r2_as_published", 2) for own in cells)
        rows.append([dataset, NAMES[network], "usual", *(_score(own, "r2", 2) for own in cells)])
        rows.append(["", "", "swapped", *map("{} *({})*".format, swapped, published)])
    return rows


def runs() -> Rows:
    rows = [["Study", "Cells", "Seeds", "Device"]]
    for name in STUDIES:
        cells = recorded(name)
        seeds, devices = (", ".join(sorted({str(cell[key]) for cell in cells})) for key in ("seed", "device"))
        rows.append([f"`{name}`", str(len(cells)), seeds, devices])
    return rows


_TABLES: dict[str, Callable[[], Rows]] = {
    table.__name__: table
    for table in (few_shot, metadata_episodes, training_episodes, meta_adaptation, mnist_adaptation, regression, runs)
}


def markdown(name: str) -> str:
    heading, *rows = _TABLES[name]()
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))
