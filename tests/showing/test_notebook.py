"""What a notebook shows, by IPython's own formatter."""

import base64
import io
import json
import pickle
import random
import warnings
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

import glyphmill
from glyphmill.dataset.reading import open_dataset
from tests.support import ROOT, STORED

SQUARES = {"dict": "ascii_digits", "equal_char": True, "count": 8, "ensure_square_layout": True, "rotation": (-30, 30)}


@pytest.fixture(scope="module")
def shown():
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    return lambda thing: formatter.format(thing)[0]


@pytest.fixture(scope="module")
def digits():
    return glyphmill.Synthesizer(**SQUARES, random_seed=0)


def picture_in(bundle):
    data = bundle["image/png"]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data) if isinstance(data, str) else data)).convert("L"))


def place_of(image, sheet, zoom=2):
    """The top and left at which the sheet has this image enlarged, or None."""
    wanted = np.asarray(image).reshape(np.shape(image)[:2]).repeat(zoom, 0).repeat(zoom, 1)
    middle, data = len(wanted) // 2, sheet.tobytes()
    at = -1
    while (at := data.find(wanted[middle].tobytes(), at + 1)) >= 0:
        top, left = at // sheet.shape[1] - middle, at % sheet.shape[1]
        if np.array_equal(sheet[top : top + len(wanted), left : left + wanted.shape[1]], wanted):
            return top, left
    return None


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.setdefault(self.tags[-1], []).append(data)


@pytest.mark.parametrize("text", ["<img src=x>&amp;", "$x$ {a}", "שלום"])
def test_a_sample_shows_enlarged_with_its_label_as_text(shown, text):
    sample = glyphmill.Synthesizer.from_rows([{"text": text, "<b>": "</td>"}], image_mode="L", random_seed=0)[0]
    page, picture = Page((bundle := shown(sample))["text/html"]), picture_in(bundle)
    assert page.texts["pre"] == [text] and page.tags.count("img") == 1 and "b" not in page.tags
    assert {"<b>", "</td>", "noise_seed", str(sample.row["noise_seed"])} <= {*page.texts["code"]}
    assert (zoom := len(picture) // 32) >= 2 and place_of(sample.image, picture, zoom) == (0, 0)


def test_a_synthesizer_shows_samples_from_its_start_to_its_end(shown):
    samples = glyphmill.Synthesizer(**SQUARES, image_mode="L", random_seed=0)
    sheet = picture_in(shown(samples))
    assert {sample.row["text"] for sample in samples if place_of(sample.image, sheet)} == set("0123456789")


def test_a_billion_images_and_pages_fit_a_screen(shown):
    pages = glyphmill.Synthesizer(template="slip", count=10**9, random_seed=0)
    for thing in (glyphmill.Synthesizer(count=10**9, random_seed=0), pages, pages[:2], pages[0]):
        assert max((picture := picture_in(bundle := shown(thing))).shape) <= 1400 and picture.std() > 10
    assert Page(bundle["text/html"]).texts["pre"] == [pages[0].row["text"]]


def test_a_list_of_samples_is_a_list_that_shows_as_a_picture(shown):
    samples = glyphmill.Synthesizer(**SQUARES, image_mode="L", random_seed=0)
    sheet = picture_in(shown(some := samples[::8]))
    places = [place_of(sample.image, sheet) for sample in some]
    assert isinstance(some, list) and None not in places and places == sorted(places)
    assert type(pickle.loads(pickle.dumps(some))) is list and shown(samples[:0]) == {"text/plain": "[]"}


def test_an_episode_has_a_row_for_each_way_with_the_support_on_the_left(shown):
    samples = glyphmill.Synthesizer(**SQUARES, image_mode="L", random_seed=0)
    episodes = glyphmill.Episodes(samples, 3, 2, 4, split="all")
    for thing in (episode := episodes[5], episodes.batch([5, 6])):
        sheet = picture_in(shown(thing))
        support, query = (np.array([place_of(own, sheet) for own in side]) for side in (episode.support, episode.query))
        tops, labels = [*support[:, 0], *query[:, 0]], [*episode.support_labels, *episode.query_labels]
        assert np.unique(tops, return_inverse=True)[1].tolist() == labels
        assert query[:, 1].min() - support[:, 1].max() > np.diff(np.unique(query[:, 1])).max()
    assert max(picture_in(shown(glyphmill.FreshEpisodes(samples, 2, 30, 30, split="all")[0])).shape) <= 1100


def test_showing_changes_nothing(shown):
    """The grid has an eased row, which is warned of once, when it is taken."""

    def later(showing):
        samples = glyphmill.Synthesizer(text=["i", "l"], grid=["text", "blur=0,6"], random_seed=0)
        random.seed(1)
        np.random.seed(1)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert not showing or ("image/png" in shown(samples) and not caught)
            drawn = [(sample.row, sample.image.tobytes()) for sample in samples]
        return drawn, len(caught), random.random(), np.random.random()

    assert later(True) == later(False) and later(False)[1] == 1


def test_public_objects_print_as_one_short_line(shown, digits, run):
    stored = open_dataset(folder := digits.write(nb_processes=1, output_subdir="digits"))
    episodes, fresh = glyphmill.Episodes(digits, split="all"), glyphmill.FreshEpisodes(digits, split="all")
    things = [digits, digits[0], digits[:], episodes, episodes[0], episodes.batch(range(9)), fresh, episodes.arrays]
    things += [glyphmill.render_dataset(folder, nb_processes=1), next(stored.items())]
    things += [glyphmill.export_dataset(folder, to="paddleocr", output_dir="paddle")]
    things += [glyphmill.score_predictions(folder, {"digits_0.png": "0", "digits_1.png": "6"}, skip_missing=True)]
    things += [glyphmill.Fit({"rotation": list(range(99))}, {}, ["a note"], 3, 4, Image.new("RGB", (9, 9)))]
    for thing in things:
        line = shown(thing)["text/plain"]
        assert line == repr(thing) == str(thing) and len(line) < 100 and "\n" not in line and " at 0x" not in line
    assert repr(episodes[0]).startswith("<Episode with 5 ways, 1 shot and 5 queries")
    assert repr(things[-2]) == "<Score of 2 images: accuracy 50.0%, CER 50.0%, WER 50.0%>"
    assert repr(open_dataset(STORED / "dataset-2-lmdb")).endswith("dataset-2-lmdb, format lmdb>")


def test_the_objects_for_torch_print_as_one_short_line(digits):
    pytest.importorskip("torch")
    from glyphmill.torch import CtcCollate, SampleDataset, SampleStream, collate, episode_tensors

    items, episode = SampleDataset(digits).__getitems__([0, 1]), glyphmill.Episodes(digits, split="all")[0]
    things = [SampleDataset(digits), SampleStream(digits, lambda sample: 1), CtcCollate(digits), collate(items)]
    for line in map(repr, [*things, CtcCollate(digits)(items), episode_tensors(episode)]):
        assert len(line) < 100 and "\n" not in line and " at 0x" not in line


def test_the_tour_runs_and_shows_pictures(shown, run):
    cells = json.loads((ROOT / "examples/tour.ipynb").read_bytes())["cells"]
    names, pictures = {}, []
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        *statements, last = "".join(cell["source"]).splitlines()
        exec("\n".join(statements), names)
        pictures.append("image/png" in shown(eval(last, names)))
        assert not cell["outputs"]
    assert pictures == [True, True, True, True, False, True]  # and one table
