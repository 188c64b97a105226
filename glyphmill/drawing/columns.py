"""A number for each outline of a batch: an array of them, or just the number where they are all the same.

So one formula serves any batch, and an outline that is alone pays for no arrays.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

Column = Any  # a float, or an array of them


def columns(rows: Sequence[Sequence[float]]) -> Sequence[Column]:
    if rows.count(rows[0]) == len(rows):
        return list(map(float, rows[0]))
    return list(np.fromiter(chain.from_iterable(rows), float).reshape(len(rows), -1).T)


def rows(count: int, *columns: Column) -> Sequence[Sequence[float]]:
    return [columns] if count == 1 else table(count, *columns).tolist()


def table(count: int, *columns: Column) -> NDArray[np.float64]:
    """The same rows as an array."""
    if count == 1:
        return np.array([columns], float)
    filled = np.empty((count, len(columns)))
    for at, column in enumerate(columns):
        filled[:, at] = column
    return filled


def larger(one: Column, other: Column) -> Column:
    if type(one) is ndarray or type(other) is ndarray:
        return np.maximum(one, other)
    return one if one > other else other


def smaller(one: Column, other: Column) -> Column:
    if type(one) is ndarray or type(other) is ndarray:
        return np.minimum(one, other)
    return one if one < other else other


def either(condition: Column, if_true: Column, if_false: Column) -> Column:
    if type(condition) is ndarray:
        return np.where(condition, if_true, if_false)
    return if_true if condition else if_false


def applied(function: np.ufunc, *columns: Column) -> Column:
    """NumPy would return a scalar of its own, which is slow to reckon with."""
    result = function(*columns)
    return result if type(result) is ndarray else float(result)
