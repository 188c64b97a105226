"""Recipes, distributions, designs, patterns, stored rows and `--set`: all that gives values to options."""

import contextlib
import random
import re
import shutil
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from fuzzing.calls import FONT, Case, command, dataset, draw, draw_and_verify, stored_table
from fuzzing.mutations import NUMBERS, in_toml, mutated, mutated_bytes, odd_value, odd_word, seldom_odd
from glyphmill.dataset import tables
from glyphmill.distribution_syntax import CHOICE, FORMS
from glyphmill.recipes.core_options import PRESETS
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.output_options import RUN
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.text.sources.named.catalogue import INTERNATIONAL

# Not those that say where to write or connect.
FLAGS = sorted(all_options(load_pipeline()).keys() - {option.name for option in RUN})
OPTIONS = column_options(load_pipeline()) | all_options(load_pipeline())
VARYING = [name for name in FLAGS if OPTIONS[name].may_vary]
DATASETS = (
    f"--preset meta5 --text R 7 --font {FONT} --no_equal_char --morph_erosion 3,1 --post_elastic 2 --output_mask",
    f"--preset scene --text Exit 24h --font {FONT} --output_boxes",
    "--preset handwriting --text quill --font caveat.ttf",
    f"--preset document --text aשלום --font {FONT} notosanshebrew.ttf --label_order visual",
    f"--markup --text H<sub>2</sub>O a<b>שלום</b> --font {FONT} notosanshebrew.ttf --size 48 --output_boxes",
    f"--text a b --font {FONT} --grid rotation=0,15 --tie blur=text:0.9 --blur choice(0.3,0.6) --count 1",
)
PATTERNS = (
    *INTERNATIONAL.values(),
    r"<luhn:\d{4} \d{3}>",
    r"Due <date>, [A-Zé-ü\]]{2,4}(a|b(c|d)?){1,3}<007-120>",
    "price",
)
LEVELS = (
    "0", "1", "2", "3", "0.1", "0.5", "-0.2", "20", "64", "off", "true", "red", "onum", "(0,0,90)", "(3,1)",
    "(1,0.2,0,1)", "(0,0,1,0,0,1,1,0.9)",
)  # fmt: skip
FACTORS = {
    "text": "a b mill", "font": f"{FONT} caveat.ttf", "rotation": "0 15 30", "shear_x": "0 0.3", "blur": "off 1",
    "size": "24 32", "stroke_fill": "red (0,0,90)", "background": "plain_white image", "words_per_line": "1 2",
    "length": "2 4", "font_weight": "300 700", "pen_width": "off 0.15", "direction": "ltr vertical",
    "random_translation_x": "false true",
}  # fmt: skip
# Factors whose levels follow from other options.
MADE_FACTORS: dict[str, dict[str, Any]] = {
    "writer": {"writers": 3},
    "kind": {"kinds": {"sharp": {}, "soft": {"blur": 1}}},
    "background_image_name": {"background": "image"},
}
BASES: tuple[dict[str, Any], ...] = (
    *[{}] * 6, {"equal_char": True}, {"long_tail": 5}, {"image_split": "80,20,0"}, {"writers": 2},
    {"words": False, "corpus": "words.txt"}, {"words": False, "random_strings": "[a-f]"},
    *({"preset": path.stem} for path in sorted(PRESETS.glob("*.toml"))),
)  # fmt: skip


def recipe(chance: random.Random) -> Case:
    given = tomllib.loads(chance.choice(sorted(PRESETS.glob("*.toml"))).read_text(encoding="utf-8"))
    # The long lists and the many fonts would take nearly all of the time.
    given = {name: value for name, value in given.items() if name not in ("dict", "words", "pattern", "mix", "preset")}
    given |= {"words": "words.txt", "font": FONT, "random_strings": False, "font_category": False}
    names = [chance.choice(chance.choice((list(given), FLAGS))) for _ in range(chance.choice((1, 1, 2)))]
    changed = {name: taken_by(name, chance, partial(odd_value, usual=given.get(name))) for name in names}
    text = "".join(f"{name} = {in_toml(value)}\n" for name, value in (given | changed).items())
    if whole := chance.random() < 0.2:
        changed = {}
    Path("recipe.toml").write_bytes(data := mutated_bytes(chance, text) if whole else text.encode(errors="replace"))
    return repr(changed or data), partial(draw, config="recipe.toml")


def pattern(chance: random.Random) -> Case:
    name, typed = ("pattern", chance.choice(PATTERNS)) if chance.random() < 0.9 else ("random_strings", r"[A-F\d\-é]")
    given = {name: mutated(chance, typed)}
    return repr(given), partial(draw, font=FONT, **given)


def distribution(chance: random.Random) -> Case:
    names = chance.sample(VARYING, chance.choice((1, 1, 2)))
    given = {name: taken_by(name, chance, partial(_call, name)) for name in names}
    if chance.random() < 0.15:
        name = chance.choice(("text", "font"))
        given[name] = seldom_odd(chance, f"{CHOICE}({FACTORS[name].replace(' ', ':3,')})", 0.5)
    return _with_a_base(chance, given)


def design(chance: random.Random) -> Case:
    """A grid, what is held out of it, and ties, in any mix."""
    given: dict[str, Any] = {}
    levels = {name: FACTORS.get(name, "").split() for name in chance.sample([*FACTORS, *MADE_FACTORS], 4)}
    if chance.random() < 0.4:
        name = chance.choice(VARYING)
        levels = {name: [_level(name, chance) for _ in range(2)]} | levels
    names = list(levels)[: chance.randint(1, 4)]
    grid = names[: chance.randint(0, len(names))]
    words = {"grid": [f"{name}={','.join(levels[name])}".removesuffix("=") for name in grid], "tie": []}
    for at, name in enumerate(names):
        given |= MADE_FACTORS.get(name, {})
        if name not in grid:
            given |= {name: f"{CHOICE}({','.join(levels[name])})"} if levels[name] else {}
            words["tie"].append(f"{name}={chance.choice(names[:at] or ['text'])}:{chance.choice((0, 0.9, 1))}")
    if grid and chance.random() < 0.5:
        one, other = (f"{name}={chance.choice(levels[name] or ['0'])}" for name in (grid[0], grid[-1]))
        words["hold_out"] = chance.choice((["0.3"], [one], [one, other], [one, "or", other]))
    given |= {flag: [seldom_odd(chance, word, 0.08) for word in own] for flag, own in words.items() if own}
    return _with_a_base(chance, given)


def rows(chance: random.Random) -> Case:
    shutil.copytree(dataset(chance.choice(DATASETS)), "case/set")
    table, changed = list(tables.read_cells(path := "case/set" / tables.LABELS)), {}
    for _ in range(chance.choice((1, 1, 2))):
        row, column = chance.choice([*table[1:] * 5, table[0]]), chance.randrange(len(table[0]))
        changed[table[0][column]] = row[column] = taken_by(
            table[0][column], chance, partial(odd_word, usual=row[column])
        )
    text = stored_table(table)
    if whole := chance.random() < 0.15:
        changed = {}
    path.write_bytes(data := mutated_bytes(chance, text) if whole else text.encode(errors="replace"))
    line = chance.choice([
        *["render case/set -p 1 --output_dir case/out --output_boxes"] * 4, "verify case/set -p 1 --redraw",
        "report case/set", "merge case/set case/set --output_dir case/out",
        "export case/set --to coco -p 1 --output_dir case/out", "export case/set --to automl --output_dir case/out",
    ])  # fmt: skip
    return f"{line} {changed or data!r}", partial(command, line.split())


def settings(chance: random.Random) -> Case:
    folder = dataset(chance.choice(DATASETS))
    header, row, *_ = tables.read_cells(folder / tables.LABELS)
    cells = dict(zip(header, row, strict=True))
    name = chance.choice(chance.choice((sorted(cells.keys() & OPTIONS.keys()), FLAGS)))
    word = partial(odd_word, usual=cells.get(name, "1"))
    value = " ".join(taken_by(name, chance, word) for _ in range(chance.choice((1, 1, 2))))
    line = ["render", str(folder), "-p", "1", "--output_dir", "case/out", f"--set={name}={value}".replace("\0", "")]
    return " ".join(line), partial(command, line)


def taken_by(name: str, chance: random.Random, make: Callable[[random.Random], Any]) -> Any:
    """Mostly a value that the option's own parser takes, since the faults lie behind it."""
    for _ in range(20 if name in OPTIONS and chance.random() < 0.8 else 0):
        with contextlib.suppress(Exception):
            if (value := make(chance)) != "":
                OPTIONS[name].read(value, name)
            return value
    return make(chance)


def _level(name: str, chance: random.Random) -> str:
    usual = [*LEVELS, *re.findall(r"'(\w+)'", OPTIONS[name].type.hint)]
    return str(taken_by(name, chance, lambda own: own.choice(own.choice((usual, usual, NUMBERS)))))


def _call(name: str, chance: random.Random) -> str:
    form = chance.choice([*FORMS, CHOICE, CHOICE]) if OPTIONS[name].takes_range else CHOICE
    count = {"normal": chance.choice((2, 4)), CHOICE: chance.randint(1, 4)}.get(form, 2)
    values = [_level(name, chance) for _ in range(count)]
    if form == "steps":
        values.append(str(chance.choice((2, 3, 7, chance.choice(NUMBERS)))))
    if form == CHOICE and chance.random() < 0.4:
        values = [f"{own}:{chance.choice((1, 3, 0, chance.choice(NUMBERS)))}" for own in values]
    return seldom_odd(chance, f"{form}({','.join(values)})", 0.2)


def _with_a_base(chance: random.Random, given: dict[str, Any]) -> Case:
    """The words and the fonts are few, unless the case has its own."""
    given = {"count": chance.choice((1, 2, 50))} | chance.choice(BASES) | given
    own = {*given, *(word.partition("=")[0] for word in given.get("grid", ()))}
    few = {"words": "text" not in own and "words.txt", "font": FACTORS["font"].split(), "font_category": False}
    return repr(given), partial(
        draw_and_verify, {name: value for name, value in few.items() if name not in own} | given
    )
