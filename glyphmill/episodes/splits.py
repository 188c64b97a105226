"""Which classes are for meta-training, validation and test. No seed has a say."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.errors import GlyphmillError, some, suggestion, warn
from glyphmill.text.list_files import ALPHABETS, read_list
from glyphmill.values import SPLITS

_PAPER = np.array([900, 149, 360])
OWN = "own"

# A part's name, a list of classes, or columns and their values: {"text_set": ["greek", "hebrew"]}.
Split = str | Iterable[Any] | Mapping[str, Any]
Choice = dict[str, list[Any]]
Array = NDArray[Any]


def read_split(split: Split, target: str) -> tuple[str, Choice]:
    """The part's name and, for a split of the user's own, the values that it names in each column."""
    if isinstance(split, str) and (name := "validation" if split == "val" else split) in (*SPLITS, "all"):
        return name, {}
    if isinstance(split, Iterable) and not isinstance(split, str):
        named = split if isinstance(split, Mapping) else {target: split}
        choice = {column: _values(values) for column, values in named.items()}
        if choice and all(choice.values()) and not choice.keys() & {*SPLITS, "val"}:
            return OWN, choice
    raise GlyphmillError(
        f'split is train, validation, test or all, a list of classes, or a dict such as {{"text_set": ["greek"]}}, '
        f"not {split!r:.80}."
    )


def _values(values: Any) -> list[Any]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    plain = [value.item() if isinstance(value, np.generic) else value for value in (values if several else [values])]
    return [str(value) if isinstance(value, tuple) else value for value in plain]  # a colour


def kept_classes(
    split: str, choice: Choice, target: str, columns: Mapping[str, Any], classes: Array, numbers: Array, looks: Array
) -> NDArray[np.bool_]:
    """`numbers` are the classes of the rows in `columns`. Look-alikes have equal `looks`."""
    if choice:
        return _chosen(choice, columns, classes, numbers)
    stated = _stated_parts(np.array(columns["split"], str), numbers) if "split" in columns else None
    if split == "all":
        return np.ones(len(classes), bool)
    if stated is None:
        stated = _as_in_the_paper(target, classes.tolist(), looks)
    return np.asarray((_by_hash(classes.tolist(), looks) if stated is None else stated) == split)


def _chosen(choice: Choice, columns: Mapping[str, Any], classes: Array, numbers: Array) -> Array:
    """The classes whose rows all have the values named. One that is partly outside could be in another split too."""
    inside = np.ones(len(numbers), bool)
    for name, values in choice.items():
        cells = np.asarray(columns[name])
        known = set(cells.tolist())
        if unknown := [value for value in values if value not in known]:
            hint = suggestion(str(unknown[0]), (value for value in known if isinstance(value, str)))
            raise GlyphmillError(f"split: no image has {unknown[0]!r} for its {name}.{hint}")
        inside &= np.isin(cells, values)
    counts = np.bincount(numbers, inside)
    kept = counts == np.bincount(numbers)
    if partly := classes[~kept & (counts > 0)].tolist():
        warn(f"Classes with images outside this split are left out of it: {some(list(map(repr, partly)))}.")
    return np.asarray(kept)


def _stated_parts(parts: Array, class_numbers: Array) -> Array | None:
    """Each class's part, from those of its images, unless they disagree. Where a merge left none, it is train."""
    parts = np.where(parts == "val", "validation", parts)
    if unknown := sorted(set(parts.tolist()) - {*SPLITS, "", "None", "nan"}):
        raise GlyphmillError(f"The split column holds {unknown[0]!r}, not one of {', '.join(SPLITS)}.")
    if not (filled := np.isin(parts, SPLITS)).any():
        return None
    stated = np.full(class_numbers.max() + 1, SPLITS[0], object)
    stated[class_numbers[filled]] = parts[filled]
    return stated if (stated[class_numbers[filled]] == parts[filled]).all() else None


def _as_in_the_paper(target: str, classes: list[Any], looks: Array) -> Array | None:
    """OmniPrint's own datasets have no split column.

    The paper's split parts some look-alikes. That is put up with only for its own benchmark, which has most classes.
    """
    entries = read_list(str(ALPHABETS / "meta.tsv"))
    known: dict[Any, Any] = {ord(e.text) if target == "unicode_code_point" else e.text: e.split for e in entries}
    parts = list(map(known.get, classes))
    leaks = len(set(zip(looks.tolist(), parts, strict=True))) > len(set(looks.tolist()))
    is_usable = set(parts) == set(SPLITS) and (2 * len(classes) > len(known) or not leaks)
    return np.array(parts) if is_usable else None


def _by_hash(classes: list[Any], looks: Array) -> Array:
    """In the paper's proportions. Look-alikes go with the first of their group, so no test picture is trained on."""
    ranks = np.argsort(np.argsort([hashlib.sha256(str(name).encode()).hexdigest() for name in classes]))
    limits = np.round(np.cumsum(_PAPER)[:2] / _PAPER.sum() * len(classes))
    _, firsts, groups = np.unique(looks, return_index=True, return_inverse=True)
    return np.array(SPLITS)[np.searchsorted(limits, ranks[firsts[groups]], "right")]
