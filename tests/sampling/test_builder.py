"""Every way of making a row meets the same rules."""

import csv
from pathlib import Path

import pytest

from glyphmill import FreshEpisodes, GlyphmillError, Synthesizer, read_labels, render_dataset

PLUGIN = """
from glyphmill.errors import GlyphmillError
from glyphmill.stages import Picture

def transform(picture: Picture, *, lift: int = 0, drop: int = 0):
    return picture.recoloured(picture.pixels // 2 + lift - drop + 50)

def row_rule(rows):
    if "drop" in rows.chosen:
        rows.update({"drop": list(map(min, rows.column("lift"), rows.column("drop")))})
    if rows.must_check(["lift", "drop"]) and any(map(int.__lt__, rows.column("lift"), rows.column("drop"))):
        raise GlyphmillError("drop is more than lift.")
"""
RECIPE = {"text": ["a", "b"], "size": 24, "ensure_square_layout": True, "count": 30, "random_seed": 0}


@pytest.fixture
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ruled.py").write_text(PLUGIN)
    return Synthesizer(**RECIPE, plugin="ruled.py", lift=(0, 20), drop=(0, 20))


def drops_past_lifts(rows):
    return [row["drop"] - row["lift"] for row in rows]


def edited(folder, **cells):
    with open(path := folder / "label/raw_labels.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rows[17] |= cells
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    return folder


def test_a_transforms_rule_settles_what_a_recipe_or_a_change_chooses(samples):
    assert max(gaps := drops_past_lifts(sample.row for sample in samples)) == 0 > min(gaps)
    again = render_dataset(samples.write(), {"drop": 20}, plugin="ruled.py", output_subdir="again")
    assert set(drops_past_lifts(read_labels(again.folder))) == {0}


def test_it_refuses_a_given_row_wherever_that_comes_from(samples):
    folder = samples.write()
    for make in (
        lambda: samples.render(samples[0].row | {"lift": 1, "drop": 2}),
        lambda: render_dataset(folder, {"lift": 0}, plugin="ruled.py", output_subdir="set"),
        lambda: render_dataset(edited(folder, lift="1", drop="2"), plugin="ruled.py", output_subdir="edited"),
    ):
        with pytest.raises(GlyphmillError, match="drop is more than lift"):
            make()
    assert list(Path("out").iterdir()) == [folder]


def test_an_episode_passes_over_a_query_that_breaks_it(samples):
    episodes = FreshEpisodes(samples, 2, 1, 6, split="all", vary="lift", columns="drop")
    for columns in (episodes[at].query_columns for at in range(4)):
        assert (columns["drop"] <= columns["lift"]).all()


def test_a_sliver_is_eased_in_the_same_way_wherever_it_is_asked_for(tmp_path):
    plain, sliver = {**RECIPE, "count": 2, "output_dir": tmp_path}, {"scale_x": 0.01}
    samples = Synthesizer(**plain, scale_x=1)
    by_recipe = [sample.row["scale_x"] for sample in Synthesizer(**plain, **sliver)]
    by_render = [sample.row["scale_x"] for sample in samples.render(own.row | sliver for own in samples)]
    by_set = render_dataset(samples.write(), sliver, output_dir=tmp_path, output_subdir="set").folder
    assert by_recipe == by_render == [row["scale_x"] for row in read_labels(by_set)] == [0.505] * 2


def test_a_file_may_only_choose_values(tmp_path):
    (plugin := tmp_path / "mood.py").write_text(
        "from glyphmill.randomness import Draws\nfrom glyphmill.values import Colour\n"
        "def sample(draws: Draws, *, warm: float = 0.5):\n"
        "    is_warm = (draws.uniform('mood') < warm).tolist()\n"
        "    inks = [Colour(150, 0, 0) if own else Colour(0, 0, 150) for own in is_warm]\n"
        "    return {'mood': is_warm, 'foreground': 'others', 'stroke_fill': inks}\n"
    )
    samples = Synthesizer(**RECIPE, plugin=plugin, font="notosans.ttf", font_weight=900)
    darkest = {(sample.row["mood"], tuple(sample.pixels.min(axis=(0, 1)))) for sample in samples}
    assert darkest == {(True, (150, 0, 0)), (False, (0, 0, 150))}
    again = render_dataset(samples.write(output_dir=tmp_path), {"warm": 1}, plugin=plugin, output_dir=tmp_path / "b")
    assert {(row["mood"], row["stroke_fill"]) for row in read_labels(again.folder)} == {(True, (150, 0, 0))}


@pytest.mark.parametrize("hook", ["sample(*, own: int = 1)", "reach(own)", "row_rule(rows)"])
def test_a_hook_that_fails_is_named_with_its_line(tmp_path, hook):
    (plugin := tmp_path / "own.py").write_text(
        f"from glyphmill.stages import Ink\ndef transform(ink: Ink, own=1): return ink\ndef {hook}: 1 / 0\n"
    )
    with pytest.raises(GlyphmillError, match=r"own\.py, line 3, failed: ZeroDivisionError"):
        Synthesizer(**RECIPE, plugin=plugin)[0]


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("{'blur': 1}", "gives blur, which is no transform's column. Did you mean blur_radius"),
        ("{'text': 'b'}", "gives text, which is no"),
        ("{'blur_radius': -1}", "blur_radius: -1 is not between"),
        ("{'blur_radius': [1, 2]}", "2 values of blur_radius for 1 images"),
        ("None", "must return a dict"),
    ],
)
def test_what_such_a_file_chooses_must_be_drawn(tmp_path, returned, message):
    (plugin := tmp_path / "own.py").write_text(f"def sample(): return {returned}")
    with pytest.raises(GlyphmillError, match=rf"own\.py: sample.*{message}"):
        Synthesizer(**RECIPE, plugin=plugin)


def test_such_a_file_has_the_last_word(tmp_path):
    (plugin := tmp_path / "own.py").write_text("def sample(): return {'jpeg': '20'}")
    chosen, asked = Synthesizer(**RECIPE, plugin=plugin, jpeg=90)[0], Synthesizer(**RECIPE, jpeg=20)[0]
    assert (chosen.row, chosen.image) == (asked.row, asked.image)


def test_a_users_sample_is_asked_for_every_block_whatever_it_gave_for_the_first_image(tmp_path):
    (plugin := tmp_path / "own.py").write_text(
        "from glyphmill.randomness import Draws\n"
        "def sample(draws: Draws): return {'jpeg': 20 if draws.indices.all() else None}"
    )
    samples = Synthesizer(**RECIPE, plugin=plugin)
    assert (samples[0].row["jpeg"], samples[1].row["jpeg"]) == (None, 20)
