"""Episodes of finite sets, and fresh ones."""

import csv
import itertools
import math
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import glyphmill
from glyphmill import Arrays, Episodes, FreshEpisodes, GlyphmillError, GlyphmillWarning, Synthesizer, load_arrays
from glyphmill.episodes.episode import distinct

SPLITS = ("train", "validation", "test")


def table(texts, **columns):
    """Each image spells its own index."""
    images = np.arange(len(texts), dtype="<u4").view(np.uint8).reshape(-1, 2, 2, 1)
    return Arrays(images, {"text": np.array(texts)} | {name: np.array(cells) for name, cells in columns.items()})


def indices(images):
    return images.reshape(*images.shape[:-3], 4).view("<u4")[..., 0]


def uneven(seed):
    random = np.random.default_rng(seed)
    texts = random.permutation([f"c{at}" for at in range(12) for _ in range(random.integers(14, 30))])
    rotation, shear = random.uniform(-3, 3, len(texts)), random.normal(0, 2, len(texts))
    return table(texts, rotation=rotation, shear=shear, font=random.choice(list("pqrst"), len(texts)))


def by_class(episode):
    for label, name in enumerate(episode.classes):
        support, query = episode.support[episode.support_labels == label], episode.query[episode.query_labels == label]
        yield name, indices(support), indices(query)


def digits(**options):
    return Synthesizer(**{"preset": "meta3", "dict": "ascii_digits", "count": 8, "random_seed": 0} | options)


def test_picks_without_replacement_reach_every_arrangement_once():
    fractions = (np.array(list(itertools.product(range(5), range(4), range(3)))) + 0.5) / [5, 4, 3]
    assert sorted(map(tuple, distinct(fractions, 5).tolist())) == list(itertools.permutations(range(5), 3))


@pytest.mark.parametrize("kind", [{}, {"nearest": ["rotation", "shear"]}, {"apart": "font"}, {"apart": "shear"}])
@pytest.mark.parametrize("seed", range(3))
def test_labels_are_true_and_no_image_comes_twice(kind, seed):
    arrays, (ways, shots, queries) = uneven(seed), (3 + seed, 1 + seed, 4 - seed)
    episodes = Episodes(arrays, ways, shots, queries, split="all", seed=seed, columns="rotation", **kind)
    batch = pickle.loads(pickle.dumps(episodes)).batch(range(29, -1, -1))
    for at, episode in enumerate(itertools.islice(episodes, 30)):
        assert len({*indices(episode.support), *indices(episode.query)}) == ways * (shots + queries)
        assert len(set(episode.classes)) == ways
        for name, support, query in by_class(episode):
            assert list(arrays["text"][[*support, *query]]) == [name] * (shots + queries)
            assert len(support) == shots
        assert (episode.query_columns["index"] == indices(episode.query)).all()
        assert (episode.support_columns["rotation"] == arrays["rotation"][indices(episode.support)]).all()
        assert (batch.query[29 - at] == episode.query).all()
    assert len({tuple(labels) for labels in batch.query_labels}) > 25


def test_classes_and_their_images_come_up_evenly():
    arrays = table([text for text in "abcdef" for _ in range(5)])
    batch = Episodes(arrays, 2, 1, 2, split="all").batch(range(6000))
    for images, expected in ((batch.support, 400), (batch.query, 800)):
        assert np.abs(np.bincount(indices(images).ravel(), minlength=30) - expected).max() < 4 * expected**0.5
    assert (Episodes(arrays, 2, 1, 2, split="all", seed=1).batch(range(6000)).query != batch.query).any()


@pytest.mark.parametrize("names", [["rotation"], ["rotation", "shear"]])
@pytest.mark.parametrize("seed", range(3))
def test_metadata_episodes_against_brute_force(names, seed):
    arrays, places, support_ranks = uneven(seed), [], Counter()
    points = list(zip(*(arrays[name].tolist() for name in names), strict=True))
    for episode in itertools.islice(Episodes(arrays, 4, 2, 3, split="all", seed=seed, nearest=names), 150):
        for (name, support, query), centre in zip(by_class(episode), episode.centres.tolist(), strict=True):
            own = [at for at, text in enumerate(arrays["text"]) if text == name]
            nearest = sorted(own, key=lambda at: math.dist(points[at], centre))[:5]
            assert sorted([*support, *query]) == sorted(nearest)
            support_ranks.update(map(nearest.index, support))
            sides = zip(*(points[at] for at in own), strict=True)
            places.append([(c - min(side)) / (max(side) - min(side)) for c, side in zip(centre, sides, strict=True)])
    # The centres fill the box evenly, and the nearest example is no likelier than the others to be support.
    counts, _ = np.histogramdd(np.array(places), 3, [(0, 1)] * len(names))
    assert counts.sum() == 600
    assert np.abs(counts - counts.mean()).max() < 4 * counts.mean() ** 0.5
    assert all(190 < support_ranks[rank] < 290 for rank in range(5))


def test_equal_distances_leave_no_example_out():
    batch = Episodes(table(["a"] * 20, blur=[1] * 20), 1, 1, 2, split="all", nearest="blur").batch(range(300))
    assert len(set(indices(batch.query).ravel())) == 20


def test_nearest_names_a_cell_that_is_no_number():
    for cells, message in (([1, 2, np.nan], "none in row 2"), (["1", "1,5", "2"], "1,5")):
        with pytest.raises(GlyphmillError, match=message):
            Episodes(table(["a"] * 3, blur=cells), 1, 1, 1, split="all", nearest="blur")


def test_support_and_query_kept_apart():
    arrays, upwards, support_fonts = uneven(0), set(), set()
    for episode in itertools.islice(Episodes(arrays, 3, 3, 4, split="all", apart="font"), 40):
        for _, support, query in by_class(episode):
            assert set(arrays["font"][support]).isdisjoint(arrays["font"][query])
            support_fonts |= set(arrays["font"][support])
    for episode in itertools.islice(Episodes(arrays, 3, 3, 4, split="all", apart="rotation"), 40):
        for _, support, query in by_class(episode):
            (below,) = set(np.less.outer(arrays["rotation"][support], arrays["rotation"][query]).ravel())
            upwards.add(below)
    assert (upwards, support_fonts) == ({True, False}, set("pqrst"))


def test_any_column_gives_the_classes_and_an_empty_cell_none():
    arrays = table(["a"] * 9, font=[*"pppqqq", "", "", ""], blur=[1, 2, np.nan] * 3, split=["train"] * 9)
    for target, classes in (("font", ["p", "q"]), ("blur", [1, 2])):
        episodes = Episodes(arrays, 2, 1, 2, target=target)
        episode = episodes[0]
        assert episodes.classes.tolist() == classes
        assert (arrays[target][indices(episode.query)] == episode.classes[episode.query_labels]).all()


def test_the_papers_split_with_and_without_its_column():
    with open(Path(glyphmill.__file__).parent / "alphabets/meta.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = [row["text"] for row in rows] * 2
    bare, samples = table(texts, unicode_code_point=list(map(ord, texts))), Synthesizer(preset="meta1")
    for split, count in zip(SPLITS, (900, 149, 360), strict=True):
        expected = sorted(row["text"] for row in rows if row["split"] == split)
        assert len(expected) == count
        assert Episodes(bare, queries=1, split=split).classes.tolist() == expected
        assert FreshEpisodes(samples, split=split).classes.tolist() == expected
        by_number = Episodes(bare, queries=1, split=split, target="unicode_code_point")
        assert list(map(chr, by_number.classes)) == expected


def test_a_few_of_the_papers_alphabets_have_no_look_alikes_in_two_parts():
    samples = Synthesizer(preset="meta3", dict=["greek", "russian"])
    parts = [FreshEpisodes(samples, split=split).classes.tolist() for split in SPLITS]
    assert sum(map(len, parts)) == 49 + 66
    for pair in ("\u0391\u0410", "\u0392\u0412", "\u039f\u041e", "\u03a0\u041f"):  # Greek and Cyrillic A, B, O and Pi
        assert any(set(pair) <= set(part) for part in parts)


def test_a_slice_is_a_batch():
    episodes = Episodes(table(list("abcdefg") * 6), split="all")
    assert np.array_equal(episodes[2:7:2].query, [episodes[at].query for at in (2, 4, 6)])
    assert np.array_equal(episodes[:2].support[0], episodes[0].support)
    for endless in (slice(3, None), slice(-2, 4), slice(-1)):
        with pytest.raises(IndexError):
            episodes[endless]


def test_other_classes_are_parted_whatever_the_seed_and_order():
    texts = [f"c{at}" for at in range(100)] * 2
    parts = [set(Episodes(table(texts), queries=1, split=s, seed=at).classes) for at, s in enumerate(SPLITS)]
    assert list(map(len, parts)) == [64, 10, 26]
    assert set().union(*parts) == set(texts)
    # A split column that cuts through the classes is not about them.
    mixed = table(texts[::-1], split=["train"] * 100 + ["test"] * 100)
    assert set(Episodes(mixed, queries=1, split="val").classes) == parts[1]


def test_copies_count_once_and_small_classes_are_left_out():
    arrays = table([*"aaaabbbbcccc"])
    arrays.images[[1, 2, 5]] = arrays.images[[0, 0, 4]]
    with pytest.warns(GlyphmillWarning, match="1 of 3 classes have fewer than 3 different images: 'a'"):
        episodes = Episodes(arrays, 2, 1, 2, split="all")
    for episode in itertools.islice(episodes, 30):
        assert len({*indices(episode.support), *indices(episode.query)}) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ways": 0}, "ways is a whole number"),
        ({"shots": 1.5}, "shots is a whole number"),
        ({"ways": 13}, "13 ways need as many classes"),
        ({"queries": 40}, "12 of 12 classes have fewer than 41"),
        ({"split": "dev"}, "train, validation, test or all"),
        ({"target": "fonts"}, "Did you mean font"),
        ({"nearest": "font"}, "column font has text"),
        ({"nearest": "shear", "apart": "font"}, "not both"),
        ({"apart": "text"}, "too few images with different text"),
    ],
)
def test_episodes_that_cannot_be_made(arguments, message):
    with pytest.raises(GlyphmillError, match=message):
        Episodes(uneven(0), **{"split": "all"} | arguments)


def test_a_recipe_and_its_stored_dataset_give_the_same_episodes(tmp_path):
    samples = digits()
    drawn, stored = (
        Episodes(source, 3, 2, 2, nearest=["rotation", "shear_x"]).batch(range(5))
        for source in (samples, samples.write(output_dir=tmp_path, nb_processes=1))
    )
    assert (drawn.query == stored.query).all()
    assert (drawn.centres == stored.centres).all()


def test_fresh_images_are_true_and_never_come_again():
    samples = digits(count=2)
    episodes = FreshEpisodes(samples, 4, 2, 3, split="all", columns=["text", "rotation"])
    batch = episodes.batch(range(10))
    others = [FreshEpisodes(samples, 4, 2, 3, **own).batch(range(10)) for own in ({}, {"split": "all", "seed": 1})]
    images = [image for one in (batch, *others) for image in (*one.support, *one.query)] + [load_arrays(samples).images]
    assert len({image.tobytes() for image in np.concatenate(images)}) == 3 * 10 * 20 + 20
    for columns, labels in ((batch.support_columns, batch.support_labels), (batch.query_columns, batch.query_labels)):
        assert (columns["text"] == np.take_along_axis(batch.classes, labels, 1)).all()
    assert (pickle.loads(pickle.dumps(episodes))[7].query == batch.query[7]).all()


def test_a_fresh_query_is_no_copy_of_its_support():
    recipe = {"text": ["a", "b"], "ensure_square_layout": True, "font": "notosans.ttf", "random_seed": 0}
    for episode in itertools.islice(FreshEpisodes(Synthesizer(**recipe, blur=(0, 1)), 2, 1, 3, split="all"), 5):
        assert not {image.tobytes() for image in episode.support} & {image.tobytes() for image in episode.query}
    with pytest.raises(GlyphmillError, match="varies too little"):
        FreshEpisodes(Synthesizer(**recipe), 2, 1, 1, split="all")


@pytest.mark.parametrize(
    ("preset", "vary"), [("meta3", "rotation"), ("meta3", "font_file"), ("meta4", "stroke_fill"), ("meta5", "shear_x")]
)
def test_a_varied_query_is_its_support_with_one_change(preset, vary):
    samples = digits(preset=preset)
    episodes = FreshEpisodes(samples, 3, 1, 2, split="all", vary=vary)
    font = ["font_file", "font_face", "font_weight", "font_axes"]
    drawn = episodes._samples(0, np.arange(3))
    for support, *queries in (drawn[at : at + 3] for at in (0, 3, 6)):
        for query in queries:
            assert query.row[vary] != support.row[vary]
            changes = {name: query.row[name] for name in (font if vary in font else [vary]) if name in query.row}
            assert (samples.render(support.row | changes).pixels == query.pixels).all()


def test_queries_from_a_changed_recipe():
    changes = {"rotation": (60, 90), "font": "notosans.ttf"}
    samples = digits(font_index="ascii_digits")
    batch = FreshEpisodes(samples, columns=["rotation", "font_file"], query_options=changes).batch(range(4))
    assert batch.support_columns["rotation"].max() <= 30 < 60 <= batch.query_columns["rotation"].min()
    assert (
        set(batch.query_columns["font_file"].ravel()) == {"notosans.ttf"} != set(batch.support_columns["font_file"][0])
    )
    turned = FreshEpisodes(digits(preset="meta1"), vary="rotation", query_options={"rotation": 90})[0]
    assert np.isnan(turned.support_columns["rotation"]).all()
    assert (turned.query_columns["rotation"] == 90).all()
    seldom = digits(chance={"blur": 0.1, "rotation": 0.1})
    blurred = FreshEpisodes(seldom, columns=["blur_radius", "rotation"], query_options={"blur": 2})[0]
    assert (blurred.query_columns["blur_radius"] == 2).all()
    assert np.isnan(blurred.query_columns["rotation"]).sum() > 15


@pytest.mark.parametrize(
    ("recipe", "arguments", "message"),
    [
        ({"dict": None, "pattern": "date", "equal_char": False}, {}, "needs a list of classes"),
        ({"case": ["lower", "upper"]}, {}, "A class is one text"),
        ({"ensure_square_layout": False}, {}, "one size"),
        ({}, {"vary": "blur_radius"}, "the same in every image"),
        ({}, {"vary": "text"}, "text does not"),
        ({"preset": "meta1"}, {"vary": "font_file"}, "too few fonts"),
        ({}, {"query_options": {"dict": "greek"}}, "leave the classes"),
        ({}, {"query_options": {"rotaton": 3}}, "Did you mean rotation"),
    ],
)
def test_fresh_episodes_that_cannot_be_made(recipe, arguments, message):
    with pytest.raises(GlyphmillError, match=message):
        FreshEpisodes(digits(**recipe), **arguments)


@pytest.mark.parametrize("kind", [Episodes, FreshEpisodes])
def test_a_split_of_ones_own_by_classes_or_by_lists(kind, run):
    Path("shapes.txt").write_text("+\n=\n7\n")
    options = {"equal_char": True, "count": 2, "ensure_square_layout": True, "rotation": (-9, 9), "random_seed": 0}
    samples = Synthesizer(dict=["ascii_digits", "shapes.txt"], **options)

    def classes(split):
        return "".join(kind(samples, 2, 1, 1, split=split).classes)

    assert classes(["3", "1", "+"]) == "+13"
    with pytest.warns(GlyphmillWarning, match="left out of it: '7'"):
        assert classes({"text_set": "shapes"}) == "+="
    assert len(classes({"text_set": ["shapes", "ascii_digits"]})) == 12
    for split, cause in [
        ({"text_set": "shape"}, "Did you mean shapes"),
        (["3", 1], "no image has 1 for its text"),
        ({"train": ["shapes"]}, "a list of classes"),
        ([], "a list of classes"),
        (["3"], "the split has 1"),
    ]:
        with pytest.raises(GlyphmillError, match=cause):
            classes(split)


def test_a_split_column_of_ones_own_is_followed_or_refused():
    images = table(list("aabbcc")).images

    def classes(parts, split):
        arrays = Arrays(images, {"text": list("aabbcc"), "split": [part for part in parts for _ in range(2)]})
        return Episodes(arrays, 1, 1, 1, split=split).classes.tolist()

    assert [classes(["test", "val", "train"], split) for split in SPLITS] == [["c"], ["b"], ["a"]]
    with pytest.raises(GlyphmillError, match="holds 'dev'"):
        classes(["test", "dev", "train"], "train")
    with pytest.raises(GlyphmillError, match="uint8 array"):
        Arrays(images[..., 0], {})
    with pytest.raises(GlyphmillError, match=r"name them: load_arrays"):
        Episodes(table(list("aabb")), nearest="rotation")


def test_query_options_are_a_later_layer_and_take_a_presets_chances_away_with_their_flags():
    samples = glyphmill.Synthesizer(preset="digits", random_seed=0)
    episode = glyphmill.FreshEpisodes(samples, 3, split="all", columns="pen_width", query_options={"pen_width": None})[
        0
    ]
    assert (
        np.isnan(episode.query_columns["pen_width"]).all() and not np.isnan(episode.support_columns["pen_width"]).all()
    )
