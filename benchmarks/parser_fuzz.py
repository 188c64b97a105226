"""Mutates recipes, designs, patterns, label rows and URL lists. Each must work or be refused in one line. Linux only.

python benchmarks/parser_fuzz.py [--cases N] [--seed N] [--first N] [KIND...]

A case follows from the seed, its kind and its number, so `--first 17 --cases 1 rows` repeats one.
"""

import argparse
import contextlib
import io
import json
import multiprocessing
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import tomllib
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from mutations import NUMBERS, mutated, mutated_bytes, odd_value, odd_word

from glyphmill import Synthesizer
from glyphmill.cli.main import main as command_line
from glyphmill.dataset import tables
from glyphmill.distribution_syntax import CHOICE, FORMS
from glyphmill.errors import LONGEST_MESSAGE, GlyphmillError, GlyphmillWarning
from glyphmill.font_library.downloads.urls import public_form, read_url_list, request_for
from glyphmill.recipes.core_options import PRESETS
from glyphmill.recipes.output_options import RUN
from glyphmill.recipes.recipe import all_options, column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.text.sources.named.catalogue import INTERNATIONAL

MOST_SECONDS, MOST_BYTES, MOST_WRITTEN = 10, 2 * 2**30, 12
# Not those that say where to write or connect.
FLAGS = sorted(all_options(load_pipeline()).keys() - {option.name for option in RUN})
OPTIONS = column_options(load_pipeline()) | all_options(load_pipeline())
VARYING = [name for name in FLAGS if OPTIONS[name].may_vary]
FONT = "notosans.ttf"
DATASETS = (
    f"--preset meta5 --text R 7 --font {FONT} --no_equal_char --morph_erosion 3,1 --post_elastic 2 --output_mask",
    f"--preset scene --text Exit 24h --font {FONT} --output_boxes",
    "--preset handwriting --text quill --font caveat.ttf",
    f"--preset document --text aשלום --font {FONT} notosanshebrew.ttf --label_order visual",
)
PATTERNS = (
    *INTERNATIONAL.values(),
    r"<luhn:\d{4} \d{3}>",
    r"Due <date>, [A-Zé-ü\]]{2,4}(a|b(c|d)?){1,3}<007-120>",
    "price",
)
URLS = (
    "# fonts\nhttps://example.com/a%20b/é.ttf  # one\n\n<http://me:secret@example.org:8080/f.zip?family=A&key=1#x>\n"
    '"https://[2001:db8::1]/download;v=2",\n'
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
Case = tuple[str, Callable[[], object]]  # what is given, and the call


class _Refusal(Exception):
    """What the command line said."""


def recipe(chance: random.Random) -> Case:
    given = tomllib.loads(chance.choice(sorted(PRESETS.glob("*.toml"))).read_text(encoding="utf-8"))
    # The long lists and the many fonts would take nearly all of the time.
    given = {name: value for name, value in given.items() if name not in ("dict", "words", "pattern", "mix", "preset")}
    given |= {"words": "words.txt", "font": FONT, "random_strings": False, "font_category": False}
    names = [chance.choice(chance.choice((list(given), FLAGS))) for _ in range(chance.choice((1, 1, 2)))]
    changed = {name: _for(name, chance, partial(odd_value, usual=given.get(name))) for name in names}
    text = "".join(f"{name} = {_in_toml(value)}\n" for name, value in (given | changed).items())
    if whole := chance.random() < 0.2:
        changed = {}
    Path("recipe.toml").write_bytes(data := mutated_bytes(chance, text) if whole else text.encode(errors="replace"))
    return repr(changed or data), partial(_draw, config="recipe.toml")


def pattern(chance: random.Random) -> Case:
    name, typed = ("pattern", chance.choice(PATTERNS)) if chance.random() < 0.9 else ("random_strings", r"[A-F\d\-é]")
    given = {name: mutated(chance, typed)}
    return repr(given), partial(_draw, font=FONT, **given)


def distribution(chance: random.Random) -> Case:
    names = chance.sample(VARYING, chance.choice((1, 1, 2)))
    given = {name: _for(name, chance, partial(_call, name)) for name in names}
    if chance.random() < 0.15:
        name = chance.choice(("text", "font"))
        given[name] = _seldom_odd(chance, f"{CHOICE}({FACTORS[name].replace(' ', ':3,')})", 0.5)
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
    given |= {flag: [_seldom_odd(chance, word, 0.08) for word in own] for flag, own in words.items() if own}
    return _with_a_base(chance, given)


def rows(chance: random.Random) -> Case:
    shutil.copytree(_dataset(chance.choice(DATASETS)), "case/set")
    table, changed = list(tables.read_cells(path := "case/set" / tables.LABELS)), {}
    for _ in range(chance.choice((1, 1, 2))):
        row, column = chance.choice([*table[1:] * 5, table[0]]), chance.randrange(len(table[0]))
        changed[table[0][column]] = row[column] = _for(table[0][column], chance, partial(odd_word, usual=row[column]))
    text = "".join("\t".join(map(tables._quoted, row)) + "\n" for row in table)
    if whole := chance.random() < 0.15:
        changed = {}
    path.write_bytes(data := mutated_bytes(chance, text) if whole else text.encode(errors="replace"))
    line = chance.choice([
        *["render case/set -p 1 --output_dir case/out --output_boxes"] * 4, "verify case/set -p 1 --redraw",
        "report case/set", "merge case/set case/set --output_dir case/out",
        "export case/set --to coco -p 1 --output_dir case/out", "export case/set --to automl --output_dir case/out",
    ])  # fmt: skip
    return f"{line} {changed or data!r}", partial(_command, line.split())


def settings(chance: random.Random) -> Case:
    folder = _dataset(chance.choice(DATASETS))
    header, row, *_ = tables.read_cells(folder / tables.LABELS)
    cells = dict(zip(header, row, strict=True))
    name = chance.choice(chance.choice((sorted(cells.keys() & OPTIONS.keys()), FLAGS)))
    word = partial(odd_word, usual=cells.get(name, "1"))
    value = " ".join(_for(name, chance, word) for _ in range(chance.choice((1, 1, 2))))
    line = ["render", str(folder), "-p", "1", "--output_dir", "case/out", f"--set={name}={value}".replace("\0", "")]
    return " ".join(line), partial(_command, line)


def urls(chance: random.Random) -> Case:
    Path("urls.txt").write_bytes(data := mutated_bytes(chance, URLS))
    return repr(data), lambda: [(public_form(url), request_for(url)) for url in read_url_list(Path("urls.txt"))]


KINDS = {kind.__name__: kind for kind in (recipe, distribution, design, pattern, rows, settings, urls)}


def _for(name: str, chance: random.Random, make: Callable[[random.Random], Any]) -> Any:
    """Mostly a value that the option's own parser takes, since the faults lie behind it."""
    for _ in range(20 if name in OPTIONS and chance.random() < 0.8 else 0):
        with contextlib.suppress(Exception):
            if (value := make(chance)) != "":
                OPTIONS[name].read(value, name)
            return value
    return make(chance)


def _level(name: str, chance: random.Random) -> str:
    usual = [*LEVELS, *re.findall(r"'(\w+)'", OPTIONS[name].type.hint)]
    return str(_for(name, chance, lambda own: own.choice(own.choice((usual, usual, NUMBERS)))))


def _call(name: str, chance: random.Random) -> str:
    form = chance.choice([*FORMS, CHOICE, CHOICE]) if OPTIONS[name].takes_range else CHOICE
    count = {"normal": chance.choice((2, 4)), CHOICE: chance.randint(1, 4)}.get(form, 2)
    values = [_level(name, chance) for _ in range(count)]
    if form == "steps":
        values.append(str(chance.choice((2, 3, 7, chance.choice(NUMBERS)))))
    if form == CHOICE and chance.random() < 0.4:
        values = [f"{own}:{chance.choice((1, 3, 0, chance.choice(NUMBERS)))}" for own in values]
    return _seldom_odd(chance, f"{form}({','.join(values)})", 0.2)


def _seldom_odd(chance: random.Random, word: str, share: float) -> str:
    return mutated(chance, word) if chance.random() < share else word


def _with_a_base(chance: random.Random, given: dict[str, Any]) -> Case:
    """The words and the fonts are few, unless the case has its own."""
    given = {"count": chance.choice((1, 2, 50))} | chance.choice(BASES) | given
    own = {*given, *(word.partition("=")[0] for word in given.get("grid", ()))}
    few = {"words": "text" not in own and "words.txt", "font": FACTORS["font"].split(), "font_category": False}
    return repr(given), partial(
        _draw_and_verify, {name: value for name, value in few.items() if name not in own} | given
    )


def _in_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_in_toml(key)} = {_in_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_in_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


@cache
def _dataset(flags: str) -> Path:
    if not (folder := Path(f"set{DATASETS.index(flags)}")).exists():
        _command(f"{flags} --count 2 -rsd 1 -p 1 --output_dir . --output_subdir {folder}".split())
    return folder


def _draw(**options: Any) -> None:
    samples = Synthesizer(random_seed=0, **options)
    samples.take([0, len(samples) - 1])


def _draw_and_verify(options: dict[str, Any]) -> None:
    """A small dataset is written too, and must be what its rows draw."""
    if len(samples := Synthesizer(random_seed=0, **options)) > MOST_WRITTEN:
        samples.take([0, len(samples) - 1])
        return
    folder = samples.write(output_dir="case", nb_processes=1)
    try:
        assert not _command(["verify", str(folder), "-p", "1", "--redraw"]), "verify finds faults"
    except _Refusal as refusal:
        raise AssertionError(f"verify refuses it: {refusal}") from None


def _command(arguments: list[str]) -> int:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors := io.StringIO()):
        status = command_line(arguments)
    if "error: Out of memory" in errors.getvalue():
        raise MemoryError
    if status == 2:
        raise _Refusal(errors.getvalue().partition("glyphmill: error: ")[2].removesuffix("\n"))
    return status


def _outcome(call: Callable[[], object]) -> str:
    try:
        with warnings.catch_warnings(action="error"):
            warnings.simplefilter("ignore", GlyphmillWarning)
            call()
    except OSError as error:  # Such as a file name that is too long. The command line gives its reason.
        return "refused" if error.errno else repr(error)
    except (GlyphmillError, _Refusal) as error:
        if re.search(
            r"\.py(, line \d+,)? failed: ", str(error)
        ):  # A bundled transform's crash, reported as a plug-in's.
            return str(error)[:200]
        plain = len(str(error).splitlines()) == 1 and len(str(error)) < 2 * LONGEST_MESSAGE
        return "refused" if plain else f"a message that is not one short line: {str(error)[:100]!r}"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if f"{os.sep}glyphmill{os.sep}" in frame.filename][-1:] or frames[-1:]
        return f"{type(error).__name__} at {Path(last[0].filename).name}:{last[0].lineno}: {str(error)[:100]!r}"
    return "worked"


def _serve(kind: str, seed: int, numbers: range, folder: str, pipe: Any) -> None:
    os.chdir(folder)
    Path("words.txt").write_text("a\nof\nmill\nglyph\n")
    in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (in_use + MOST_BYTES,) * 2)
    for number in numbers:
        shutil.rmtree("case", ignore_errors=True)
        given, call = KINDS[kind](random.Random(f"{seed} {kind} {number}"))
        pipe.send(given[:300])
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)  # This ends the process even inside a C loop.
        pipe.send(_outcome(call))


def outcomes(kind: str, seed: int, numbers: range) -> Iterator[tuple[int, str, str]]:
    """Each case's number, what it was given, and its outcome. One that ends its process costs only itself."""
    with tempfile.TemporaryDirectory() as folder:
        while numbers:
            ours, theirs = multiprocessing.Pipe()
            child = multiprocessing.get_context("fork").Process(
                target=_serve, args=(kind, seed, numbers, folder, theirs), daemon=True
            )
            with theirs:
                child.start()
            for number in numbers:
                given, numbers = ours.recv(), numbers[1:]
                try:
                    yield number, given, ours.recv()
                except EOFError:
                    child.join()
                    slow = child.exitcode == -signal.SIGPROF
                    yield number, given, f"over {MOST_SECONDS} s" if slow else f"ended with status {child.exitcode}"
                    break
            child.join()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), metavar="KIND", help=", ".join(KINDS))
    for name, default in (("cases", 1000), ("seed", 0), ("first", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments, faults = parser.parse_args(), 0
    for kind in arguments.kinds:
        tally = Counter[str]()
        for number, given, outcome in outcomes(kind, arguments.seed, range(arguments.first, 2**62)[: arguments.cases]):
            tally[outcome if outcome in ("worked", "refused") else "faults"] += 1
            if outcome not in ("worked", "refused"):
                print(f"{kind} {number}: {outcome}\n    {given!a}", flush=True)
        print(f"{kind}: {tally['worked']:,} worked, {tally['refused']:,} refused, {tally['faults']:,} faults")
        faults += tally["faults"]
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
