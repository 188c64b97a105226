"""The rates against other reckonings of them, and the ways to compare."""

import json
import random
import unicodedata
from pathlib import Path

import jiwer
import pytest

from glyphmill import GlyphmillError, GlyphmillWarning, export_dataset, score_predictions
from glyphmill.dataset.reading import open_dataset
from glyphmill.scoring.comparing import Comparison, Marks
from tests.support import STORED


def mangled(text, chooser):
    ways = [chooser.choices([c, "", "é", c + "x", " "], [20, 1, 1, 1, 1])[0] for c in text]
    return "".join(ways)


def distance(one, other):
    """By the textbook, since jiwer stands on the library that scoring uses."""
    above = list(range(len(other) + 1))
    for down, mine in enumerate(one, 1):
        row = [down]
        for across, theirs in enumerate(other):
            row.append(min(above[across] + (mine != theirs), above[across + 1] + 1, row[-1] + 1))
        above = row
    return above[-1]


def test_the_rates_are_jiwers(awkward):
    chooser, labels = random.Random(0), awkward.column("text")
    guesses = [mangled(label, chooser) for label in labels]
    score = score_predictions(awkward.folder, dict(zip(awkward.column("image_name"), guesses, strict=True)))
    assert 5 < score.cer == pytest.approx(100 * jiwer.cer(labels, guesses), abs=1e-4)
    assert score.wer == pytest.approx(100 * jiwer.wer(labels, guesses), abs=1e-4)
    edits = [distance(label, guess.strip()) for label, guess in zip(labels, guesses, strict=True)]
    assert [failure.edits for failure in score.failures] == list(filter(None, edits))
    assert score.accuracy == pytest.approx(100 * edits.count(0) / 60, abs=1e-4)
    assert sum(confusion.count for confusion in score.confusions) == sum(edits)
    assert len(score.fonts) > 1
    for font in score.fonts:
        own = [at for at, row in enumerate(awkward.rows) if row["font_file"] == font.name]
        expected = jiwer.cer([labels[at] for at in own], [guesses[at] for at in own])
        assert (font.images, font.cer) == (len(own), pytest.approx(100 * expected, abs=1e-4))


def test_characters_and_confusions(awkward):
    guesses = {row["image_name"]: row["text"].replace("0", "O").replace("é", "") for row in awkward.rows}
    score, texts = score_predictions(awkward.folder, guesses), "".join(awkward.column("text"))
    expected = {("0", "O", texts.count("0")), ("é", "", texts.count("é"))}
    assert {(own.label, own.guess, own.count) for own in score.confusions} == expected
    assert {own.character: own.accuracy for own in score.characters} == {c: 100 * (c not in "0é") for c in texts}
    assert {own.character for own in score.characters[:2]} == set("0é")


@pytest.mark.parametrize(
    ("label", "guess", "how", "edits", "length"),
    [
        ("café", unicodedata.normalize("NFD", " café\n"), {}, 0, 4),
        ("two\nlines", "two lines", {}, 0, 9),
        ("a b", "a  b", {}, 1, 3),
        ("a b", "ab", {"ignore_spaces": True}, 0, 2),
        ("Straße", "STRASSE", {}, 6, 6),
        ("Straße", "STRASSE", {"ignore_case": True}, 0, 7),
        ("$5, sir!", "5 sir", {"ignore_punctuation": True}, 0, 5),
        ("किताब", "कताब", {}, 1, 5),
        ("किताब", "कताब", {"graphemes": True}, 1, 3),
        ("007", "7", {}, 2, 3),
        ("15.0", "15", {"of_classes": True}, 0, 1),
        ("cairo.ttf", "inter.ttf", {"of_classes": True}, 1, 1),
        ("ab", "wxyz", {}, 4, 2),
    ],
)
def test_how_texts_are_compared(label, guess, how, edits, length):
    marks = Marks([label], [guess], Comparison(**how))
    assert (marks.right[0], marks.edits[0], marks.lengths[0]) == (not edits, edits, length)


def test_another_label(awkward):
    score = score_predictions(
        awkward.folder, dict.fromkeys(awkward.column("image_name"), "test"), label_name="image_split"
    )
    assert [(own.label, own.guess, own.count) for own in score.confusions] == [
        ("train", "test", awkward.column("image_split").count("train"))
    ]
    assert score.accuracy + score.cer == pytest.approx(100)
    with pytest.raises(GlyphmillError, match="Did you mean ignore_case"):
        score_predictions(awkward.folder, {}, ignorecase=True)


def test_the_order_of_an_exports_labels(run):
    dataset = run("--text שלום 'עמוד 12' سلام -c 12 -rsd 0")
    export_dataset(dataset.folder, to="paddleocr", output_dir="paddle")
    with pytest.warns(GlyphmillWarning, match="--label_order"):
        assert score_predictions(dataset.folder, "paddle/train.txt").accuracy == 0
    assert score_predictions(dataset.folder, "paddle/train.txt", label_order="paddleocr").accuracy == 100


@pytest.mark.parametrize("folder", sorted(STORED.glob("dataset-*")), ids=lambda folder: folder.name)
def test_stored_datasets(run, folder):
    rows = list(open_dataset(folder).rows())
    lines = [
        f"{row['image_name']}\t{row['text'].replace(chr(10), ' ')}{'#' * (at == 1)}\n" for at, row in enumerate(rows)
    ]
    Path("guesses.tsv").write_text("".join(lines), encoding="utf-8")
    assert run.status(f"score {folder} guesses.tsv") == 0, run.err
    last = json.loads(run.out.splitlines()[-1])
    assert last["accuracy"] == pytest.approx(100 - 100 / len(rows), abs=1e-4)
    assert last["cer"] == pytest.approx(100 / sum(len(row["text"]) for row in rows), abs=1e-4)
    assert run.status(f"score {folder} guesses.tsv --json") == 0
    whole = json.loads(run.out)
    assert whole.items() > last.items() and whole["failures"][0]["image_name"] == rows[1]["image_name"]
