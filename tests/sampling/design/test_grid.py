import json
import pickle
import shlex
from collections import Counter, defaultdict
from itertools import islice, product
from pathlib import Path

import pytest

from glyphmill import Episodes, FreshEpisodes, GlyphmillError, Synthesizer
from glyphmill.dataset.reading import open_dataset
from glyphmill.report.command import commands
from tests.support import Dataset, edit_table, tree

FONT_COLUMNS = {"font_file", "family_name", "style_name", "postscript_name"}
GRID = "--text a b --font notosans oswald --grid text font rotation=0,15,30 shear_x=0,0.3 --pre_elastic 0.02 -rsd 0"


def rows_of(**options):
    samples = Synthesizer(**{"random_seed": 0} | options)
    return samples.source.sampler.rows(range(len(samples)))


def differing(rows):
    """The columns in which the rows of some group are not all alike."""
    groups = defaultdict(list)
    for row in rows:
        groups[row["grid_group"]].append(row)
    return {
        name for own in groups.values() for row in own for name in {*row, *own[0]} if row.get(name) != own[0].get(name)
    }


def test_each_combination_comes_count_times_in_order_with_its_levels(run):
    made = run(f"{GRID} --count 2")
    levels = [["a", "b"], ["notosans.ttf", "oswald.ttf"], ["0.0", "15.0", "30.0"], ["0.0", "0.3"]]
    assert [(r["text"], r["font_file"], r["rotation"], r["shear_x"]) for r in made.rows] == 2 * list(product(*levels))
    factors = ("text", "font", "rotation", "shear_x")
    numbers = [tuple(int(row[f"{name}_level"]) for name in factors) for row in made.rows]
    assert list(numbers) == 2 * list(product(*(range(len(own)) for own in levels)))
    assert made.column("grid_group") == [str(group) for group in range(4) for _ in range(12)]
    assert len(set(made.column("noise_seed"))) == 4 and len(set(made.image_bytes())) == 48
    assert run(GRID).image_bytes() == made.image_bytes()[:24]


@pytest.mark.parametrize(
    ("options", "columns"),
    [
        ({"preset": "meta4", "dict": "ascii_digits", "grid": "shear_x=0,0.1"}, {"shear_x"}),
        ({"preset": "scene", "grid": "blur=0,0.5,off"}, {"blur_radius"}),
        ({"preset": "document", "grid": "size=32,48"}, {"image_height_resolution"}),
        ({"preset": "handwriting", "writers": 5, "grid": "rotation=-2,2"}, {"rotation"}),
        (
            {"font": "notosans", "rotation": (-9, 9), "blur": "ramp(0,1)", "grid": "font_weight=300,700"},
            {"font_weight"},
        ),
        ({"pattern": "price", "rotation": (-9, 9), "grid": "font"}, FONT_COLUMNS | {"variable_font_weight"}),
    ],
)
def test_only_the_named_factor_differs_within_a_group(options, columns):
    rows, factor = rows_of(count=12, **options), options["grid"].partition("=")[0]
    assert differing(rows) == columns | {f"{factor}_level"}
    assert len({row["noise_seed"] for row in rows}) == len({row["grid_group"] for row in rows}) >= 12


def test_a_factor_is_in_every_image_whatever_its_rivals_kinds_and_chances():
    rows = rows_of(preset="scene", grid=["stroke_fill=red,blue", "rotation=1,2"], count=40)
    assert all(row["stroke_fill"] == [(255, 0, 0), (0, 0, 255)][row["stroke_fill_level"]] for row in rows)
    assert all(row["rotation"] == 1 + row["rotation_level"] for row in rows)
    rows = rows_of(rotation=3, chance={"linear": 0.1}, grid="shear_x=0.1,0.2", count=9)
    assert Counter(row["shear_x"] for row in rows) == {0.1: 9, 0.2: 9}


@pytest.mark.parametrize(
    ("options", "column", "levels"),
    [
        ({"grid": "size", "size": (16, 18)}, "image_height_resolution", [16, 17, 18]),
        ({"grid": "rotation=steps(0,90,4)"}, "rotation", [0, 30, 60, 90]),
        ({"grid": {"rotation": range(2)}}, "rotation", [0, 1]),
        ({"grid": {"stroke_fill": [(9, 9, 9), "red"]}}, "stroke_fill", [(9, 9, 9), (255, 0, 0)]),
        ({"grid": {"text": ["a,b", "off", "1:2"]}}, "text", ["a,b", "off", "1:2"]),
        ({"grid": "text", "text": ["a", "b", "a"]}, "text", ["a", "b"]),
        ({"grid": "font_file=oswald,notosans"}, "font_file", ["oswald.ttf", "notosans.ttf"]),
        ({"grid": "ensure-square-layout"}, "ensure_square_layout", [None, True]),
        (
            {"grid": "background", "background": ["image", "image", "plain_white"]},
            "background",
            ["image", "plain_white"],
        ),
        ({"grid": "morph_erosion=(3,1),(2,1,ellipse),off"}, "morph_erosion_kernel_size", [3, 2, None]),
        ({"grid": "morph_closing", "morph_closing": 2}, "morph_closing_kernel_size", [2]),
        ({"grid": "kind", "kinds": {"b": {"blur": 1}, "a": {}}}, "recipe_kind", ["a", "b"]),
        ({"grid": "writer", "writers": 3}, "writer", [0, 1, 2]),
        ({"grid": "length=2,5", "text": None, "random_strings": "a"}, "text", ["aa", "aaaaa"]),
        ({"grid": "rotation=0,5", "preset": "meta3", "text": ["a", "b"]}, "text", list("aabb")),
    ],
)
def test_where_the_levels_come_from(options, column, levels):
    assert [row.get(column) for row in rows_of(**options)] == levels


def test_the_level_of_a_font_is_one_that_draws_every_text():
    fonts = {row["font_file"] for row in rows_of(text=["a", "ж"], grid="text font")}
    assert "notosans.ttf" in fonts and "alexbrush.ttf" not in fonts


def test_flags_toml_python_and_the_reports_command_agree(run):
    made = run(f"{GRID} --hold_out text=a rotation=30", "set")
    Path("own.toml").write_text(
        'text = ["a", "b"]\nfont = ["notosans", "oswald"]\npre_elastic = 0.02\nrandom_seed = 0\n'
        'hold_out = "text=a rotation=30"\n[grid]\ntext = true\nfont = true\nrotation = [0, 15, 30]\nshear_x = "0,0.3"\n'
    )
    assert tree(Synthesizer(config="own.toml").write(output_dir="toml", output_subdir="set")) == tree(made.folder)
    command = commands(open_dataset(made.folder), Path("report.html"))[0]["command"]
    again = run(shlex.join(shlex.split(command)[1:]))
    assert again.image_bytes() == made.image_bytes() and again.column("image_split") == made.column("image_split")


def test_workers_shards_and_resuming_give_the_same_grid(run):
    line = f"{GRID} --count 30 --tie blur=rotation:0.7 --blur 'choice(0,0.5)' --scale_x 'ramp(1,1.2)'"
    whole = run(line, "whole")
    assert run.status(f"{line} -p 2 --output_dir out/two --output_subdir whole") == 0, run.err
    assert tree("out/two/whole") == tree("out/whole")
    for shard in range(2):
        assert run.status(f"{line} --shard {shard}/2 --output_subdir parts -p 1") == 0, run.err
    assert [row["noise_seed"] + row["blur_level"] for row in open_dataset("out/parts").rows()] == [
        row["noise_seed"] + row["blur_level"] for row in whole.rows
    ]
    before, labels, manifest = (
        tree("out/whole"),
        Path("out/whole/label/raw_labels.csv"),
        Path("out/whole/manifest.json"),
    )
    labels.write_bytes(labels.read_bytes()[:9000])
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"complete": False}))
    run(f"{line} --resume", "whole")
    assert tree("out/whole") == before


def test_no_cell_is_eased_in_silence_and_as_asked_eases_none(run):
    made = run("--text e --font notosans --grid blur=0,20 -rsd 0 --silent")
    assert made.column("eased") == ["", "blur_radius"] and float(made.column("blur_radius")[1]) < 20
    assert "--as_asked" in run.err and made.column("blur_level") == ["0", "1"]
    made = run("--text e --font notosans --grid blur=0,20 -rsd 0 --silent --as_asked")
    assert made.column("eased") == ["", ""] and made.column("blur_radius") == ["0", "20"] and not run.err
    assert run("--text e --font oswald --grid font_weight=400,900").column("eased") == ["", "font_weight"]
    assert "font_weight" in run.err


def test_a_trillion_cells_are_never_listed():
    steps = [f"{name}=steps(0,0.1,1000)" for name in ("rotation", "shear_x", "shear_y", "blur")]
    samples = pickle.loads(pickle.dumps(Synthesizer(grid=steps, random_seed=0)))
    row = samples[123_456_789_999].row
    assert len(samples) == 10**12 and row["blur_radius"] == 0.1
    assert [row[f"{name}_level"] for name in ("rotation", "shear_x", "shear_y", "blur")] == [123, 456, 789, 999]


@pytest.mark.parametrize(
    ("words", "is_held"),
    [
        ("text=a rotation=15,30", lambda row: row["text"] == "a" and row["rotation"] != "0.0"),
        (
            "text=a font=OSWALD or shear_x=0.30",
            lambda row: (row["text"], row["font_level"]) == ("a", "1") or row["shear_x"] == "0.3",
        ),
        ("rotation_level=2", lambda row: row["rotation"] == "30.0"),
    ],
)
def test_held_out_combinations_are_the_test_split(run, words, is_held):
    made = run(f"{GRID} --count 2 --hold_out {words}")
    assert made.column("image_split") == ["test" if is_held(row) else "train" for row in made.rows]


def test_a_share_holds_out_the_same_combinations_in_every_repeat_and_seed():
    options = {"grid": "text rotation=steps(0,9,10)", "text": list("abcd"), "count": 6, "hold_out": 0.25}
    rows = rows_of(**options, image_split=[2, 1, 0])
    held = Counter((row["text"], row["rotation"]) for row in rows if row["image_split"] == "test")
    assert list(held.values()) == [6] * 10 and {row["image_split"] for row in rows} == {"train", "validation", "test"}
    others = rows_of(**options, random_seed=1)
    assert {(row["text"], row["rotation"]) for row in others if row["image_split"] == "test"} == held.keys()


def test_exports_keep_the_held_out_split(run):
    run(f"{GRID} --hold_out rotation=30", "set")
    assert run.status("export out/set --to imagefolder --output_dir classes") == 0, run.err
    assert Counter(path.parts[1] for path in Path("classes").rglob("*.png")) == {"train": 16, "test": 8}


def test_set_keeps_the_cells_alike_and_empties_levels_that_are_no_longer_true(run):
    run(f"{GRID} --blur 'choice(0,0.5)' --tie blur=rotation", "set")
    changed = run("render out/set --set rotation=5 'scale_x=0.8 1.2'")
    assert set(changed.column("rotation_level") + changed.column("blur_tie_held")) == {""}
    assert changed.column("blur_level") == Dataset("out/set").column("blur_level")
    assert len(set(changed.column("scale_x"))) == len({(row["scale_x"], row["text"]) for row in changed.rows}) == 2


def test_a_changed_row_loses_the_levels_that_are_no_longer_true(run):
    options = {"text": ["a", "b"], "grid": "text font rotation=0,15", "blur": "choice(0,0.5)", "tie": "blur=rotation"}
    samples = Synthesizer(font="notosans", random_seed=0, **options)
    row = samples[1].row

    def emptied(changes):
        return {name for name, value in samples.render(row | changes).row.items() if value is None is not row.get(name)}

    assert emptied({}) == set() and emptied({"text": "b"}) == {"text_level"}
    assert emptied({"rotation": 3}) == {"rotation_level", "blur_tie_held"}
    folder = samples.write(output_subdir="set")
    edit_table(folder, lambda own: own.update(rotation="3") if own["rotation_level"] == "1" else None)
    again = run("render out/set")
    assert again.column("rotation_level") == ["0", ""] * 2 and again.column("blur_level") == ["0", "1"] * 2


TURNED = {"text": list("abxy"), "grid": "text rotation=0,10,20", "ensure_square_layout": True, "random_seed": 0}


def test_episodes_take_a_grid(run):
    samples = Synthesizer(count=2, **TURNED)
    episode = Episodes(samples, 2, 1, 1, split="all", apart="rotation_level")[0]
    assert (episode.support_columns["rotation_level"] != episode.query_columns["rotation_level"]).all()
    fresh = FreshEpisodes(samples, 4, 9, 1, split="all", columns="rotation")[0]
    assert set(fresh.support_columns["rotation"]) == {0, 10, 20}
    with pytest.raises(GlyphmillError, match="held-out"):
        FreshEpisodes(Synthesizer(hold_out="rotation=0", **TURNED), 2, 1, 1, split="all")


def test_streams_take_a_grid():
    pytest.importorskip("torch")
    from glyphmill.torch import SampleStream

    stream = SampleStream(Synthesizer(count=2, **TURNED), lambda own: (own.row["text"], own.row["rotation"]))
    assert {cell for _, cell in islice(stream, 200)} == set(product("abxy", [0, 10, 20]))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--grid text 'rotation=steps(0,9,99999)' -c 1000000", "2,599,974,000,000 images (26 text x 99,999 rotation"),
        ("--grid rotaton", "no factor rotaton. Did you mean rotation?"),
        ("--grid rotaton=1,2", "Did you mean rotation?"),
        ("--grid rotation", "rotation has no levels"),
        ("--grid rotation --rotation 0 30", "rotation is continuous"),
        ("--grid 'rotation=normal(0,1)'", "rotation is continuous"),
        ("--grid rotation=0,1 --rotation 5", "leave out --rotation"),
        ("--grid rotation=0,1 rotation", "twice"),
        ("--grid rotation=", "empty"),
        ("--grid rotation=0:3,1", "cannot have weights"),
        ("--grid text=a:3,b", "cannot have weights"),
        ("--grid text --long_tail 5", "cannot have weights"),
        ("--grid blur=1,200", "200 is not between"),
        ("--grid image_mode=L,RGB", "image_mode cannot be a factor"),
        ("--grid language=fr,de", "language cannot be a factor"),
        ("--tie color=text", "no factor color. Did you mean stroke_fill"),
        ("--grid noise_seed", "no factor"),
        ("--grid text --pattern date", "come from lists"),
        ("--grid length=8,10 --pattern date", "made to measure"),
        ("--grid kind", "no kinds"),
        ("--grid writer", "--writers"),
        ("--grid background_image_name", "every image has such a photo"),
        ("--grid text font --text あ ب", "No one font"),
        ("--grid font --fonts_per_text 2", "--fonts_per_text off"),
        ("--grid stroke_fill=red,blue background=white,blue", "invisible"),
        ("--text H --font inter -esl --em_size 40 --grid rotation=0,45,90", "does not fit"),
        ("--hold_out 0.2", "none is given"),
        ("--grid text --hold_out 0.001", "holds out none"),
        ("--grid text --hold_out rotation=3", "factors of the grid, text"),
        ("--grid rotation=0,15 --hold_out rotation=30", "30 is no level of rotation, which has 0.0, 15.0"),
        ("--grid text --hold_out text=a text=b", "the word or"),
        ("--grid text --hold_out text=a --image_split 8,1,1", "no share of it"),
    ],
)
def test_a_bad_grid_gets_one_line(run, line, said):
    assert said in run.refused(line)


def test_the_one_cell_that_cannot_be_drawn_is_named_before_the_run(run):
    Path("w.txt").write_text("\n".join([*(f"w{n}" for n in range(2000)), "abcdefghijklmnopqrstuvwxyzabc"]))
    grid = "--grid text scale_x=1,0.6,3 letter_spacing=0,0.2,0.5"
    said = run.refused(f"--words w.txt --font notosans.ttf --size 32 --width 300 {grid} --random_seed 1")
    assert "Cannot draw 'abcdefghijklmnopqrstuvwxyzabc'" in said and not list(Path().glob("out/*/data/*"))
