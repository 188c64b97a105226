import json
import pickle
import random

import pytest

from glyphmill import GlyphmillError, Synthesizer
from tests.support import Dataset


def order_number(rng):
    return f"No. {rng.integers(10**6)}"


def labels(samples):
    return [sample.row["text"] for sample in samples]


def test_a_text_depends_only_on_the_seed_and_the_index():
    samples = Synthesizer(text=order_number, count=20, random_seed=0)
    texts = labels(samples)
    assert len(set(texts)) == 20 and all(text.startswith("No. ") for text in texts)
    assert labels(samples[[17, 2]]) == [texts[17], texts[2]]
    assert set(texts).isdisjoint(labels(Synthesizer(text=order_number, count=20, random_seed=1)))


def test_a_lambda_reaches_a_worker_that_is_not_forked():
    prefix = "Lot"
    samples = Synthesizer(text=lambda rng: f"{prefix} {rng.integers(999)}", count=5, random_seed=0)
    assert labels(pickle.loads(pickle.dumps(samples))) == labels(samples)


def test_it_replaces_a_presets_texts_and_mixes_with_others():
    assert labels(Synthesizer(preset="scene", text=lambda rng: "as it is written", count=5)) == ["as it is written"] * 5
    mixed = Synthesizer(text=lambda rng: "x", pattern="[7]", words_per_line=9, count=9, random_seed=0)
    assert {sample.row["text_set"] for sample in mixed} == {"function+pattern"}


@pytest.mark.parametrize("font", [None, "use_the_first_valid_font_from_index"])
def test_characters_that_its_trials_never_gave_are_drawn(font):
    han = "的一是不了人我在有他"
    rare = []
    samples = Synthesizer(text=lambda rng: f"ab{rng.choice(rare or ['c'])}", count=30, random_seed=0, font=font)
    rare += [*han, "ก", "\u0378"]  # The last is in no font.
    drawn = list(samples)
    assert {text[2] for text in labels(drawn)} <= {*han, "ก"}
    assert "fallback_fonts" in samples.columns
    assert samples[29].pixels.tobytes() == drawn[29].pixels.tobytes()


def test_a_dataset_is_drawn_again_and_checked_without_the_function(run):
    folder = Synthesizer(text=order_number, count=5, random_seed=0).write(output_subdir="orders", nb_processes=1)
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["text_function"] == "order_number" and "text" not in manifest["recipe"]
    assert run(f"render {folder}").image_bytes() == Dataset(folder).image_bytes()
    assert run.status(f"verify {folder} -p 1") == run.status(f"report {folder} --output page.html") == 0
    with open("page.html", encoding="utf-8") as page:
        assert "from the Python function order_number" in page.read()
    with pytest.raises(GlyphmillError, match="texts has changed"):
        Synthesizer(text=lambda rng: "other", count=5, random_seed=0, resume=True, output_subdir="orders").write()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": lambda rng: str(random.random())}, "other texts for the same random numbers"),
        ({"text": lambda rng: 7}, "must return a str, and returned 7"),
        ({"text": lambda: "x"}, "must take one argument"),
        ({"text": lambda rng: " "}, "No text is visible"),
        ({"text": order_number, "fonts_per_text": 2}, "cannot mix in a text function"),
        ({"words": order_number}, "not a function"),
    ],
)
@pytest.mark.filterwarnings("ignore:Left out")
def test_a_mistake_is_named(options, cause):
    with pytest.raises(GlyphmillError, match=cause):
        Synthesizer(**options)
