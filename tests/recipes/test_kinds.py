import json
import pickle
from collections import Counter

import pytest

from glyphmill import GlyphmillError, Synthesizer, render_dataset
from glyphmill.dataset.reading import open_dataset
from glyphmill.recipes.recipe import build_recipe
from glyphmill.recipes.spelling import flags
from glyphmill.report.command import passed_on

RECIPE = """
dict = "ascii_digits"
count = 600
random_seed = 0
rotation = [1, 2]
blur = 0.5
chance = { blur = 0.5 }
kind_shares = { soft = 3, sharp = 1 }

[kinds.soft]
blur = [0.6, 0.7]
font_favour = { handwriting = 1000 }

[kinds.sharp]
rotation = [-20, -10]
blur = false
jpeg = 70
chance = { jpeg = 0.5 }
"""


@pytest.fixture
def config(tmp_path):
    (path := tmp_path / "kinds.toml").write_text(RECIPE)
    return path


def rows_of(**options):
    samples = Synthesizer(**options)
    return samples.source.sampler.rows(range(len(samples)))


def test_each_image_has_the_values_and_chances_of_its_kind(config):
    rows = rows_of(config=config)
    soft, sharp = ([row for row in rows if row["recipe_kind"] == name] for name in ("soft", "sharp"))
    assert len(soft) / 600 == pytest.approx(0.75, abs=0.06) and len(soft) + len(sharp) == 600
    assert len({tuple(row) for row in rows}) == 1
    assert all(1 <= row["rotation"] <= 2 and row["jpeg"] is None for row in soft)
    assert all(-20 <= row["rotation"] <= -10 and row["blur_radius"] is None for row in sharp)
    blurs = [row["blur_radius"] for row in soft if row["blur_radius"]]
    assert min(blurs) >= 0.6 and len(blurs) / len(soft) == pytest.approx(0.5, abs=0.08)
    assert sum(row["jpeg"] == 70 for row in sharp) / len(sharp) == pytest.approx(0.5, abs=0.12)
    hands = {row["font_file"] for row in rows_of(config=config, font_category="handwriting")}
    of_soft, of_sharp = (sum(row["font_file"] in hands for row in own) / len(own) for own in (soft, sharp))
    assert of_soft > 0.9 and of_sharp < 0.5


def test_a_later_flag_or_chance_applies_to_every_kind(config):
    rows = rows_of(config=config, rotation=5, blur=0.3, chance={"jpeg": 1})
    assert {(row["rotation"], row["blur_radius"]) for row in rows} == {(5, 0.3)}
    assert {(row["recipe_kind"], row["jpeg"]) for row in rows} == {("soft", None), ("sharp", 70)}
    assert "jpeg" not in rows_of(config=config, jpeg=False)[0]
    assert all(row["blur_radius"] or row["jpeg"] for row in rows_of(config=config, chance=False))


def test_kinds_can_be_left_out(config):
    assert {row["recipe_kind"] for row in rows_of(config=config, kind_shares={"sharp": 1})} == {"sharp"}
    rows = rows_of(config=config, kinds=False)
    assert "recipe_kind" not in rows[0] and {row["blur_radius"] for row in rows} == {None, 0.5}


def test_a_writer_keeps_one_kind(config):
    kinds = Counter((row["writer"], row["recipe_kind"]) for row in rows_of(config=config, writers=20))
    assert len(kinds) == 20 and len({kind for _, kind in kinds}) == 2


def test_a_dataset_of_kinds_is_drawn_again_changed_and_spelled(config, tmp_path):
    samples = pickle.loads(pickle.dumps(Synthesizer(config=config, count=12)))
    folder = samples.write(output_dir=tmp_path, output_subdir="first", nb_processes=1)
    changed = render_dataset(folder, {"jpeg": "off", "rotation": 3}, output_dir=tmp_path, nb_processes=1)
    assert "jpeg" not in json.dumps(open_dataset(changed.folder).manifest["recipe"]["kinds"])
    words = flags(passed_on(open_dataset(folder).manifest))
    assert build_recipe({"kinds": words[words.index("--kinds") + 1]}).values["kinds"] == samples.options["kinds"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": {"a": {"blurr": 1}}}, "kinds.a has an unknown key, blurr"),
        ({"kinds": {"a": {"count": 1}}}, "count is the same for all kinds"),
        ({"kinds": {"a": {"image_dir": "."}}}, "image_dir is the same for all kinds"),
        ({"kinds": {"a": {"jpeg": 500}}}, "kinds.a.jpeg: 500 is not between"),
        ({"kinds": {"a": {"chance": {"blurr": 1}}}}, "no transform or flag blurr"),
        ({"kinds": {"a": 1}}, "a table of values for each kind"),
        ({"kinds": "{"}, "a table for each kind"),
        ({"preset": "document", "kinds": "receipt"}, "give --kind_shares"),
        ({"kinds": {"a": {}}, "kind_shares": {"a": 0}}, "cannot all be 0"),
        ({"kinds": {"a": {}}, "kind_shares": {"other": 1}}, "no kind other"),
    ],
)
def test_a_wrong_kind_is_refused(options, message):
    with pytest.raises(GlyphmillError, match=message):
        build_recipe(options)


OWN_TEXTS = {
    "words": "common",
    "words_per_line": 3,
    "kinds": {"prose": {}, "loud": {"case": "upper"}, "cell": {"pattern": r"\d{4}", "words_per_line": 1}},
}


def texts_by_kind(**options):
    texts = {}
    for sample in Synthesizer(count=45, random_seed=0, size=20, **options):
        texts.setdefault(sample.row["recipe_kind"], []).append(sample.row["text"])
    return texts


def test_a_kind_may_have_texts_of_its_own():
    texts = texts_by_kind(**OWN_TEXTS)
    assert all(text.isdigit() and len(text) == 4 for text in texts["cell"])
    assert all(text.isupper() and text.count(" ") == 2 for text in texts["loud"])
    assert not any(text.isupper() or text.count(" ") != 2 for text in texts["prose"])


def test_the_texts_of_kinds_do_not_depend_on_the_block_or_the_process():
    samples = Synthesizer(count=12, random_seed=0, size=20, **OWN_TEXTS)
    again = pickle.loads(pickle.dumps(samples))
    assert [sample.row for sample in samples] == [again[index].row for index in range(12)]
    assert set("0123456789Aa") <= set(samples.characters)


def test_a_later_source_of_text_is_drawn_in_every_kind_as_it_is(tmp_path):
    (words := tmp_path / "words.txt").write_text("red\nkite\n")
    texts = texts_by_kind(preset="document", words=words, case="keep", punctuation=False)
    assert len(texts) > 4 and {word for own in texts.values() for text in own for word in text.split()} == {
        "red",
        "kite",
    }


def test_a_later_mix_holds_in_a_kind_that_has_its_own_pattern():
    rows = rows_of(preset="document", mix={"words": 1, "pattern": 0}, count=60, random_seed=0)
    assert {"form", "receipt"} <= {row["recipe_kind"] for row in rows}
    assert not any(character.isdigit() for row in rows for character in row["text"])


def test_a_resume_with_other_kinds_is_refused_in_few_words(run):
    line = "--preset document --text a -c 1 -rsd 0 --output_subdir set"
    assert run.status(line) == 0
    message = run.refused(f"{line} --resume --jpeg off --chance off")
    assert "kinds was" in message and len(message) < 1000


@pytest.mark.parametrize("way", ["thermal", "dot_matrix", "typewriter", "letterpress", "photocopy"])
def test_a_way_of_printing_is_turned_off_whole_in_every_kind(way):
    start = way.partition("_")[0]
    assert start in json.dumps(build_recipe({"preset": "document"}).values)
    (row,) = rows_of(preset="document", text="ab", count=1, **{way: False})
    assert not [column for column in row if column.startswith(start)]


def test_a_setting_of_one_kind_s_printer_leaves_the_other_kinds_as_they_are():
    options = {"preset": "document", "text": "ab", "count": 6, "kind_shares": {"page": 1, "listing": 1}}
    pairs = zip(Synthesizer(random_seed=0, **options), Synthesizer(random_seed=0, dot_size=1.5, **options), strict=True)
    assert {(one.row["recipe_kind"], one.image == other.image) for one, other in pairs} == {
        ("page", True),
        ("listing", False),
    }
