"""Classes that are one picture are named, and never meet in an episode."""

import itertools
from collections import defaultdict

import numpy as np
import pytest

import glyphmill
from glyphmill import Arrays, Episodes, FreshEpisodes, GlyphmillError, Synthesizer, load_arrays
from glyphmill.text.look_alikes import TABLE, look_of

# Latin, Greek and Cyrillic, then three that have no twin.
GROUPS = ["A\u0391\u0410", "B\u0392\u0412", "H\u0397\u041d", "Q", "Σ", "Ж"]
CLASSES = list("".join(GROUPS))
GROUP_OF = {text: group for group in GROUPS for text in group}


def samples(**options):
    return Synthesizer(preset="meta3", dict=None, text=CLASSES, count=3, random_seed=0, **options)


def unnamed(texts, **columns):
    """As an older dataset loads: without the column. Each image spells its own index."""
    images = np.arange(len(texts), dtype="<u4").view(np.uint8).reshape(-1, 2, 2, 1)
    return Arrays(images, {"text": np.array(texts), **columns})


def assert_apart(classes):
    for own in classes.tolist():
        assert len({GROUP_OF[text] for text in own}) == len(own), own


def test_the_column_names_each_group_and_the_run_counts_them(run):
    made = run("--dict basic_latin_uppercase greek russian --equal_char --count 1 --font notosans.ttf")
    named, pictures = defaultdict(set), defaultdict(set)
    for row, pixels in zip(made.rows, made.pixels(), strict=True):
        named[row["look_alikes"]].add(row["text"])
        pictures[pixels.shape, pixels.tobytes()].add(row["text"])
    alone = named.pop("")
    assert named["A"] == set(GROUPS[0]) and set("QΣЖΛЛΘθσ") <= alone
    equal = [texts for texts in pictures.values() if len(texts) > 1]
    assert len(equal) > 10 and all(any(texts <= group for group in named.values()) for texts in equal)
    assert f"{len(made.rows) - len(alone)} classes fall into {len(named)} groups of look-alikes" in run.out


def test_the_run_says_how_many_groups_straddle_the_papers_split(run):
    parts = defaultdict(set)
    for row in run("--preset meta1 --count 1").rows:
        parts[row["look_alikes"]].add(row["split"])
    del parts[""]
    assert parts["A"] > {"train"}
    assert f"{sum(len(own) > 1 for own in parts.values())} of the groups have classes in more than one" in run.out


def test_a_run_without_look_alikes_has_no_column(run):
    assert "look_alikes" not in run("--dict thai_consonants ascii_digits --count 2").columns
    assert "look" not in run.out


def test_every_two_classes_of_meta1_that_are_one_picture_are_in_one_group():
    arrays = load_arrays(Synthesizer(preset="meta1", count=1, pre_elastic=None, random_seed=0))
    by_picture = defaultdict(list)
    for image, group in zip(arrays.images, arrays["look_alikes"], strict=True):
        by_picture[image.tobytes()].append(group)
    equal = [groups for groups in by_picture.values() if len(groups) > 1]
    assert len(equal) > 20 and all(len(set(groups)) == 1 and groups[0] for groups in equal)


@pytest.mark.parametrize(
    "pair", ["Il", "Ëx Ёх", "へヘ", "ペぺ", "口ロ", "ဝ၀", "க௧", "ÐĐ", "A\u13aa", "Å\u212b", "一\u2f00"]
)
def test_alike_in_other_scripts_and_in_words(pair):
    first, second = pair.split() if " " in pair else pair
    assert look_of(first) == look_of(second)


@pytest.mark.parametrize(
    "pair", ["0O", "1l", "σo", "คด", "ฎฏ", "ΛЛ", "rг", "aα", "וי", "日曰", "rn m", "eé", ",'", "-_"]
)
def test_what_a_reader_tells_apart_stays_apart(pair):
    first, second = pair.split() if " " in pair else pair
    assert look_of(first) != look_of(second)


def test_no_character_is_in_two_groups():
    characters = TABLE.read_text("utf-8").split()
    assert len(set(characters)) == len(characters) and set(map(len, characters)) == {1}


@pytest.mark.parametrize("choice", [{}, {"nearest": "rotation"}, {"apart": "rotation"}])
def test_no_episode_holds_two_of_a_group_and_every_class_comes_up(choice):
    arrays = unnamed(CLASSES * 4, rotation=np.arange(len(CLASSES) * 4.0))
    for ways in range(2, len(GROUPS) + 1):
        episodes = Episodes(arrays, ways, 1, 1, split="all", **choice)
        batch = episodes.batch(range(60))
        assert_apart(batch.classes)
        assert set(batch.classes.flat) == set(CLASSES)
        assert [episodes[at].classes.tolist() for at in range(10)] == batch.classes[:10].tolist()
        labelled = np.take_along_axis(batch.classes, batch.query_labels, 1)
        assert (arrays["text"][batch.query_columns["index"]] == labelled).all()


def test_nor_does_a_fresh_or_a_stored_one(tmp_path):
    assert_apart(FreshEpisodes(samples(), 5, 1, 1, split="all").batch(range(6)).classes)
    folder = samples(nb_processes=1).write(output_dir=str(tmp_path))
    assert_apart(Episodes(folder, 5, 1, 1, split="all").batch(range(50)).classes)
    points = Episodes(folder, 5, 1, 1, split="all", target="unicode_code_point").batch(range(50)).classes
    assert_apart(np.vectorize(chr)(points))
    assert {row["look_alikes"] for row in glyphmill.read_labels(folder)} == {"A", "B", "H", None}


def test_too_few_groups_are_refused():
    with pytest.raises(GlyphmillError, match="7 ways need as many classes, and split all has 6, with look-alikes"):
        Episodes(unnamed(CLASSES * 2), 7, 1, 1, split="all")
    with pytest.raises(GlyphmillError, match="too few for 3 ways"):
        Episodes(unnamed([*GROUPS[0] * 2, "Q", "Σ"]), 3, 1, 1, split="all")


def test_fonts_that_draw_look_alikes_are_not_look_alikes():
    arrays = unnamed(list("AAAA\u0391\u0391"), font_file=np.array(list("ppqqrr")))
    assert sorted(Episodes(arrays, 3, 1, 1, split="all", target="font_file")[0].classes) == list("pqr")


def test_the_column_can_name_groups_of_ones_own():
    arrays = unnamed(list("cCxy" * 2), look_alikes=np.array(["c", "c", "", ""] * 2))
    assert not any({"c", "C"} <= set(own) for own in Episodes(arrays, 3, 1, 1, split="all").batch(range(30)).classes)


def test_a_split_by_hash_keeps_each_group_in_one_part():
    arrays = unnamed([*CLASSES, *map(chr, range(0x4F00, 0x4F20))] * 2)
    parts = [set(Episodes(arrays, 1, 1, 1, split=name).classes) for name in ("train", "validation", "test")]
    assert sum(map(len, parts)) == len(arrays) // 2
    assert all(set(group) <= part or part.isdisjoint(group) for group, part in itertools.product(GROUPS, parts))
