"""Each distribution as users spell it, with SciPy as the oracle."""

import json
import pickle
import random
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from glyphmill import Synthesizer
from glyphmill.distribution_syntax import call_in, choices, weights_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import build_recipe
from glyphmill.recipes.transform_files import load_pipeline
from tests.support import Dataset, tree

OPTIONS = all_options(load_pipeline())
CONTINUOUS = [
    ("rotation", "normal(5,10)", stats.norm(5, 10)),
    ("rotation", "normal(0,10,-5,20)", stats.truncnorm(-0.5, 2, 0, 10)),
    ("rotation", "normal(0,1,10,12)", stats.truncnorm(10, 12)),
    ("rotation", "normal(0,1,-12,-10)", stats.truncnorm(-12, -10)),
    ("rotation", "uniform(-3,8)", stats.uniform(-3, 11)),
    ("scale_x", "loguniform(0.5,4)", stats.loguniform(0.5, 4)),
    ("blur", "normal(1,2)", stats.truncnorm(-0.5, np.inf, 1, 2)),  # A blur cannot be negative.
]


def column(name, **options):
    """Without drawing."""
    samples = Synthesizer(random_seed=0, **{"count": 4000} | options)
    return [row.get(name) for row in samples.source.sampler.rows(range(len(samples)))]


def follows(values, shares):
    seen = Counter(values)
    assert seen.keys() <= shares.keys()
    expected = np.array(list(shares.values())) / sum(shares.values()) * len(values)
    return stats.chisquare([seen[level] for level in shares], expected).pvalue > 0.001


@pytest.mark.parametrize(("flag", "spelled", "oracle"), CONTINUOUS)
def test_quantiles_and_rows_agree_with_scipy(flag, spelled, oracle):
    fractions = np.linspace(0.001, 0.999, 999)
    wanted = OPTIONS[flag].read(spelled, flag)
    assert wanted.quantile(fractions) == pytest.approx(oracle.ppf(fractions), abs=1e-4)
    assert stats.kstest(column(OPTIONS[flag].column, **{flag: spelled}), oracle.cdf).pvalue > 0.001
    low, high = wanted.bounds
    assert all(low <= value <= high for value in wanted.quantile(np.array([0, np.nextafter(1, 0)])))
    assert pickle.loads(pickle.dumps(wanted)).quantile(fractions) == wanted.quantile(fractions)


def test_the_oracle_tells_distributions_apart():
    assert stats.kstest(column("rotation", rotation="normal(0,10)"), stats.norm(0, 12).cdf).pvalue < 0.001
    assert not follows(column("rotation", rotation="choice(0:5,15:4)"), {0: 1, 15: 1})


@pytest.mark.parametrize(
    ("spelled", "oracle"), [("normal(20,3,16,26)", stats.norm(20, 3)), ("loguniform(16,26)", stats.loguniform(1, 99))]
)
def test_whole_numbers_are_rounded_and_the_ends_get_their_share(spelled, oracle):
    sizes = column("image_height_resolution", size=spelled)
    assert set(map(type, sizes)) == {int}
    assert follows(sizes, {size: oracle.cdf(size + 0.5) - oracle.cdf(size - 0.5) for size in range(16, 27)})


@pytest.mark.parametrize(
    ("options", "name", "shares"),
    [
        ({"rotation": "choice(0,15,30)"}, "rotation", {0: 1, 15: 1, 30: 1}),
        ({"rotation": " Choice( -5:6, 15=3, 30, 45:0 )"}, "rotation", {-5: 6, 15: 3, 30: 1}),
        ({"rotation": "choice(0,0,30)"}, "rotation", {0: 2, 30: 1}),
        ({"rotation": "steps(0,1,3)"}, "rotation", {0: 1, 0.5: 1, 1: 1}),
        ({"blur": "choice(off:3,1)"}, "blur_radius", {None: 3, 1: 1}),
        ({"blur": "choice(1,2)", "chance": {"blur": 0.5}}, "blur_radius", {None: 2, 1: 1, 2: 1}),
        ({"margins": "choice(0.1:2,(0.2,0,0,0))"}, "margin_top", {0.1: 2, 0.2: 1}),
        ({"ensure_square_layout": "choice(true,false:2)"}, "ensure_square_layout", {True: 1, None: 2}),
        (
            {"stroke_fill": "choice(red:3,#00f,(0,90,0):2)"},
            "stroke_fill",
            {(255, 0, 0): 3, (0, 0, 255): 1, (0, 90, 0): 2},
        ),
        ({"stroke_fill": ["255,0,0", "blue"]}, "stroke_fill", {(255, 0, 0): 1, (0, 0, 255): 1}),
        ({"background": "choice(quasicrystal,wheat:2)"}, "background", {"quasicrystal": 1, "245,222,179": 2}),
        ({"text": "choice(a:5,'b,c':2,\"12:30\",off)"}, "text", {"a": 5, "b,c": 2, "12:30": 1, "off": 1}),
        ({"text": 'choice("choice(a,b)",x)'}, "text", {"choice(a,b)": 1, "x": 1}),
        ({"text": list("abc"), "text_shares": [1, 2, 4]}, "text", {"a": 1, "b": 2, "c": 4}),
        ({"text": list("abc"), "long_tail": 25}, "text", {"a": 25, "b": 5, "c": 1}),
        ({"font": "choice(notosans:9,oswald.ttf)"}, "font_file", {"notosans.ttf": 9, "oswald.ttf": 1}),
        ({"font": "notosans", "font_weight": "choice(300,700:2)"}, "font_weight", {300: 1, 700: 2}),
        ({"kinds": {"one": {"shear_x": "choice(0.1,0.2:3)"}, "two": {}}}, "shear_x", {None: 4, 0.1: 1, 0.2: 3}),
    ],
)
def test_choices_follow_their_weights(options, name, shares):
    assert follows(column(name, **options), shares)


def test_lengths_and_numbers_of_words_follow_their_distribution():
    for source in ({"words": "english"}, {"random_strings": "abc"}):
        assert follows(list(map(len, column("text", count=900, length="choice(2,14:2)", **source))), {2: 1, 14: 2})
    lines = column("text", count=300, random_strings="abc", words_per_line="choice(1,4:2)")
    assert follows([len(line.split()) for line in lines], {1: 1, 4: 2})


def test_a_long_tail_with_equal_char_has_exact_counts():
    assert column("text", text=list("abc"), equal_char=True, count=8, long_tail=4) == list("aaaaaaaabbbbcc")


def test_a_ramp_runs_from_the_first_image_to_the_last_wherever_it_stands():
    assert column("rotation", rotation="ramp(45,0)", count=4) == [45, 30, 15, 0]
    assert column("rotation", rotation="ramp(45,0)", count=1) == [45]
    assert column("image_height_resolution", size="ramp(16,48)", count=3) == [16, 32, 48]
    assert column("font_weight", font="notosans", font_weight="ramp(300,700)", count=3) == [300, 500, 700]
    assert column("stroke_fill", ink_tone="ramp(0,90)", writers=2, count=4) == [(n, n, n) for n in (0, 30, 60, 90)]
    assert list(map(len, column("text", random_strings="ab", length="ramp(1,7)", count=4))) == [1, 3, 5, 7]
    some = column("rotation", kinds={"turned": {"rotation": "ramp(0,39)"}, "plain": {}}, count=40)
    assert None in some and all(own in (None, at) for at, own in enumerate(some)) and any(some)


def test_a_ramp_cuts_a_corpus_and_changes_stored_rows(run):
    Path("book.txt").write_text("word " * 500)
    lines = run("--corpus book.txt --words_per_line 'ramp(1,4)' --count 4", "cut").column("text")
    assert [len(line.split()) for line in lines] == [1, 2, 3, 4]
    assert run("render out/cut --set 'rotation=ramp(0, 3)'").column("rotation") == ["0.0", "1.0", "2.0", "3.0"]


def test_flags_toml_and_python_give_the_same_dataset(run):
    options = {
        "rotation": "normal(0, 10)",
        "scale_x": "loguniform(0.8,1.2)",
        "blur": "ramp(0,1)",
        "stroke_fill": "choice(red:2,(0,0,90))",
        "text": "choice(a:2,'b,c')",
        "font": "choice(notosans:2,oswald)",
        "random_seed": 3,
    }
    made = run(" ".join(f"--{name} {shlex.quote(str(value))}" for name, value in options.items()), "set")
    Path("own.toml").write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in options.items()))
    run("--config own.toml", "again")
    assert Dataset("out/again").image_bytes() == made.image_bytes()
    assert tree(Synthesizer(**options).write(output_dir="python", output_subdir="set")) == tree(made.folder)
    stored = json.loads((made.folder / "manifest.json").read_text())["recipe"]
    assert stored["rotation"] == "normal(0,10)" and build_recipe(stored).values["text_shares"] == [2, 1]
    assert run("render out/set").image_bytes() == made.image_bytes()


def test_any_levels_are_read_back_from_their_spelling():
    chance = random.Random(0)
    for _ in range(300):
        words = ("".join(chance.choices("a1 ,:=()[]\"'\\\n", k=chance.randint(1, 6))) for _ in range(4))
        weights = {word: chance.choice([1, 0.5, 1e-7]) for word in (*words, "off")}
        read = weights_of(call_in(choices(weights)).arguments, lambda item: item.word)
        assert read == (weights if len(set(weights.values())) > 1 else dict.fromkeys(weights, 1))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--rotation 'normal(0)'", "normal(MEAN,DEVIATION[,LOW,HIGH])"),
        ("--rotation 'normal(0,0)'", "deviation of normal(0,0) must be above 0"),
        ("--rotation 'normal(0,1,100,101)'", "deviations from its mean"),
        ("--rotation 'nromal(0,1)'", "Did you mean normal?"),
        ("--rotation 'loguniform(0,4)'", "must be above 0"),
        ("--blur 'ramp(-1,2)'", "-1 is not between 0 and 100"),
        ("--blur 'normal(-1,2)'", "-1 is not between 0 and 100"),
        ("--size 'choice(16,20.5)'", "20.5 is not a whole number"),
        ("--size 'steps(16,18,5)'", "only 3 different values"),
        ("--rotation 'steps(0,1,1000001)'", "not between 2 and 100,000"),
        ("--rotation 'choice(0,15;1,2)'", "as in choice(0:3,15:1)"),
        ("--rotation 'choice()'", "empty"),
        ("--rotation 'choice(1:0,2:0)'", "cannot all be 0"),
        ("--rotation 'choice(1:-1,2)'", "the weight -1 is not between"),
        ("--rotation 'choice(off)'", "besides off"),
        ("--font_weight 'choice(off,700)'", "cannot be off"),
        ("--stroke_fill 'choice(255,0,0)'", "goes in brackets"),
        ("--stroke_fill 'normal(0,1)'", "This one takes choice"),
        ("--stroke_fill 'choice(red,blue)' --background 'choice(white,red)' -c 50 -rsd 0", "invisible"),
        ("--punctuation 'normal(0.5,1)'", "no distribution, only SHARE"),
        ("--text a b --text_shares 1", "1 weight for 2 texts"),
        ("--text a b --text_shares 0 0", "cannot all be 0"),
        ("--pattern date --long_tail 10", "one list"),
        ("--text あ --font 'choice(notosans,notosansjp)'", "notosans does not draw 'あ'"),
        ("--font_shares 1 2", "files of --font"),
        ("--pattern date --length 'normal(8,1)'", "made to measure"),
        ("--words english --length 'choice(3,90)'", "has a length of 90"),
    ],
)
def test_a_bad_distribution_gets_one_line(run, line, said):
    assert said in run.refused(line)


def test_a_label_cell_holds_no_distribution():
    samples = Synthesizer(rotation=5, random_seed=0)
    with pytest.raises(ValueError, match="is not a number"):
        samples.render(samples[0].row | {"rotation": "choice(1)"})
