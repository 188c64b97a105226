import json
import pickle
from collections import defaultdict
from pathlib import Path

import pytest

from glyphmill import GlyphmillWarning, Synthesizer
from tests.support import Dataset, tree
from tests.text.sources.corpus.support import lines, prose, rows, saved

SMALL = "--length 8 20 --font notosans.ttf -rsd 0"


@pytest.fixture
def books():
    texts = {f"{number}.txt": prose(300 + 40 * number, number) for number in range(12)}
    for name, text in texts.items():
        saved(text, f"private/books/{name}")
    return texts


@pytest.mark.parametrize("words", [500, 5000])
@pytest.mark.parametrize("options", [{}, {"line_width": (8, 20), "writers": 5}])
def test_a_line_depends_only_on_its_index(words, options):
    sampler = Synthesizer(corpus=saved(prose(words)), random_seed=0, **options).source.sampler
    together = sampler.rows(range(70))
    elsewhere = pickle.loads(pickle.dumps(sampler))
    assert elsewhere.rows([69, 3, 41]) == [together[at] for at in (69, 3, 41)]
    assert sampler.variant("next epoch").rows(range(70)) != together


@pytest.mark.parametrize("preset", ["document", "handwriting", "scene"])
def test_it_takes_the_place_of_a_presets_texts(preset):
    text = prose(3000)
    assert all(line in text for line in lines(saved(text), preset=preset))
    assert all(60 <= len(line) <= 90 for line in lines("book.txt", preset=preset, length=(60, 90)))


@pytest.mark.filterwarnings("ignore:With 1 document")
def test_it_mixes_with_words_that_are_joined():
    text = prose(3000)
    mixed = rows(saved(text), words="english", words_per_line=(2, 4), image_split=(1, 1, 0))
    assert {(row["text_set"], row["document"]) for row in mixed} == {("corpus", "book.txt"), ("english", None)}
    assert all((row["text"] in text) == bool(row["document"]) and row["image_split"] for row in mixed)


@pytest.mark.parametrize("words", [400, 4000])
def test_lines_that_cannot_be_drawn_give_way(words):
    text = prose(words).replace(" ab", " 字ab").replace(" ba", " e\u0301\u0301 ba").replace(" u", " \a u")
    with pytest.warns(GlyphmillWarning) as warned:
        cut = lines(saved(text), 200, font="notosans.ttf", length=(8, 20))
    assert all(line.isascii() and line.isprintable() and line in text for line in cut)
    assert "are drawn again" in str(warned[-1].message)


def test_a_corpus_that_no_font_draws_is_refused(run):
    assert "no font draws U+5B57" in run.refused(f"--corpus {saved('字' * 99)} --font notosans.ttf")


def test_a_dataset_tells_no_folder_and_needs_no_corpus(run, books):
    made = run(f"--corpus {Path('private/books').absolute()} --count 30 {SMALL}")
    assert all(row["text"] in books[row["document"]] for row in made.rows)
    Path("private").rename("gone")
    assert run(f"render {made.folder}").image_bytes() == made.image_bytes()
    assert run.status(f"verify {made.folder} -p 1") == run.status(f"report {made.folder}") == 0
    assert not any(b"private" in data for data in tree(".").values())


def test_shards_give_the_whole_and_a_changed_corpus_is_not_resumed(run, books):
    flags = f"--corpus private/books --count 50 {SMALL}"
    whole = run(flags, "set")
    for shard in range(2):
        assert run.status(f"{flags} -p 1 --output_dir parts --output_subdir set --shard {shard}/2") == 0
    assert run.status("merge parts/set --output_dir merged --output_subdir set") == 0, run.err
    assert Dataset("merged/set").rows == whole.rows
    saved("other words", "private/books/3.txt")
    assert "texts has changed" in run.refused(f"{flags} --resume --output_subdir set")


def test_a_document_stays_in_one_part_whatever_the_seed(books):
    parts = defaultdict(set)
    for seed in range(2):
        for row in rows("private/books", 800, image_split=(80, 10, 10), random_seed=seed):
            parts[row["image_split"]].add(row["document"])
    assert sorted(name for own in parts.values() for name in own) == sorted(books)
    assert len(parts["train"]) >= 8 and parts["validation"] and parts["test"]


def test_one_file_is_split_into_stretches():
    text = prose(3000)
    with pytest.warns(GlyphmillWarning, match="each part is one stretch"):
        cut = rows(saved(text), 2000, image_split=(80, 10, 10))
    shares = {"train": (0, 0.8), "validation": (0.8, 0.9), "test": (0.9, 1)}
    assert {row["image_split"] for row in cut} == shares.keys()
    for row in cut:
        low, high = shares[row["image_split"]]
        assert low * len(text) <= row["document_start"] < row["document_end"] < high * len(text) + 1


@pytest.mark.parametrize("corpus", ["private/books", "private/books/11.txt"])
def test_an_export_shares_no_text_between_parts(run, books, corpus):
    made = run(f"--corpus {corpus} --count 480 {SMALL}")
    assert run.status(f"export {made.folder} --to doctr --split 60,40 --output_dir doctr") == 0, run.err
    places, documents = {}, {}
    for part in ("train", "validation"):
        own = [made.rows[int(Path(name).stem)] for name in json.loads(Path("doctr", part, "labels.json").read_text())]
        documents[part] = {row["document"] for row in own}
        places[part] = {
            (r["document"], at) for r in own for at in range(int(r["document_start"]), int(r["document_end"]))
        }
        assert len(own) > 100
    assert places["train"].isdisjoint(places["validation"])
    assert documents["train"].isdisjoint(documents["validation"]) == Path(corpus).is_dir()
