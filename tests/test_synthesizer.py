"""Indexing a Synthesizer, and drawing given rows."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer, load_arrays, read_labels


@pytest.fixture(scope="module")
def samples():
    return Synthesizer(preset="meta3", dict="ascii_digits", count=2, random_seed=0)


def parts(some):
    return [(sample.row, sample.image.tobytes()) for sample in some]


@pytest.mark.parametrize("index", [slice(2), slice(-3, None), slice(None, None, -7), slice(5, 2), slice(15, 99)])
def test_a_slice_is_that_of_the_list_of_all(samples, index):
    assert parts(samples[index]) == parts(list(samples)[index])


@pytest.mark.parametrize("kind", [list, tuple, np.array, iter])
def test_several_indices_give_a_list_in_their_order(samples, kind):
    assert parts(samples[kind([7, -1, 7, 0])]) == parts([samples[7], samples[19], samples[np.int64(7)], samples[0]])


def test_an_index_that_names_no_sample_is_refused(samples):
    for index in (20, -21, [0, 20]):
        with pytest.raises(IndexError, match="among 20"):
            samples[index]
    for index in ("text", 1.5, [1.5], np.ones(20, bool), [True, False]):
        with pytest.raises(TypeError):
            samples[index]
    assert samples[[]] == []


def test_rows_drawn_together_are_those_drawn_alone_whatever_their_columns(samples):
    rows = [samples[0].row, samples[1].row | {"jpeg": 20}, samples[2].row | {"shear_x": 9}, samples[3].row]
    together = samples.render(rows)
    assert parts(together) == parts(map(samples.render, rows))
    assert [sample.eased != () for sample in together] == [False, False, True, False]
    assert parts(together[::3]) == parts(samples[[0, 3]])
    assert samples.render([]) == []


@pytest.mark.parametrize("given", ["text", 3, [None]])
def test_render_names_what_is_no_row(samples, given):
    with pytest.raises(GlyphmillError, match="A row is a dict"):
        samples.render(given)


def test_a_list_of_samples_loads_as_their_synthesizer_does(samples):
    whole, some = load_arrays(samples, "rotation"), load_arrays(samples[3:9], "rotation")
    assert np.array_equal(some.images, whole.images[3:9]) and some.columns.keys() == whole.columns.keys()
    assert all(np.array_equal(some[name], whole[name][3:9]) for name in whole.columns)
    for given, message in (([], "is empty"), ([samples[0].row], "dict is no sample")):
        with pytest.raises(GlyphmillError, match=message):
            load_arrays(given)


def test_it_still_pickles_once_it_has_drawn(samples):
    row = samples.render(samples[0].row | {"text": "7"}).row
    again = pickle.loads(pickle.dumps(samples))
    assert parts(again[:3]) == parts(samples[:3]) and again.render(row).row == row


def test_each_prints_as_one_short_line(samples):
    assert repr(samples) == "<Synthesizer of 20 samples, seed 0>"
    assert repr(samples[0]) == f"<Sample '0' in {samples[0].row['font_file']}, 32 x 32>"


def test_a_table_in_pandas_draws_its_samples_again_whatever_stands_for_an_empty_cell(tmp_path):
    sometimes = {"outline": "random_color", "arc": (10, 40), "jpeg": (40, 90)}
    chance = dict.fromkeys(sometimes, 0.5)
    samples = Synthesizer(text=["nan", "None"], count=8, random_seed=0, chance=chance, **sometimes)
    folder = samples.write(output_dir=tmp_path)
    as_in_the_docs = {"sep": "\t", "index_col": 0, "dtype": {"text": str}, "keep_default_na": False}
    typed = pandas.DataFrame(read_labels(folder))
    for table in (typed, typed.convert_dtypes(), pandas.read_csv(folder / "label/raw_labels.csv", **as_in_the_docs)):
        assert [own.image.tobytes() for own in samples.render(table)] == [own.image.tobytes() for own in samples]


def test_a_row_needs_its_text_and_each_faint_one_gets_its_warning(samples):
    with pytest.raises(GlyphmillError, match="The row has no text"):
        samples.render({"rotation": 0})
    for level in (240, 235):
        with pytest.warns(GlyphmillWarning, match="little contrast"):
            samples.render(samples[0].row | {"stroke_fill": (level,) * 3})


def test_threads_do_not_take_each_others_random_numbers_in_a_plugin(tmp_path):
    (plugin := tmp_path / "own.py").write_text(
        "import random, time\nfrom glyphmill.stages import Picture\ndef transform(picture: Picture):\n"
        "    time.sleep(0.002)\n    return picture.recoloured(picture.pixels * random.uniform(0.5, 1))\n"
    )
    samples = Synthesizer(text="a", count=12, random_seed=0, plugin=plugin)
    with ThreadPoolExecutor(4) as pool:
        assert parts(pool.map(samples.__getitem__, range(12))) == parts(samples)
