"""What the help says of each option's bounds and choices is what the option accepts."""

import math
import random
import re

import pytest
from PIL import ImageColor

from glyphmill import GlyphmillError
from glyphmill.cli.report import OPTIONS as REPORT_OPTIONS
from glyphmill.dataset.sources.replay import RENDER_OPTIONS
from glyphmill.exporting.options import EXPORT_OPTIONS
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.value_types import Alternatives, Anything, NumberList, Range, Weights

TABLES = all_options(load_pipeline()), column_options(load_pipeline()), RENDER_OPTIONS, EXPORT_OPTIONS
OPTIONS = [*REPORT_OPTIONS, *(option for table in TABLES for option in table.values())]
MILLION = 10**6  # the bound where the help names none


def parts(option):
    """By what stands for it in the metavar, what the help says of each part of a value."""
    said = option.type.describe()
    return dict(re.findall(r"([A-Z]+) is ([^;]+)", said)) or {"": said}


def said_bounds(option, said):
    if found := re.fullmatch(r"(?:from|at least) (\S+)(?: to (\S+))?", said):
        return [(float if "." in word else int)(word.replace(",", "")) for word in found.groups(str(MILLION))]
    return [-MILLION, MILLION] if not said and isinstance(option.type, Range | NumberList) else None


def said_choices(option, said):
    if said.startswith("one of "):
        return said.removeprefix("one of ").removesuffix(", or r,g,b").split(", ")
    listed = option.type.metavar.removesuffix("...")
    return listed.split("|") if listed.islower() else None


def complaint(option, part, word):
    """About this word, in a value whose other parts are right."""
    own = {name: (said_bounds(option, said) or said_choices(option, said))[0] for name, said in parts(option).items()}
    own[part] = word
    words = list(own.values())
    if isinstance(option.type, Weights):
        words = [f"{own.get('NAME', 'blur')}={words[-1]}"]
    elif isinstance(each := option.type.item if isinstance(option.type, Alternatives) else option.type, NumberList):
        words = [",".join(map(str, words * (1 if isinstance(word, str) else max(each.counts, default=1))))]
    try:
        option.read(words, option.name)
    except GlyphmillError as error:
        # Rules that tie a list's numbers together have tests of their own.
        return "" if re.search("convex|cannot all be 0|sum below 1", str(error)) else str(error)
    return ""


def described(reader):
    return [(o, part, limits) for o in OPTIONS for part, said in parts(o).items() if (limits := reader(o, said))]


def test_numbers_are_taken_within_their_described_bounds_and_no_further():
    chance, found = random.Random(0), described(said_bounds)
    for option, part, (least, most) in found:
        is_whole = "whole number" in complaint(option, part, least + 0.5)
        assert is_whole == ("float" not in option.type.hint), option.name
        inside = [(chance.randint if is_whole else chance.uniform)(least, most) for _ in range(5)]
        assert not any(complaint(option, part, value) for value in (least, most, *inside)), option.name
        outside = (
            [least - 1, most + 1] if is_whole else [math.nextafter(least, -math.inf), math.nextafter(most, math.inf)]
        )
        for value in (*outside, math.inf, math.nan):
            assert "is not between" in complaint(option, part, value), option.name
    assert {"count", "rotation", "chance", "margins", "morph_erosion", "stroke_fill"} < {o.name for o, *_ in found}


def test_the_described_choices_are_taken_and_no_others():
    found = described(said_choices)
    every = {choice for *_, choices in found for choice in choices}
    for option, part, choices in found:
        taken = {word.lower() for word in (*every, "nonesuch") if not complaint(option, part, word)}
        colours = taken & ImageColor.colormap.keys() if "r,g,b" in option.type.describe() else set()
        assert taken - colours == set(map(str.lower, choices)), option.name
    assert {"preset", "case", "mix", "anchor", "background", "morph_erosion", "to"} < {o.name for o, *_ in found}


def test_an_option_that_describes_no_choices_refuses_no_word_as_not_one_of_them():
    for option in OPTIONS:
        if not any(said_choices(option, said) for said in parts(option).values()) and not option.is_switch:
            try:
                option.read("nonesuch", option.name)
            except GlyphmillError as error:
                assert "not one of" not in str(error), option.name


def test_no_bundled_option_is_without_a_type():
    assert [option.name for option in OPTIONS if isinstance(option.type, Anything)] == []


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("rotation", ["10", "-10"], "(-10.0, 10.0)"),
        ("rotation", [5, 5], "5.0"),
        ("blur", [0, 2], "(0, 2)"),
        ("blur", [0, 2.5], "(0.0, 2.5)"),
        ("background", [1, 2, 3], "(1, 2, 3)"),
        ("background", ["Plain-White", "1,2,3"], "('plain_white', (1, 2, 3))"),
        ("margins", 0.1, "[0.1, 0.1, 0.1, 0.1]"),
        ("chance", {"Sensor-Noise": 1}, "{'sensor_noise': 1.0}"),
        ("extension", ".JPG", "'jpg'"),
        ("morph_erosion", "3,2", "[3, 2, 'rectangle']"),
    ],
)
def test_values_as_they_are_held(name, given, value):
    assert repr(TABLES[0][name].read(given, name)) == value
